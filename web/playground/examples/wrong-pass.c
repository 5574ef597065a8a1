// A shift rounds down and a division rounds towards zero, so one cannot stand in for the other.
int divide(int x) { return x / 2; }
int shift(int x) { return x >> 1; }

int average(short a, short b) { return divide(a + b); }

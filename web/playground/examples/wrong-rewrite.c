// Can the remainder be replaced with a mask? Only if `x` is never negative.
int src(int x) { return x % 8; }
int tgt(int x) { return x & 7; }

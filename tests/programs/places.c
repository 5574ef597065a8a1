// For the test of source maps, which names these lines.
int report(int);

static int ratio(int a, int b) {
  return a / b;
}

int measure(int a, int b) {
  if (a > 100)
    __builtin_trap();
  int sum = report(a) + b;
  return ratio(sum, b);
}

// Compiled with a plain -O0, at which clang marks every function `optnone`.
int collatz_steps(unsigned n) {
  int steps = 0;
  for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

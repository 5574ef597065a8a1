// The same function twice. Only with `restrict` may the second load of `*step` go.
int may_alias(int *total, int *step) {
  *total += *step;
  *total += *step;
  return *total;
}

int cannot_alias(int *restrict total, int *restrict step) {
  *total += *step;
  *total += *step;
  return *total;
}

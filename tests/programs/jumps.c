// setjmp and longjmp. Each function gives a number that says which way it went.
typedef long long jmp_buf[32];
int setjmp(jmp_buf) __attribute__((returns_twice));
_Noreturn void longjmp(jmp_buf, int);

static jmp_buf first, second;
void (*volatile jump)(jmp_buf, int) = longjmp;

// The frames are large, so a stack pointer that was not put back would soon run out of stack.
__attribute__((noinline)) static int descend(jmp_buf buffer, int depth, int value) {
  volatile char frame[2048];
  frame[depth] = 1;
  if (depth == 0) jump(buffer, value);
  return descend(buffer, depth - 1, value) + frame[depth];
}

int returned(int value) {
  switch (setjmp(first)) {
    case 0: return descend(first, 3, value);
    case 1: return 100;
    case -5: return 105;
    default: return 999;
  }
}

int repeated(int rounds) {
  volatile int count = 0;
  setjmp(first);
  if (++count < rounds) {
    volatile char bytes[rounds];
    bytes[0] = 1;
    descend(first, 2, bytes[0]);
  }
  return count;
}

// Each frame has a buffer, and the jump passes all but one.
int nested(jmp_buf *target, int depth, int chosen) {
  jmp_buf own;
  if (setjmp(own)) return depth;
  if (depth == chosen) target = &own;
  if (depth == 0) longjmp(*target, 1);
  return 10 + nested(target, depth - 1, chosen);
}

__attribute__((noinline)) int opaque(int x) {
  volatile int copy = x;
  return copy;
}

// Neither `setjmp` comes before every call that jumps, and each has a value of its own to keep.
int branches(int x) {
  if (x & 1) {
    int kept = opaque(x) * 3;
    if (setjmp(first)) return kept;
  }
  if (x & 2) {
    double kept = opaque(x) * 0.5;
    if (setjmp(second)) return kept * 100;
  }
  return x & 3 ? descend(x & 4 || !(x & 1) ? second : first, 1, 1) : -1;
}

// One function both catches exceptions and is the target of a jump.
typedef long long jmp_buf[32];
extern "C" int setjmp(jmp_buf) __attribute__((returns_twice));
extern "C" [[noreturn]] void longjmp(jmp_buf, int);

static jmp_buf buffer;

__attribute__((noinline)) static void leave(int how) {
  if (how == 1) throw 10;
  if (how == 2) longjmp(buffer, 20);
}

extern "C" int either(int how) {
  volatile int sum = 0;
  if (setjmp(buffer) == 20) return sum + 20;
  for (int step = 0; step <= how; step++) {
    try {
      leave(step);
      sum = sum + 1;
    } catch (int number) {
      sum = sum + number;
    }
  }
  return sum;
}

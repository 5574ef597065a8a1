// Coroutines of many shapes. It needs no header, so any clang from 14 on compiles it, for any target.
using size_t = decltype(sizeof 0);
extern "C" {
int putchar(int);
void *malloc(size_t);
void free(void *);
}

namespace std {
template <class R, class...> struct coroutine_traits { using promise_type = typename R::promise_type; };
template <class P = void> struct coroutine_handle {
  void *frame = nullptr;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  template <class Q> static coroutine_handle from_promise(Q &promise) {
    return {__builtin_coro_promise(&promise, alignof(Q), true)};
  }
  template <class Q = P> Q &promise() const { return *(Q *)__builtin_coro_promise(frame, alignof(Q), false); }
  operator coroutine_handle<>() const noexcept { return {frame}; }
  void *address() const noexcept { return frame; }
  void resume() const { __builtin_coro_resume(frame); }
  void destroy() const { __builtin_coro_destroy(frame); }
  bool done() const { return __builtin_coro_done(frame); }
};
} // namespace std
using Handle = std::coroutine_handle<>;

static void put(const char *text) { while (*text) putchar(*text++); }
static void digits(unsigned long long number) { if (number > 9) digits(number / 10); putchar('0' + number % 10); }
template <class T> static void put(T number) { putchar(' '); digits(number); }

// A frame starts as junk and ends as junk, so reading what was not kept changes the output.
static int frames;
static void scribble(void *frame, size_t size) { while (size) ((volatile char *)frame)[--size] = 0x5a; }
struct Counted {
  static void *operator new(size_t size) { void *frame = malloc(size); scribble(frame, size); frames++; return frame; }
  static void operator delete(void *frame, size_t size) { scribble(frame, size); free(frame); frames--; }
  void unhandled_exception() {
#ifdef __cpp_exceptions
    throw;
#endif
  }
};

template <bool Ready> struct Wait {
  bool await_ready() noexcept { return Ready; }
  void await_suspend(Handle) noexcept {}
  void await_resume() noexcept {}
};
using Always = Wait<false>;
using Never = Wait<true>;

struct Noisy {
  const char *name;
  ~Noisy() { put(name); }
};

template <class T> struct Generator {
  struct promise_type : Counted {
    T value;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Always initial_suspend() { return {}; }
    Always final_suspend() noexcept { return {}; }
    Always yield_value(T given) { value = given; return {}; }
    void return_void() {}
  };
  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }
  bool next() { handle.resume(); return !handle.done(); }
  T value() { return handle.promise().value; }
  void print() { while (next()) put(value()); }
};
using Numbers = Generator<long long>;

static Numbers fibonacci(int count) {
  long long a = 0, b = 1;
  for (int i = 0; i < count; i++) { co_yield a; b += a; a = b - a; }
}

struct Big { int parts[8]; };
static Numbers walk(Big big, char step, double scale) {
  for (int *part = big.parts; part < big.parts + 8; part += step)
    for (int twice = 0; twice < 2; twice++) {
      if (*part == 3) break;
      co_yield (long long)((*part + twice) * scale);
    }
}

static Numbers tree(int depth) {
  if (depth == 0) { co_yield 1; co_return; }
  for (int side = 0; side < 2; side++)
    for (Numbers below = tree(depth - 1); below.next();) co_yield below.value() * 2 + side;
}

static Numbers scopes() {
  Noisy outer{" outer"};
  co_yield 1;
  { Noisy inner{" inner"}; co_yield 2; }
  co_yield 3;
}

static Numbers aligned(int count) {
  alignas(128) volatile int cells[4] = {7, 8, 9, 10};
  for (int i = 0; i < count; i++) {
    volatile size_t address = (size_t)cells;
#ifdef LLATHE // LLVM leaves it as aligned as `operator new` happens to make it.
    if (address % 128) put(" misaligned");
#endif
    co_yield cells[i];
  }
}

#define FOUR(x) x x x x
static Numbers many(unsigned state) {
  FOUR(FOUR(FOUR(FOUR(co_yield state = state * 33 + 1;))))
  FOUR(co_yield state++;)
}

struct Task {
  struct promise_type : Counted {
    int result = 0;
    Handle waiting{__builtin_coro_noop()};
    struct Final : Always {
      Handle await_suspend(std::coroutine_handle<promise_type> self) noexcept { return self.promise().waiting; }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(int given) { result = given; }
  };
  std::coroutine_handle<promise_type> handle;
  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  Handle await_suspend(Handle waiting) { handle.promise().waiting = waiting; return handle; }
  int await_resume() { return handle.promise().result; }
  int run() { handle.resume(); return await_resume(); }
};

static Task identity(int number) { co_return number; }
static Task choose(int n, int k) {
  if (k == 0 || k == n) co_return 1;
  co_return co_await choose(n - 1, k - 1) + co_await choose(n - 1, k);
}
static Task count_to(int end) {
  int sum = 0;
  for (int i = 0; i < end; i++) sum += co_await identity(1);
  co_return sum;
}

// It starts at once and frees itself, perhaps before the call has returned its result.
struct Eager {
  struct promise_type : Counted {
    int tag;
    promise_type(int tag) : tag(tag) {}
    Eager get_return_object() { return {tag}; }
    Never initial_suspend() { return {}; }
    Never final_suspend() noexcept { return {}; }
    void return_void() {}
  };
  int tag;
};
static Handle parked;
struct Park : Always {
  bool wanted;
  bool await_suspend(Handle self) { parked = self; return wanted; }
};
struct Bounce : Always { void await_suspend(Handle self) { self.resume(); } };
struct Vanish : Always { void await_suspend(Handle self) { self.destroy(); } };

static Eager eager(int tag) {
  Noisy local{" gone"};
  if (tag == 1) co_await Park{{}, false};
  if (tag == 2) co_await Park{{}, true};
  if (tag == 3) co_await Bounce{};
  if (tag == 4) co_await Vanish{};
  put(tag * 10);
}

struct Arena { alignas(16) char bytes[256]; bool is_taken; };
struct Placed {
  struct promise_type {
    alignas(16) int value = 5;
    static void *operator new(size_t size, Arena &arena, int) noexcept {
      if (arena.is_taken || size > sizeof arena.bytes) return nullptr;
      arena.is_taken = true;
      return arena.bytes;
    }
    static void operator delete(void *frame) { ((Arena *)frame)->is_taken = false; }
    static Placed get_return_object_on_allocation_failure() { return {}; }
    Placed get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    Never initial_suspend() { return {}; }
    Always final_suspend() noexcept { return {}; }
    void return_value(int given) { value += given; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};
static Placed placed(Arena &, int number) { co_await Always{}; co_return number; }

#ifdef __cpp_exceptions
static void fail_if(bool condition, int code) { if (condition) throw code; }
struct Refuse : Always { void await_suspend(Handle) { fail_if(true, 8); } };

static Numbers recovers(int count) {
  int stage = 0;
  for (int i = 0; i < count; i++) {
    try {
      Noisy guard{" guard"};
      fail_if(i == 0, 1);
      stage += 10;
      co_yield stage;
      fail_if(i == 1, 2);
      stage += 100;
      co_await Refuse{};
    } catch (int code) {
      put(code);
    }
    co_yield stage;
  }
}

static Numbers throws() {
  Noisy local{" unwound"};
  co_yield 1;
  fail_if(true, 7);
}

struct Stillborn {
  struct promise_type : Counted {
    Noisy part{" promise"};
    Stillborn get_return_object() { return {}; }
    Never initial_suspend() { fail_if(true, 9); return {}; }
    Never final_suspend() noexcept { return {}; }
    void return_void() {}
  };
};
static Stillborn stillborn() { co_return; }

static void exceptions() {
  put("\nrecovers");
  recovers(3).print();
  put("\nthrows");
  Numbers numbers = throws();
  try { numbers.print(); } catch (int code) { put(code); put(numbers.handle.done()); }
  try { stillborn(); } catch (int code) { put(code); }
}
#endif

#ifndef TRANSFERS
#define TRANSFERS 100
#endif

int main() {
  put("fibonacci");
  fibonacci(8).print();
  put("\nwalk");
  walk({{1, 2, 3, 4, 5, 6, 7, 8}}, 2, 1.5).print();
  put("\ntree");
  tree(2).print();
  put("\nscopes");
  for (int steps = 0; steps < 5; steps++) {
    Numbers numbers = scopes();
    put(steps);
    for (int i = 0; i < steps; i++) numbers.next();
  }
  put("\naligned");
  aligned(2).print();
  put("\nmany");
  unsigned sum = 0;
  for (Numbers numbers = many(1); numbers.next();) sum += numbers.value();
  put(sum);
  put("\ntasks");
  put(choose(6, 3).run());
  put(count_to(TRANSFERS).run() == TRANSFERS);
  put("\neager");
  for (int tag = 0; tag < 5; tag++) {
    put(eager(tag).tag);
    if (tag == 2) parked.resume();
  }
  put("\nplaced");
  static Arena arena;
  Placed first = placed(arena, 2), second = placed(arena, 3);
  first.handle.resume();
  put(first.handle.promise().value);
  put(second.handle.address() == nullptr);
  first.handle.destroy();
  put(arena.is_taken);
#ifdef __cpp_exceptions
  exceptions();
#endif
  put("\nframes");
  put(frames);
  put("\n");
}

// Throws and catches across frames. `scenario` gives the events of each case as text.
namespace {
char events[256];
int length;

__attribute__((noinline)) void note(char event) { events[length++] = event; }

struct Guard {
  char name;
  ~Guard() { note(name); }
};
}

struct Base { int code; };
struct Derived : Base { ~Derived() { note('~'); } };
struct Other { double weight; };

extern "C" void from_host(int);

// The frame is large, so a handler that did not put the stack pointer back would soon run out of stack.
__attribute__((noinline)) void fail(int kind) {
  volatile char frame[4096];
  frame[kind] = 'f';
  Guard guard{frame[kind]};
  if (kind == 1) throw 7;
  if (kind == 2) throw Derived{{2}};
  if (kind == 3) throw Other{3.5};
  if (kind == 4) from_host(kind);
}

static void middle(int kind) {
  Guard outer{'a'};
  {
    Guard inner{'b'};
    fail(kind);
  }
  note('.');
}

// Only a few of the clauses match, and the others have to pass the exception on.
__attribute__((noinline)) int clauses(int kind) {
  Guard guard{'c'};
  try {
    try {
      middle(kind);
    } catch (int number) {
      return number;
    } catch (Base &base) {
      note('0' + base.code);
      throw;
    }
  } catch (Other &other) {
    return other.weight * 2;
  }
  return 0;
}

// A destructor catches an exception of its own while another is unwinding.
struct Busy {
  __attribute__((always_inline)) ~Busy() {
    try {
      Guard guard{'i'};
      fail(3);
    } catch (Other &) {
      note('o');
    }
  }
};

// Values in registers differ from one call to the next, and have to be right in the handler.
int loop(int rounds) {
  int sum = 0, step = 0;
  for (int round = 0; round < rounds; round++) {
    length = 0;
    try {
      step = round;
      fail(round % 3 == 0);
      step += 100;
      fail(round % 2 * 2);
      step = 1;
    } catch (int number) {
      sum += number;
    } catch (...) {
      sum ^= 5;
    }
    sum += step;
  }
  length = 0;
  return sum;
}

int variable_frame(int size) {
  int sum = 0;
  for (int round = 0; round < 1000; round++) {
    volatile char bytes[size];
    bytes[0] = bytes[size - 1] = 3;
    try {
      fail(1);
    } catch (int) {
      fail(0);
      sum += bytes[0] + bytes[size - 1];
    }
    length = 0;
  }
  return sum;
}

static int choose(int which) {
  if (which <= 4) return clauses(which);
  if (which == 5) {
    Busy busy;
    fail(1);
  }
  if (which == 6) {
    try {
      fail(2);
    } catch (Base &) {
      Guard guard{'h'};
      fail(1);
    }
  }
  return which == 7 ? loop(1000) : variable_frame(which * 10);
}

extern "C" const char *noted() {
  events[length] = 0;
  return events;
}

extern "C" int scenario(int which) {
  length = 0;
  try {
    return choose(which);
  } catch (Derived &derived) {
    return -derived.code;
  } catch (int number) {
    return -number;
  }
}

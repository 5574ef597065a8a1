// As much of a C++ runtime as exceptions.cpp needs: types with at most one base, and a few exceptions at a time.
struct Type {
  const void *const *kind;
  const char *name;
  const Type *base;
};

extern "C" {
extern const void *const _ZTVN10__cxxabiv117__class_type_infoE[3] = {};
extern const void *const _ZTVN10__cxxabiv120__si_class_type_infoE[3] = {};
extern const Type _ZTIi = {nullptr, "i", nullptr};

thread_local struct {
  unsigned pad;
  const unsigned char *table;
  int selector;
} __wasm_lpad_context;
}

struct Exception {
  double object;
  const Type *type;
  void *(*destroy)(void *);
  Exception *outer;
  bool is_rethrown;
};

static Exception pool[8], *caught;
static unsigned made;

static bool is_a(const Type *type, const Type *wanted) {
  while (type != wanted && type->kind == _ZTVN10__cxxabiv120__si_class_type_infoE + 2) type = type->base;
  return !wanted || type == wanted;
}

extern "C" {
void *__cxa_allocate_exception(unsigned long) noexcept { return &pool[made++ % 8]; }

void __cxa_throw(void *object, const Type *type, void *(*destroy)(void *)) {
  Exception *exception = (Exception *)object;
  exception->type = type;
  exception->destroy = destroy;
  __builtin_wasm_throw(0, exception);
}

void *__cxa_begin_catch(Exception *exception) noexcept {
  exception->outer = caught;
  exception->is_rethrown = false;
  return caught = exception;
}

void __cxa_end_catch() {
  if (!caught->is_rethrown && caught->destroy) caught->destroy(caught);
  caught = caught->outer;
}

void __cxa_rethrow() {
  caught->is_rethrown = true;
  __builtin_wasm_throw(0, caught);
}

// Every number in the tables of these tests fits in one byte.
int _Unwind_CallPersonality(Exception *exception) noexcept {
  const unsigned char *table = __wasm_lpad_context.table, *types_end = table + 3 + table[2], *sites = table + 5;
  const unsigned char *action = sites + table[4] + sites[2 * __wasm_lpad_context.pad + 1] - 1;
  for (__wasm_lpad_context.selector = 0;; action += 1 + action[1]) {
    const Type *wanted;
    __builtin_memcpy(&wanted, types_end - 4 * action[0], 4);
    if (is_a(exception->type, wanted)) return __wasm_lpad_context.selector = action[0];
    if (!action[1]) return 0;
  }
}
}

namespace std {
void terminate() noexcept { __builtin_trap(); }
}

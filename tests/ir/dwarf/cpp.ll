; The types and scopes of C++, with exceptions and comdats. `-g` leaves the code as it is.
; RUN: clang++ --target=wasm32 -std=c++17 -fwasm-exceptions -fno-rtti -g -O0 -S -emit-llvm program.cpp -o plain.ll
; RUN: llathe compile -g -O0 -c plain.ll -o first.o
; RUN: llathe compile -O0 -c plain.ll -o without.o
; RUN: node same-code.js first.o without.o
; RUN: llvm-dwarfdump --verify first.o
; RUN: llvm-dwarfdump --name=Derived --show-children --show-parents first.o
; CHECK: DW_TAG_namespace
; CHECK: DW_AT_name{{.*}}"shapes"
; CHECK: DW_TAG_inheritance
; CHECK: DW_AT_virtuality{{.*}}DW_VIRTUALITY_virtual
; CHECK: DW_OP_dup, DW_OP_deref, DW_OP_lit{{[0-9]+}}, DW_OP_minus, DW_OP_deref, DW_OP_plus
; CHECK: DW_AT_name{{.*}}"low"
; CHECK: DW_AT_bit_size{{.*}}(3)
; CHECK-NEXT: DW_AT_data_bit_offset{{.*}}(32)
; CHECK: DW_AT_name{{.*}}"limit"
; CHECK: DW_AT_const_value{{.*}}(-7)
; CHECK: DW_AT_name{{.*}}"area"
; CHECK: DW_AT_object_pointer
; CHECK: DW_AT_vtable_elem_location
; RUN: llvm-dwarfdump --name=Buffer<.* --regex --show-children first.o
; CHECK: DW_AT_byte_size{{.*}}(12)
; CHECK: DW_TAG_template_value_parameter
; CHECK: DW_AT_const_value{{.*}}(3)
; CHECK: DW_TAG_GNU_template_parameter_pack
; CHECK: "char"
; CHECK: DW_AT_type{{.*}}"short[3][2]"
; RUN: llvm-dwarfdump --name=Colour --name=member --name=callback --name=calls --show-children first.o
; CHECK: DW_AT_location{{.*}}DW_OP_addr
; CHECK-NEXT: DW_AT_name{{.*}}"calls"
; RUN: llvm-dwarfdump --debug-info first.o
; COUNT-1: "int shapes::Base::*"
; COUNT-1: "int (*)(const char *, ...)"
; COUNT-1: DW_AT_enum_class
; COUNT-1: DW_AT_const_value{{.*}}(-2)

; A linker keeps one copy of each inline function, and only that one's description has addresses.
; RUN: clang++ --target=wasm32 -std=c++17 -fwasm-exceptions -fno-rtti -gdwarf-5 -O2 -fPIC -Xclang -disable-llvm-passes \
; RUN:   -Drun=again -S -emit-llvm program.cpp -o optimized.ll
; RUN: llathe compile -g -c optimized.ll -o second.o
; RUN: llathe compile -c optimized.ll -o without.o
; RUN: node same-code.js second.o without.o
; RUN: llvm-dwarfdump --verify second.o
; RUN: wasm-ld --no-entry --export=run --export=again --unresolved-symbols=ignore-all first.o second.o -o out.wasm
; RUN: llvm-dwarfdump --verify out.wasm
; RUN: llvm-dwarfdump --name=area out.wasm
; COUNT-1: DW_TAG_inlined_subroutine
; COUNT-2: DW_AT_low_pc{{.*}}(0x
; COUNT-1: DW_AT_low_pc{{.*}}(dead code)

; The variables of a side module count from where it is loaded.
; RUN: llathe compile -g --side-module --exceptions=standard optimized.ll -o out.so
; RUN: llathe compile --side-module --exceptions=standard optimized.ll -o without.so
; RUN: node same-code.js out.so without.so
; RUN: llvm-dwarfdump --verify out.so
; RUN: llvm-dwarfdump --name=calls out.so
; CHECK: DW_OP_WASM_location 0x3 0x1, DW_OP_addr {{0x[0-9a-f]+}}, DW_OP_plus

; FILE: program.cpp
namespace shapes {
enum class Colour : signed char { red = -2, green };
struct Base {
  int id;
  ~Base();
};
struct Derived : virtual Base {
  unsigned low : 3;
  static const int limit = -7;
  virtual int area(int scale) const { return low * scale + limit; }
};
template <class T, int N, class... Rest> struct Buffer { T items[N][2]; };
}
using namespace shapes;
void work(Derived&, void*, Colour);

extern "C" int run(int n, int Base::*member, int (*callback)(const char*, ...)) {
  static int calls;
  Derived shape;
  Buffer<short, 3, char> buffer;
  auto twice = [&](int x) { return 2 * x + calls++; };
  try {
    for (int i = 0; i < n; i++) {
      switch (i % 5) {
        case 0: work(shape, &buffer, Colour::red); break;
        case 1: return twice(i);
        case 3: shape.*member += callback("", i); break;
      }
    }
  } catch (int code) {
    return code;
  }
  return shape.area(n);
}

; FILE: same-code.js
function code(file) {
  const bytes = require("fs").readFileSync(file);
  for (let next = 8; ; ) {
    let [id, size, shift] = [bytes[next++], 0, 0];
    do size |= (bytes[next] & 127) << (7 * shift++); while (bytes[next++] > 127);
    if (id === 10) return bytes.subarray(next, next + size);
    next += size;
  }
}
require("assert").deepStrictEqual(code(process.argv[2]), code(process.argv[3]));

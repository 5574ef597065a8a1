; Arithmetic that C does in `int` runs in the narrowest lanes that give the same result.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe opt -O3 in.ll
; CHECK-LABEL: @fade(
; COUNT-0: x i32> %
; CHECK: mul <{{\d+}} x i16>
; CHECK-LABEL: @cube(
; CHECK: mul {{.*}}x i32>
; CHECK-LABEL: @distance(
; CHECK: phi <4 x i32>
; CHECK: load <{{16|32}} x i8>
; RUN: llathe compile -O3 in.ll -o out.wasm
; RUN: call out.wasm (a => (a.set(a.map((_, i) => i * 37)), e.fade(16, 48, 20), e.cube(48, 20), [a[7], a[19], a[38], e.distance(16, 48, 30)]))(new Uint8Array(e.memory.buffer, 16, 64))
; OUT: 128,116,30,2486

; FILE: in.c
typedef unsigned char byte;
#define EXPORT __attribute__((visibility("default")))
EXPORT void fade(byte *a, byte *b, int n) { for (int i = 0; i < (n & 63); i++) a[i] = (a[i] * 56 + b[i] * 200) >> 8; }
EXPORT void cube(byte *a, int n) { for (int i = 0; i < (n & 63); i++) a[i] = a[i] * a[i] * a[i] >> 16; }
EXPORT int distance(byte *a, byte *b, int n) {
  int sum = 0;
  for (int i = 0; i < (n & 63); i++) sum += __builtin_abs(a[i] - b[i]);
  return sum;
}

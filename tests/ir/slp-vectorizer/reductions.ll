; A sum of like terms on consecutive elements is done in a vector, and other terms are added to that.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe opt -O2 in.ll
; CHECK-LABEL: @dot(
; COUNT-2: load <8 x i16>
; CHECK: @llvm.vector.reduce.add
; CHECK-LABEL: @in_order(
; COUNT-0: load <
; CHECK-LABEL: @overwritten(
; COUNT-0: load <8 x
; CHECK-LABEL: @indexed(
; CHECK: store <4 x float>
; RUN: llathe compile -O2 in.ll -o out.wasm
; RUN: call out.wasm new Int16Array(e.memory.buffer, 16).set([1, 2, 3, 4, 5, 6, 7, 8, -9]), [e.dot(16, 18, 1000), e.overwritten(16, 16)]
; OUT: 1096,204

; FILE: in.c
#define EXPORT __attribute__((visibility("default")))
#define FOUR(i) a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]
EXPORT int dot(short *a, short *b, int more) { return FOUR(4) + more + FOUR(0); }
EXPORT float in_order(float *a) { return a[0] + a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7]; }
EXPORT int overwritten(short *a, short *b) { int sum = FOUR(0); *b = 0; return sum + FOUR(4); }
/* A constant in an index is a distance too. */
EXPORT void indexed(float *a, int i, float k) { a[i] *= k, a[i + 1] *= k, a[i + 2] *= k, a[i + 3] *= k; }

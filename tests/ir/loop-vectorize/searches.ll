; A search gives the element and the position that the scalar loop would: the first or last of equals, and its zero.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe compile -O3 in.ll -o out.wasm -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize
; CHECK: @first: vectorized
; CHECK: @last: vectorized
; CHECK: @least: vectorized
; CHECK: @most: vectorized
; CHECK: @total: the loop was not vectorized
; RUN: call out.wasm new Int32Array(e.memory.buffer, 16).set([1, 2, 3, 9, 4, 5, 9, 0, 9, 1, 1, 9, 2, 2, 2, 2, 2, 2]), [e.first(16, 18), e.last(16, 18, 9), e.last(16, 18, 7)]
; OUT: 3,11,-1
; RUN: call out.wasm new Float32Array(e.memory.buffer, 16).set([9, 8, 7, -0, 0, 5, NaN, 3, 0, 1, 1, 1, 1, 1, 1, 1, 2, 1]), [1 / e.least(16, 18), e.most(16, 18), e.most(16, 6)]
; OUT: -Infinity,3,9

; FILE: in.c
#define EXPORT __attribute__((visibility("default")))
#define EACH for (int i = 0; i < (n & 63); i++)
EXPORT int first(int *a, int n) { int at = -1, best = 0; EACH if (a[i] > best) best = a[i], at = i; return at; }
EXPORT int last(int *a, int n, int key) { int at = -1; EACH if (a[i] == key) at = i; return at; }
EXPORT float least(float *a, int n) { float best = 99; EACH best = a[i] < best ? a[i] : best; return best; }
/* A NaN replaces the best, and the next element replaces that. */
EXPORT float most(float *a, int n) { float best = 0; EACH best = best > a[i] ? best : a[i]; return best; }
/* The best so far is not known in any lane. */
EXPORT float total(float *a, int n) { float best = 0; EACH a[i] = best = a[i] > best ? a[i] : best; return best; }

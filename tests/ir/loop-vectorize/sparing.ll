; Below -O3, a loop deep in the branches of its function is not worth a second copy, unless a hint says so.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe opt -O2 in.ll -disable-output -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize
; CHECK: @plain: vectorized
; CHECK: @deep: the loop was not vectorized: it is unlikely to run often enough
; CHECK: @hinted: vectorized
; RUN: llathe opt -O3 in.ll -disable-output -pass-remarks=loop-vectorize
; CHECK: @deep: vectorized

; FILE: in.c
int ask(void);
#define LOOP for (int i = 0; i < n; i++) a[i] += 3;
#define RARELY(code) if (ask()) ask(), ask(); else { code }
void plain(int *a, unsigned char n) { LOOP }
void deep(int *a, unsigned char n) { RARELY(RARELY(RARELY(RARELY(RARELY(LOOP))))) }
void hinted(int *a, unsigned char n) { RARELY(RARELY(RARELY(RARELY(RARELY(_Pragma("clang loop vectorize(enable)") LOOP))))) }

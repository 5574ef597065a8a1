; A loop that leaves on what it loads is vectorized if loading ahead stays within an object of known size.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe compile -O3 in.ll -o out.wasm -pass-remarks=loop-vectorize -pass-remarks-missed=loop-vectorize
; CHECK: @copy: vectorized
; CHECK: @unknown: the loop was not vectorized: its trip count is not known
; CHECK: @overwrites: the loop was not vectorized

; Nothing is stored past the exit.
; RUN: call out.wasm [e.copy(16, 0, 37), new Int32Array(e.memory.buffer, 16 + 4 * 36, 2).join(), e.copy(16, 30, 99), e.copy(16, 0, 1)]
; OUT: 37,36,0,99,1

; FILE: in.c
#define EXPORT __attribute__((visibility("default")))
#define TEN(x) x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9
int table[100] = {TEN(0), TEN(10), TEN(20), TEN(30), [99] = 99};
EXPORT int copy(int *to, unsigned char i, int key) { int at = i; for (; table[at] != key; at++) to[at] = table[at]; return at; }
EXPORT int unknown(int *from, int n, int key) { for (int i = 0; i < n; i++) if (from[i] == key) return i; return -1; }
EXPORT void overwrites(int key) { for (int i = 0; i < 99; i++) if (table[i + 1] = i, table[i] == key) break; }

; The fields of short records are loaded and stored as whole vectors, which end with the last field that is accessed.
; RUN: clang --target=wasm32 -msimd128 -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe opt -O3 in.ll
; CHECK-LABEL: @green(
; COUNT-3: load <16 x i8>
; CHECK-LABEL: @stereo(
; COUNT-2: store <8 x i16>
; CHECK-LABEL: @left_only(
; COUNT-0: store <
; RUN: llathe compile -O3 in.ll -o out.wasm
; RUN: call out.wasm (a => (a.set(a.map((_, i) => i)), e.green(a.byteOffset, 16, 16), new Uint8Array(a.buffer, 29, 3)))(new Uint8Array(e.memory.buffer, e.memory.buffer.byteLength - 47))
; OUT: 40,43,46
; RUN: call out.wasm (a => (a.set([1, 2, 3, 4, 5, 6, 7, 8]), e.stereo(16, 32, 8), a.slice(18, 24)))(new Int16Array(e.memory.buffer, 16, 24))
; OUT: 6,-6,7,-7,8,-8

; FILE: in.c
#define EXPORT __attribute__((visibility("default")))
#define EACH for (int i = 0; i < (n & 63); i++)
typedef unsigned char byte;
EXPORT void green(byte *rgb, byte *restrict to, int n) { EACH to[i] = rgb[3 * i + 1]; }
EXPORT void stereo(short *from, short *restrict to, int n) { EACH to[2 * i] = from[i], to[2 * i + 1] = -from[i]; }
EXPORT void left_only(short *from, short *restrict to, int n) { EACH to[2 * i] = from[i]; }

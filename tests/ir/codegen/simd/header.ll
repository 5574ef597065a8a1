; A function of clang's `wasm_simd128.h` is the one instruction that it names, whatever C it is written in.
; RUN: clang --target=wasm32 -msimd128 -ffreestanding -O2 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o in.ll
; RUN: llathe compile -O2 in.ll -o out.wasm
; RUN: wat out.wasm
; COUNT-0: .and
; COUNT-0: .eqz
; COUNT-0: extend8
; COUNT-0: .splat
; COUNT-0: shuffle
; CHECK: v128.load32_zero
; CHECK: v128.load64_zero
; CHECK: v128.const
; CHECK: i8x16.extract_lane_s 3
; CHECK: v128.any_true
; CHECK: i16x8.all_true
; CHECK: i8x16.shl
; CHECK: i64x2.shr_u
; CHECK: f32x4.demote_f64x2_zero
; CHECK: i32x4.trunc_sat_f64x2_u_zero

; FILE: in.c
#include <wasm_simd128.h>
#define CASE(result, name, parameters, ...) \
  __attribute__((used)) result name parameters { return wasm_##name(__VA_ARGS__); }
CASE(v128_t, v128_load32_zero, (void *p), p)
CASE(v128_t, v128_load64_zero, (void *p), p)
CASE(v128_t, i16x8_const_splat, (void), 42)
CASE(int8_t, i8x16_extract_lane, (v128_t a), a, 3)
CASE(bool, v128_any_true, (v128_t a), a)
CASE(bool, i16x8_all_true, (v128_t a), a)
CASE(v128_t, i8x16_shl, (v128_t a, int by), a, by)
CASE(v128_t, u64x2_shr, (v128_t a, int by), a, by)
CASE(v128_t, f32x4_demote_f64x2_zero, (v128_t a), a)
CASE(v128_t, u32x4_trunc_sat_f64x2_zero, (v128_t a), a)

; RUN: llathe compile -O0 %s -o out.wasm -print-stages=legalize -mattr=+simd128
; A wide integer becomes `i64` limbs, and a result of several values goes through a pointer that comes first.
; CHECK: define @wide(ptr %0, i64 %1, i64 %2, i64 %3, i64 %4) {
; CHECK-NEXT: xor i64 %1, %3
; CHECK-NEXT: xor i64 %2, %4
; CHECK: ret void
; An operation without an instruction becomes a runtime call.
; CHECK: define @remainder
; CHECK-NEXT: call float @fmodf(float %a, float %b)
; A vector is split into registers, whose type is `<2 x i64>` whatever their lanes are.
; CHECK: define @lanes(ptr %0, <2 x i64> %1, <2 x i64> %2) {
; CHECK-NEXT: target <2 x i64> i32x4.add(<2 x i64> %1, <2 x i64> %1)
; CHECK-NEXT: target <2 x i64> i32x4.add(<2 x i64> %2, <2 x i64> %2)
; Without SIMD it is scalarized.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=legalize -filter-print-funcs=lanes
; CHECK: define @lanes(ptr %0, i32 %1,
; CHECK-NEXT: add i32 %1, %1
; CHECK-NOT: target

define i128 @wide(i128 %a, i128 %b) {
  %r = xor i128 %a, %b
  ret i128 %r
}

define float @remainder(float %a, float %b) {
  %r = frem float %a, %b
  ret float %r
}

define <8 x i32> @lanes(<8 x i32> %a) {
  %r = add <8 x i32> %a, %a
  ret <8 x i32> %r
}

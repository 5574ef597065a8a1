; Where denormals may count as zero, nothing is folded that reads or gives one.
; RUN: llathe opt -O2 %s
; CHECK: @operand(
; CHECK-NEXT: fcmp oeq float
; CHECK: @result(
; CHECK-NEXT: fmul float
; CHECK: @identity(
; CHECK-NEXT: fmul float %x, 1.0
; CHECK: @normal(
; CHECK-NEXT: ret float 3.0
; CHECK: @other_type(
; CHECK-NEXT: ret i1 false
; CHECK: @other_mode(
; CHECK-NEXT: call i1 @operand()
define i1 @operand() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %c = fcmp oeq float 0x36A0000000000000, 0.0
  ret i1 %c
}

define float @result() "denormal-fp-math-f32"="positive-zero,ieee" {
  %half = fmul float 0x3810000000000000, 0.5
  ret float %half
}

define float @identity(float %x) "denormal-fp-math"="dynamic" {
  %flushed = fmul float %x, 1.0
  ret float %flushed
}

define float @normal() "denormal-fp-math"="preserve-sign" {
  %sum = fadd float 1.0, 2.0
  ret float %sum
}

define i1 @other_type() "denormal-fp-math-f32"="preserve-sign" {
  %c = fcmp oeq double 0x1, 0.0
  ret i1 %c
}

define i1 @other_mode() {
  %c = call i1 @operand()
  ret i1 %c
}

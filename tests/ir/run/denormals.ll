; The interpreter flushes subnormal operands and results where the function says so.
; RUN: llathe run --interpret %s --invoke signed -- -1e-40 1e30
; OUT: -0.0
; RUN: llathe run --interpret %s --invoke signed -- -1e-30 1e-10
; OUT: -0.0
; RUN: llathe run --interpret %s --invoke positive_results -- -1e-30 1e-10
; OUT: 0.0
; RUN: llathe run --interpret %s --invoke positive_results -- 1e-40 1e30
; CHECK: 9.9999{{[0-9]*}}e-11
; RUN: llathe run --interpret %s --invoke product -- 1e-40 1
; OUT: 1e-40
; RUN: llathe run --interpret %s --invoke odd -- 1e-40
; EXIT: 1
; CHECK: the mode `sometimes` of `denormal-fp-math`
define float @product(float %x, float %y) "denormal-fp-math"="dynamic,dynamic" {
  %product = fmul float %x, %y
  ret float %product
}

define float @signed(float %x, float %y) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %product = call float @product(float %x, float %y)
  ret float %product
}

define float @positive_results(float %x, float %y) "denormal-fp-math-f32"="positive-zero,ieee" {
  %product = fmul float %x, %y
  ret float %product
}

define float @odd(float %x) "denormal-fp-math"="sometimes" {
  %twice = fadd float %x, %x
  ret float %twice
}

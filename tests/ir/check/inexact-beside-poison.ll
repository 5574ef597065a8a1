; `undef` and poison beside an inexact result do not stop its comparison.

define double @undone(double %x) {
  %e = call double @llvm.exp(double %x)
  %r = call reassoc double @llvm.log(double %e)
  ret double %r
}

define <2 x float> @lane(float %x) {
  %s = fadd fast float %x, 3.0
  %v = insertelement <2 x float> poison, float %s, i32 0
  ret <2 x float> %v
}

; RUN: llathe check %s --against undone-folded.ll
; CHECK: Ran 1 of
; FILE: undone-folded.ll
define double @undone(double %x) {
  ret double %x
}

; RUN: llathe check %s --against undone-zero.ll
; EXIT: 3
; CHECK: the meaning of @undone has changed
; FILE: undone-zero.ll
define double @undone(double %x) {
  ret double 0.0
}

; RUN: llathe check %s --against lane-sum.ll
; CHECK: Ran 1 of
; FILE: lane-sum.ll
define <2 x float> @lane(float %x) {
  %s = fadd float %x, 3.0
  %v = insertelement <2 x float> poison, float %s, i32 0
  ret <2 x float> %v
}

; RUN: llathe check %s --against lane-difference.ll
; EXIT: 3
; CHECK: the meaning of @lane has changed
; FILE: lane-difference.ll
define <2 x float> @lane(float %x) {
  %s = fsub float %x, 3.0
  %v = insertelement <2 x float> poison, float %s, i32 0
  ret <2 x float> %v
}

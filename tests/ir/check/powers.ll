; A power may be only a little off. Each file below has a new version of one function.
declare double @pow(double, double)
declare double @cbrt(double)

define double @intrinsic(double noundef %x) {
  %r = call double @llvm.pow(double %x, double 2.0)
  ret double %r
}

define double @libcall(double noundef %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}

define double @powi(double noundef %x) {
  %r = call double @llvm.powi(double %x, i32 3)
  ret double %r
}

; This differs from a square root at -0 and at minus infinity.
define double @half(double noundef %x) {
  %r = call double @pow(double %x, double 0.5)
  ret double %r
}

define double @finite_half(double noundef %x) {
  %r = call nsz ninf double @pow(double %x, double 0.5)
  ret double %r
}

define double @third(double noundef %x) {
  %r = call fast double @cbrt(double %x)
  ret double %r
}

; RUN: llathe check %s --against intrinsic-squared.ll
; CHECK: Ran 1 of
; FILE: intrinsic-squared.ll
define double @intrinsic(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; RUN: llathe check %s --against intrinsic-doubled.ll
; EXIT: 3
; CHECK: the meaning of @intrinsic has changed
; FILE: intrinsic-doubled.ll
define double @intrinsic(double noundef %x) {
  %r = fadd double %x, %x
  ret double %r
}

; RUN: llathe check %s --against intrinsic-cubed.ll
; EXIT: 3
; CHECK: the meaning of @intrinsic has changed
; FILE: intrinsic-cubed.ll
define double @intrinsic(double noundef %x) {
  %s = fmul double %x, %x
  %r = fmul double %s, %x
  ret double %r
}

; RUN: llathe check %s --against libcall-squared.ll
; CHECK: Ran 1 of
; FILE: libcall-squared.ll
define double @libcall(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; RUN: llathe check %s --against libcall-doubled.ll
; EXIT: 3
; CHECK: the meaning of @libcall has changed
; FILE: libcall-doubled.ll
define double @libcall(double noundef %x) {
  %r = fadd double %x, %x
  ret double %r
}

; RUN: llathe check %s --against powi-cubed.ll
; CHECK: Ran 1 of
; FILE: powi-cubed.ll
define double @powi(double noundef %x) {
  %s = fmul double %x, %x
  %r = fmul double %s, %x
  ret double %r
}

; RUN: llathe check %s --against powi-squared.ll
; EXIT: 3
; CHECK: the meaning of @powi has changed
; FILE: powi-squared.ll
define double @powi(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; RUN: llathe check %s --against half-root.ll
; EXIT: 3
; CHECK: the meaning of @half has changed
; FILE: half-root.ll
define double @half(double noundef %x) {
  %r = call double @llvm.sqrt(double %x)
  ret double %r
}

; RUN: llathe check %s --against finite_half-root.ll
; CHECK: Ran 1 of
; FILE: finite_half-root.ll
define double @finite_half(double noundef %x) {
  %r = call double @llvm.sqrt(double %x)
  ret double %r
}

; RUN: llathe check %s --against finite_half-squared.ll
; EXIT: 3
; CHECK: the meaning of @finite_half has changed
; FILE: finite_half-squared.ll
define double @finite_half(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; RUN: llathe check %s --against third-near.ll
; CHECK: Ran 1 of
; FILE: third-near.ll
define double @third(double noundef %x) {
  %c = call double @cbrt(double %x)
  %r = fmul double %c, 1.000000001
  ret double %r
}
declare double @cbrt(double)

; RUN: llathe check %s --against third-dropped.ll
; EXIT: 3
; CHECK: the meaning of @third has changed
; FILE: third-dropped.ll
define double @third(double noundef %x) {
  ret double %x
}

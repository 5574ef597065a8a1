; A constant moves to the right in an intrinsic of two arguments. One of three keeps them all.
; RUN: llathe opt -passes=instcombine %s
; CHECK: @llvm.umin.i32(i32 %x, i32 7)
; CHECK: @llvm.fmuladd.f64(double 2.000000e+00, double %x, double 1.000000e+00)
; CHECK: @llvm.fma.f64(double 2.000000e+00, double %first, double 1.000000e+00)
define i32 @clamp(i32 %x) {
  %least = call i32 @llvm.umin.i32(i32 7, i32 %x)
  ret i32 %least
}

define double @scale(double %x) {
  %first = call double @llvm.fmuladd.f64(double 2.0, double %x, double 1.0)
  %second = call double @llvm.fma.f64(double 2.0, double %first, double 1.0)
  ret double %second
}

; The report shows how far off the old result may be.
; RUN: llathe check %s
; EXIT: 3
; CHECK: Before: returns a number from 8.99999{{[0-9]*}} to 9.00000
; CHECK-NEXT: After:  returns 6.0
define double @src() {
  %square = call double @llvm.pow.f64(double 3.0, double 2.0)
  ret double %square
}

define double @tgt() {
  ret double 6.0
}

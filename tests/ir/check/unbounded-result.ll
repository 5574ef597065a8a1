; An input whose result has no bounds is not counted.
; RUN: llathe check %s
; CHECK: Nothing was tested
; CHECK: on 0 inputs
; CHECK: not compared
; CHECK-NOT: {{error|warning}}
define double @src() {
  %r = frem fast double 7.0, 3.0
  ret double %r
}

define double @tgt() {
  ret double 0.0
}

; Adding a negated product subtracts, with the right sign of zero.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: f64.neg
; RUN: call out.wasm [e.f(2, 3, 10), 1 / e.f(0, 1, -0)]
; OUT: 4,-Infinity

define double @f(double %a, double %b, double %c) {
  %minus = fneg double %b
  %product = fmul double %a, %minus
  %r = fadd double %product, %c
  ret double %r
}

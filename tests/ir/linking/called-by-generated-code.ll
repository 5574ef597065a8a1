; A library function is kept though only the code for an intrinsic calls it.
; RUN: llathe compile %s --export f -o out.wasm
; CHECK-NOT: {{.}}
; RUN: call out.wasm e.f(1)
; OUT: 42

define double @sin(double %x) {
  ret double 42.0
}

define double @f(double %x) {
  %y = call double @llvm.sin.f64(double %x)
  ret double %y
}

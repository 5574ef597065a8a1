; A module's own definition of a runtime call outlives the optimizer, although no IR calls it. A function whose name
; only looks like one does not.
; RUN: llathe compile -O2 %s -o out.wasm --export=f -print-stages=flow
; CHECK-NOT: @__initialize
; CHECK: *** After flow: @sin ***
; RUN: call out.wasm e.f(1)
; OUT: 42

define void @__initialize() {
  ret void
}

define double @sin(double %x) {
  ret double 42.0
}

define double @f(double %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}

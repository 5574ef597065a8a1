; A conversion whose result is not chosen does not trap, even without the saturating instructions.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [3.9, NaN, 1e30, -1e30, Infinity].map(e.f)
; OUT: 3,-7,-7,-7,-7

define i32 @f(double %x) "target-cpu"="mvp" {
  %whole = fptoui double %x to i32
  %size = call double @llvm.fabs(double %x)
  %fits = fcmp olt double %size, 100.0
  %r = select i1 %fits, i32 %whole, i32 -7
  ret i32 %r
}

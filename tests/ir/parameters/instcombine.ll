; The number of iterations is limited, and a fixpoint is verified on request.
; RUN: llathe opt -passes=instcombine<verify-fixpoint> %s
; CHECK: ret i32 %x
; RUN: llathe opt -passes=instcombine<max-iterations=0> %s
; CHECK: add i32
; RUN: llathe opt -passes=instcombine<max-iterations=0;verify-fixpoint> %s
; EXIT: 1
; CHECK: rules still apply
define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

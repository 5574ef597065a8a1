; A new version that never returns is a counterexample.
; RUN: llathe check %s
; EXIT: 3
; CHECK: After:  never ends
define i32 @src(i32 %n) {
  ret i32 %n
}

define i32 @tgt(i32 %n) {
  br label %again
again:
  br label %again
}

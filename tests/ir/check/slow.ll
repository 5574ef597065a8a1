; A new version that is only slow is no counterexample, and has not passed either.
; RUN: llathe check --inputs 9 %s
; EXIT: 1
; CHECK: may never end, where the old one does: @src
define i32 @src(i32 %n) {
  ret i32 %n
}

define i32 @tgt(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, 1000000
  br i1 %c, label %loop, label %out
out:
  ret i32 %n
}

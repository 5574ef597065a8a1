; A counterexample has the input, both outcomes and the diff.
; RUN: llathe check --seed 3 %s
; EXIT: 3
; CHECK: %x = 77
; CHECK: Before: returns 1
; CHECK: After:  returns 0
; CHECK: +  ret i8 0
define i8 @src(i8 noundef %x) {
  %c = icmp eq i8 %x, 77
  %y = zext i1 %c to i8
  ret i8 %y
}

define i8 @tgt(i8 noundef %x) {
  ret i8 0
}

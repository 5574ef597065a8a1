; In `a && --n`, the first test goes straight to where it leads, and `n` needs no select.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK-LABEL: @both(
; COUNT-0: select
; CHECK-LABEL: @rare(
; COUNT-1: br i1

; With `n` the same on both paths, one select joins the tests. A branch that may go either way becomes one too.
; RERUN: [%less, %second] => [%n, %second]
; EDIT: i32 2000 => i32 3
; CHECK-LABEL: @both(
; COUNT-1: select
; CHECK-LABEL: @rare(
; COUNT-0: br i1

declare void @use(i32)

define void @both(i1 %a, i32 %n) {
first:
  br i1 %a, label %second, label %join
second:
  %less = add i32 %n, -1
  %b = icmp ne i32 %less, 0
  br label %join
join:
  %left = phi i32 [%n, %first], [%less, %second]
  %holds = phi i1 [false, %first], [%b, %second]
  br i1 %holds, label %then, label %end
then:
  call void @use(i32 %left)
  br label %end
end:
  ret void
}

define i32 @rare(i1 %c, i32 %x) {
entry:
  br i1 %c, label %fix, label %join, !prof !{!"branch_weights", i32 1, i32 2000}
fix:
  %fixed = mul i32 %x, 3
  br label %join
join:
  %r = phi i32 [%x, %entry], [%fixed, %fix]
  ret i32 %r
}

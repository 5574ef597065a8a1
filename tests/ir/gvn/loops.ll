; A write later in a loop reaches the load of the next iteration, unless it is to another object.
; RUN: llathe opt -passes=gvn %s

@g = global i32 0
@h = global i32 0

; CHECK-LABEL: @other_object(
; CHECK: ret i32 7
define i32 @other_object(i32 %x, i1 %c) {
  store i32 7, ptr @g
  br label %loop
loop:
  %r = load i32, ptr @g
  store i32 %x, ptr @h
  br i1 %c, label %loop, label %end
end:
  ret i32 %r
}

; CHECK-LABEL: @may_alias(
; CHECK: loop:
; CHECK: load
define i32 @may_alias(ptr %p, ptr %q, i32 %x, i1 %c) {
  store i32 7, ptr %p
  br label %loop
loop:
  %r = load i32, ptr %p
  store i32 %x, ptr %q
  br i1 %c, label %loop, label %end
end:
  ret i32 %r
}

; A scope that is declared in the loop says nothing across iterations.
; CHECK-LABEL: @scope_of_one_iteration(
; CHECK: loop:
; CHECK: load
define i32 @scope_of_one_iteration(ptr %p, ptr %q, i32 %x, i1 %c) {
  store i32 7, ptr %p, !alias.scope !2
  br label %loop
loop:
  %r = load i32, ptr %p, !alias.scope !2
  store i32 %x, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br i1 %c, label %loop, label %end
end:
  ret i32 %r
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

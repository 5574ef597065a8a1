; A scope that is declared in a loop holds within one iteration. Here the second reads what the first wrote, so the
; copies lose their scopes.
; RUN: llathe opt -passes=loop-unroll %s
; COUNT-2: = load
; COUNT-0: !alias.scope
; COUNT-0: !noalias

define i32 @f(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %read = phi ptr [%p, %entry], [%written, %loop]
  %written = phi ptr [%q, %entry], [%read, %loop]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %read, !alias.scope !0
  store i32 %i, ptr %written, !noalias !0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

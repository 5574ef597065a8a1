; Calls of one function go to another, which has to exist and have the same type.
; RUN: llathe opt -passes=replace-calls<from=f;to=g> %s
; CHECK: call void @g()
; COUNT-0: call void @f()
; RUN: llathe opt -passes=replace-calls<from=f;to=h> %s
; EXIT: 1
; CHECK: `@h` cannot stand in for `@f`
; RUN: llathe opt -passes=replace-calls<from=absent;to=g> %s
; EXIT: 1
; CHECK: no function `@absent`
; RUN: llathe opt -passes=replace-calls<from=f> %s
; EXIT: 2
; CHECK: needs the parameter `to`

declare void @f()
declare void @g()
declare i8 @h()

define void @main() {
  call void @f()
  ret void
}

; The tests of a three-way result become tests of what was compared, although the result has several users.
; RUN: llathe opt -passes=instcombine %s
; COUNT-0: select i1 %below, i32
; CHECK: icmp ult i32 %x, %y
; CHECK: icmp ugt i32 %x, %y

; An arm that may be anything would have to be compared once for each.
; RERUN: zext i1 %differs to i32 => xor i32 %x, %y
; COUNT-1: select i1 %below, i32

declare void @use(i1, i1)

define void @f(i32 %x, i32 %y) {
  %below = icmp ult i32 %x, %y
  %differs = icmp ne i32 %x, %y
  %rest = zext i1 %differs to i32
  %order = select i1 %below, i32 -1, i32 %rest
  %less = icmp slt i32 %order, 0
  %more = icmp sgt i32 %order, 0
  call void @use(i1 %less, i1 %more)
  ret void
}

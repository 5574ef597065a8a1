; Scalar promotion: memory that only these accesses touch is loaded in the preheader, carried by a phi, and stored in
; the exit.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm -pass-remarks=. %s
; CHECK: load i32, ptr %p
; CHECK: loop:
; CHECK-NOT: ptr %p
; CHECK: exit:
; CHECK-NEXT: store i32 %sum, ptr %p
; COUNT-0: alloca
; CHECK: moved a store out

; The other load may read it.
; RERUN: noalias =>
; CHECK: store
; CHECK: exit:
; CHECK-NOT: moved a store

; The store is volatile.
; RERUN: store i32 => store volatile i32
; CHECK: store
; CHECK: exit:
; CHECK-NOT: moved a store

; A part of it is accessed with another type.
; RERUN: ; before => store i8 0, ptr %p
; CHECK: store i32
; CHECK: exit:
; CHECK-NOT: moved a store

; If the call unwinds, the caller sees the stores so far.
; RERUN: ; before => call void @may_unwind()
; CHECK: store
; CHECK: exit:
; CHECK-NOT: moved a store

; The store is conditional, and one that the program never made could race or fault.
; RUN: llathe opt -passes=licm -pass-remarks=. %s
; EDIT: br label %then => br i1 %is, label %then, label %latch
; CHECK: store
; CHECK: exit:
; CHECK-NOT: moved a store

; Nobody else can see an alloca that does not escape.
; RERUN: ptr noalias %p, =>
; EDIT: %n = => %p = alloca i32  store i32 0, ptr %p  %n =
; CHECK: exit:
; CHECK-NEXT: store
; CHECK: moved a store

declare void @may_unwind() memory(none)

define void @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %is = icmp sgt i32 %v, 0
  ; before
  br label %then
then:
  %old = load i32, ptr %p
  %sum = add i32 %old, %v
  store i32 %sum, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

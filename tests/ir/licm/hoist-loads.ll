; A load from an invariant address is hoisted if the loop cannot write there.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: load
; CHECK: loop:
; CHECK: hoisted a load

; The store may alias.
; RERUN: noalias =>
; CHECK: loop:
; CHECK: load
; CHECK: may write what it reads

; Without a store, aliasing does not matter.
; RERUN: noalias =>
; EDIT: store i32 %t, ptr %to =>
; CHECK: load
; CHECK: loop:

; The load is volatile.
; RERUN: load i32 => load volatile i32
; CHECK: loop:
; CHECK: load

; A call that only reads is hoisted from a loop that writes nothing.
; RUN: llathe opt -passes=licm %s
; EDIT: load i32, ptr %q => call i32 @peek(ptr %q)
; CHECK: loop:
; CHECK: call i32 @peek
; RERUN: store i32 %t, ptr %to =>
; CHECK: call i32 @peek
; CHECK: loop:

declare i32 @peek(ptr) memory(read) nounwind willreturn

define i32 @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %v = load i32, ptr %q
  %t = add i32 %s, %v
  store i32 %t, ptr %to
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}

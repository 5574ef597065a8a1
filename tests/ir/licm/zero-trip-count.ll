; A loop that is not rotated may not run its body at all, so a load stays in it.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: body:
; CHECK: load
; CHECK: udiv
; CHECK: only under a condition

; A pointer that is dereferenceable may be read anyway. Metadata that would make that undefined is dropped.
; RERUN: ptr noalias %q => ptr align 4 dereferenceable(4) %q
; CHECK: load
; CHECK: loop:
; CHECK: udiv
; COUNT-0: !noundef

; After rotation the preheader is behind the guard, and the metadata stays.
; RUN: llathe opt -passes=loop-rotate,licm %s
; CHECK: br i1
; CHECK: load
; CHECK-SAME: !noundef
; CHECK: udiv
; CHECK: body:

define i32 @f(ptr noalias %q, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %v = load i32, ptr %q, !noundef !{}
  %d = udiv i32 %v, %k
  %t = add i32 %s, %d
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

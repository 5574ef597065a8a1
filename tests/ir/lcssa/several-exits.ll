; A value gets a phi in each exit that leads to its use, and in no other.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=lcssa %s

; CHECK-LABEL: @both_reach_the_use(
; COUNT-4: phi
; CHECK: early:
; CHECK-NEXT: phi
; CHECK: late:
; CHECK-NEXT: phi
; CHECK: join:
; CHECK-NEXT: phi
define i8 @both_reach_the_use(i8 %k) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i8 %i, %k
  br i1 %found, label %early, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i8 %i
}

; CHECK-LABEL: @one_reaches_the_use(
; COUNT-2: phi
; CHECK: early:
; CHECK-NOT: phi
; CHECK: late:
; CHECK-NEXT: phi
define i8 @one_reaches_the_use(i8 %k) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i8 %i, %k
  br i1 %found, label %early, label %latch
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %late
early:
  ret i8 0
late:
  br label %join
join:
  ret i8 %i
}

; The loop is made canonical first, which takes a phi for the two back edges.
; CHECK-LABEL: @two_back_edges(
; COUNT-3: phi
; CHECK: exit:
; CHECK-NEXT: phi
define i32 @two_back_edges(i1 %c) {
entry:
  br i1 %c, label %loop, label %other
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ 9, %again ]
  %next = add i32 %i, 1
  %low = icmp ult i32 %next, 5
  br i1 %low, label %loop, label %again
again:
  %is = icmp eq i32 %next, 5
  br i1 %is, label %loop, label %exit
exit:
  ret i32 %next
other:
  ret i32 0
}

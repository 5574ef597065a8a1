; Each loop gets a preheader, one back edge and dedicated exits. A loop that has them gets no new block.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-simplify %s

; CHECK-LABEL: @canonical(
; COUNT-1: br label
define void @canonical(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The entry has another successor, so it is no preheader.
; CHECK-LABEL: @no_preheader(
; COUNT-1: br label
; COUNT-0: [ 0, %entry ]
define void @no_preheader(i8 %n, i1 %c) {
entry:
  br i1 %c, label %loop, label %other
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
other:
  ret void
}

; CHECK-LABEL: @shared_exit(
; COUNT-2: br label
; CHECK: br label %exit
define void @shared_exit(i8 %n, i1 %c) {
entry:
  br i1 %c, label %preheader, label %exit
preheader:
  br label %loop
loop:
  %i = phi i8 [ 0, %preheader ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The new latch merges the values of both back edges, and takes over the hints.
; CHECK-LABEL: @two_back_edges(
; COUNT-2: br label
; COUNT-2: phi
; COUNT-1: !llvm.loop
; CHECK: br label %loop, !llvm.loop
define i32 @two_back_edges(i1 %c) {
entry:
  br i1 %c, label %loop, label %other
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ 9, %again ]
  %next = add i32 %i, 1
  %low = icmp ult i32 %next, 5
  br i1 %low, label %loop, label %again, !llvm.loop !0
again:
  %is = icmp eq i32 %next, 5
  br i1 %is, label %loop, label %exit
exit:
  ret i32 %next
other:
  ret i32 0
}

; The edge of an `indirectbr` cannot be split.
; CHECK-LABEL: @indirect_entry(
; COUNT-0: br label
define void @indirect_entry(i8 %n) {
entry:
  indirectbr ptr blockaddress(@indirect_entry, %loop), [label %loop]
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

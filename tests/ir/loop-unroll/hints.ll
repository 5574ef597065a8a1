; `llvm.loop.unroll.count` is followed. For a power of two there is a remainder loop.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-unroll -pass-remarks-missed=. %s
; COUNT-3: load

; For another count, with an early exit, or where a remainder is forbidden, each copy keeps its tests.
; RERUN: count", i32 2 => count", i32 5
; COUNT-5: load
; COUNT-6: br i1
; RERUN: count", i32 2 => count", i32 3
; EDIT: br label %latch => %found = icmp eq i32 %v, 0  br i1 %found, label %exit, label %latch
; COUNT-3: load
; RERUN: !0, !1 => !0, !1, !{!"llvm.loop.unroll.runtime.disable"}
; COUNT-2: load

; These forbid unrolling.
; RERUN: count", i32 2 => count", i32 1
; COUNT-1: load
; RERUN: unroll.count", i32 2 => unroll.disable"
; COUNT-1: load
; RERUN: unroll.count", i32 2 => disable_nonforced"
; COUNT-1: load

; `full` goes past the usual size, but needs a constant trip count.
; RERUN: count", i32 2 => full"
; EDIT: %i, %n => %i, 60
; COUNT-60: load
; COUNT-0: br i1
; RERUN: count", i32 2 => full"
; COUNT-1: load
; CHECK: trip count is not known

; A hint holds where unrolling is off.
; RUN: llathe opt -passes=loop-rotate,loop-unroll --unroll-loops=false %s
; COUNT-3: load
; RERUN: count", i32 2 => enable"
; COUNT-5: load

define i32 @f(ptr %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %s = phi i32 [ 0, %entry ], [ %t, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0
exit:
  ret i32 %s
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}

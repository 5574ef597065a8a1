; Four iterations of the outer loop share one inner loop. The old nest stays for the remainder.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-unroll-and-jam -pass-remarks-missed=. -pass-remarks=. %s
; COUNT-5: load
; COUNT-0: br i1 false
; CHECK: fused the inner loops of 4 iterations

; The store of one outer iteration may feed the loads of the next.
; RERUN: noalias =>
; COUNT-1: load
; CHECK: may depend

; The inner trip count depends on the outer induction variable.
; RERUN: %j.next, 6 => %j.next, %i
; COUNT-1: load
; CHECK: trip count varies

; The inner loop starts from the result of the outer iteration before.
; RERUN: [ %i, %outer ] => [ %last, %outer ]
; COUNT-1: load
; CHECK: needs a result of the one before

; The outer trip count is unknown.
; RERUN: ult i32 %i.next, %n => ult i32 %i.next, %t
; EDIT: %t = add => %t = and
; COUNT-1: load
; CHECK: trip count is not known

; The order of volatile accesses, and of calls, has to stay.
; RERUN: load i32 => load volatile i32
; COUNT-1: load
; CHECK: volatile
; RERUN: store i32 => call void @g()  store i32
; COUNT-1: load
; CHECK: has a call

; There is a fourth block.
; RERUN: store i32 => br label %more  more: store i32
; EDIT: %latch ] => %more ]
; COUNT-1: load
; CHECK: branches of its own

; Nothing is gained if the copies load from different rows, but a hint overrules that.
; RUN: llathe opt -passes=loop-unroll-and-jam -pass-remarks-missed=. %s
; EDIT: ptr %q, i32 %j => ptr %row, i32 %j
; COUNT-1: load
; CHECK: no access in common
; RERUN: mustprogress" => unroll_and_jam.enable"
; COUNT-5: load

; Hints give the count, or forbid it.
; RUN: llathe opt -passes=loop-unroll-and-jam %s
; EDIT: mustprogress" => unroll_and_jam.count", i32 2
; COUNT-3: load
; RERUN: count", i32 2 => disable"
; COUNT-1: load
; RUN: llathe opt -passes=loop-unroll-and-jam<forced-only> %s
; COUNT-1: load
; RERUN: mustprogress" => unroll_and_jam.enable"
; COUNT-5: load

target triple = "wasm32"
declare void @g()

define void @f(ptr noalias %p, ptr noalias %q, i4 noundef %rows) {
entry:
  %n = zext i4 %rows to i32
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %last = phi i32 [ 0, %entry ], [ %t, %latch ]
  %row = getelementptr [6 x i32], ptr %q, i32 %i
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %s = phi i32 [ %i, %outer ], [ %t, %inner ]
  %from = getelementptr i32, ptr %q, i32 %j
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 6
  br i1 %again, label %inner, label %latch
latch:
  %to = getelementptr i32, ptr %p, i32 %i
  store i32 %t, ptr %to
  %i.next = add i32 %i, 1
  %goes.on = icmp ult i32 %i.next, %n
  br i1 %goes.on, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; For an invariant test that stays inside, the loop is copied. The test is frozen, as the loop may never have reached
; it.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=simple-loop-unswitch<nontrivial> -pass-remarks=. %s
; CHECK: freeze i1 %c
; COUNT-2: store
; COUNT-1: br i1 true
; COUNT-1: br i1 false
; CHECK: copied the loop
; RERUN: i1 %c, i6 => i1 noundef %c, i6
; COUNT-0: freeze
; COUNT-2: store

; The condition is not invariant.
; RERUN: br i1 %c => %odd = trunc i32 %i to i1  br i1 %odd
; COUNT-1: store

; The loop may not be copied.
; RERUN: store i32 => call void @barrier()  store i32
; COUNT-1: store

; A hint forbids what no hint asks for.
; RERUN: mustprogress => disable_nonforced
; COUNT-1: store

; It is not asked for, or size matters more.
; RUN: llathe opt -passes=simple-loop-unswitch %s
; COUNT-1: store
; RUN: llathe opt -passes=simple-loop-unswitch<nontrivial;optimize-for-size> %s
; COUNT-1: store

declare void @barrier() convergent

define void @f(ptr noalias %p, i1 %c, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  br i1 %c, label %then, label %latch
then:
  store i32 %i, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; A small loop is unrolled four times, and the old loop stays for the remainder of the trip count.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-unroll -pass-remarks=. %s
; COUNT-5: load
; CHECK: llvm.loop.unroll.disable
; CHECK: unrolled the loop 4 times

; A copy does not take a new phi, which has only its first value so far, for a constant.
; RERUN: %t = add i32 %s, %v => %odd = and i32 %s, 1  %sum = add i32 %s, 3  %t = xor i32 %sum, %odd
; CHECK: unrolled the loop

; A call outweighs the branch that unrolling saves.
; RERUN: %t = => call void @g()  %t =
; COUNT-1: load

; An early exit makes the trip count unknown.
; RERUN: br label %latch => %found = icmp eq i32 %v, 0  br i1 %found, label %exit, label %latch
; COUNT-1: load

; What is unrolled is marked, and not unrolled again.
; RUN: llathe opt -passes=loop-rotate,loop-unroll,loop-unroll %s
; COUNT-5: load

; `runtime` is for unknown trip counts, and `partial` for constant ones.
; RUN: llathe opt -passes=loop-rotate,loop-unroll<no-runtime> %s
; COUNT-1: load
; RERUN: %i, %n => %i, 61
; COUNT-5: load
; RUN: llathe opt -passes=loop-rotate,loop-unroll<no-partial> %s
; COUNT-5: load
; RERUN: %i, %n => %i, 61
; COUNT-1: load
; RUN: llathe opt -passes=loop-rotate,loop-unroll --unroll-loops=false %s
; COUNT-1: load

declare void @g()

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
  br label %loop
exit:
  ret i32 %s
}

; SCEV gives the backedge-taken count, and each value that is linear in the iteration as {start,+,step}.
; RUN: llathe opt -passes=print<scalar-evolution> %s
; CHECK: loop %loop (depth 1)
; CHECK-NEXT: : zext(%count)
; CHECK: %i = {0,+,1}
; CHECK: %to = {%p,+,4}
; CHECK: %v = {0,+,%k}

; A square is not linear.
; RERUN: mul i32 %i, %k => mul i32 %i, %i
; CHECK: Scalar evolution
; CHECK-NOT: %v =

; With `<=` and no `nsw`, the loop may never end.
; RERUN: slt i32 %i, %n => sle i32 %i, %k
; EDIT: add nsw => add
; CHECK: backedge-taken count
; CHECK-SAME: unknown

; The guard of a rotated loop shows that the count is not zero.
; RUN: llathe opt -passes=instcombine,simplifycfg,loop-rotate,print<scalar-evolution> %s
; CHECK: : zext(%count) - 1

; The users of induction variables are the instructions that are not linear themselves.
; RUN: llathe opt -passes=print<iv-users> %s
; CHECK: Induction variable users
; CHECK-NOT: mul
; CHECK: {%p,+,4} in store
; CHECK-NOT: mul

; The printers change nothing, so they need a canonical loop.
; RERUN: br label %loop => br i1 true, label %loop, label %exit
; CHECK: run loop-simplify first

target triple = "wasm32"

define void @f(ptr noalias %p, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %v = mul i32 %i, %k
  store i32 %v, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

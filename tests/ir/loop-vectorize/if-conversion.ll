; A branch inside the loop becomes a select, so both sides run in every lane.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,instsimplify,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: select <
; CHECK: vectorized the loop

; What may trap or be seen cannot run in a lane that did not ask for it.
; RERUN: mul nsw i32 %v, %v => udiv i32 %k, %v
; COUNT-0: x i32>
; CHECK: may trap
; RERUN: ; then => %at = getelementptr i32, ptr %q, i32 %v  store i32 1, ptr %at
; COUNT-0: x i32>
; CHECK: stores under a condition
; RERUN: mul nsw i32 %v, %v => load i32, ptr %q, align 8
; COUNT-0: x i32>
; CHECK: loads under a condition

; Consecutive elements go through a mask. A store needs none where every iteration stores, but loading is not enough.
; RERUN: mul nsw i32 %v, %v => load i32, ptr %to, align 8
; CHECK: @llvm.masked.load
; RERUN: ; then => store i32 1, ptr %from
; CHECK: @llvm.masked.store
; RERUN: ; then => store i32 1, ptr %to
; COUNT-0: @llvm.masked
; CHECK: vectorized the loop

; A conditional load is safe where every iteration accesses the same address, as aligned.
; RERUN: mul nsw i32 %v, %v => load i32, ptr %to, align 4
; CHECK: select <
; CHECK: vectorized the loop

target triple = "wasm32"

define void @f(ptr noalias %p, ptr noalias %q, i32 noundef %k, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %c = icmp sgt i32 %v, %k
  br i1 %c, label %then, label %latch
then:
  %w = mul nsw i32 %v, %v
  ; then
  br label %latch
latch:
  %r = phi i32 [ %w, %then ], [ %k, %body ]
  store i32 %r, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+simd128" }

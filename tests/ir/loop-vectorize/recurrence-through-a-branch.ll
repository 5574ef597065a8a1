; %s is a first-order recurrence while its next value does not depend on it.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: vectorized the loop

; Here it does, though only through the branch that chooses that value.
; RERUN: sgt i32 %v => sgt i32 %s
; COUNT-0: x i32>
; CHECK: needs a result of the one before

target triple = "wasm32"

define i32 @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %s = phi i32 [ 0, %entry ], [ %t, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %c = icmp sgt i32 %v, 5
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  %t = phi i32 [ 1, %then ], [ %v, %body ]
  store i32 %t, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

attributes #0 = { "target-features"="+simd128" }

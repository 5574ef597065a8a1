; A first-order recurrence, the value of the iteration before, is a shuffle of the last vector and this one.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: shufflevector
; CHECK: vectorized the loop

; A store comes before the new value is loaded.
; RERUN: %t = load => store i32 %s, ptr %to  %t = load
; COUNT-0: x i32>
; CHECK: ahead of computing its own

target triple = "wasm32"

define i32 @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %t = load i32, ptr %from
  %w = sub i32 %t, %s
  store i32 %w, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

attributes #0 = { "target-features"="+simd128" }

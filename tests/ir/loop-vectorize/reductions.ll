; A reduction gets an accumulator in each lane, and they are combined after the loop.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: reduce.add
; CHECK: vectorized the loop
; RERUN: add i32 %s, %v => xor i32 %s, %v
; CHECK: reduce.xor
; RERUN: %t = add i32 %s, %v => %w = xor i32 %v, %i  %t = call i32 @llvm.smax(i32 %s, i32 %w)
; CHECK: reduce.smax

; A partial sum may wrap where the whole does not, so the flags go.
; RERUN: add i32 %s => add nsw i32 %s
; COUNT-0: add nsw <
; CHECK: reduce.add

; Subtracting from the accumulator is a sum. Subtracting the accumulator is not.
; RERUN: add i32 %s, %v => sub i32 %s, %v
; CHECK: reduce.add
; RERUN: add i32 %s, %v => sub i32 %v, %s
; COUNT-0: x i32>
; CHECK: not a reduction

; Two operations are mixed.
; RERUN: %t = add i32 %s, %v => %u = add i32 %s, %v  %t = xor i32 %u, %v
; COUNT-0: x i32>
; CHECK: not a reduction

; The loop uses the partial sums.
; RERUN: %t = add i32 %s, %v => %t = add i32 %s, %v  store i32 %t, ptr %to
; COUNT-0: x i32>
; CHECK: not a reduction

; "Any of": some iteration chooses an invariant. A value that varies would depend on the order.
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; EDIT: %t = add i32 %s, %v => %c = icmp ne i32 %v, %k  %t = select i1 %c, i32 7, i32 %s
; CHECK: reduce.or
; CHECK: vectorized the loop
; RERUN: i32 7 => i32 %v
; COUNT-0: x i32>
; CHECK: not a reduction

; Its first value may be poison that the loop never used.
; RERUN: %s = phi i32 [ 0 => %s = phi i32 [ %first
; CHECK: vectorized the loop

target triple = "wasm32"

define i32 @f(ptr noalias %p, ptr noalias %q, i32 noundef %k, i32 %first, i6 noundef %count) #0 {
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
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

attributes #0 = { "target-features"="+simd128" }

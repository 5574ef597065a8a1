; A loop that is not vectorized says why. Each case is one edit away from a loop that is.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: mul <8 x i32>
; CHECK: vectorized the loop
; RERUN: load i32 => load volatile i32
; COUNT-0: x i32>
; CHECK: volatile
; RERUN: br label %latch => call void @g()  br label %latch
; COUNT-0: x i32>
; CHECK: a call
; RERUN: br label %latch => switch i32 %v, label %latch []
; COUNT-0: x i32>
; CHECK: it has a switch
; RERUN: store i32 %w, ptr %to =>
; COUNT-0: x i32>
; CHECK: stores and accumulates nothing
; RERUN: %w = mul i32 %v, %k => %odd = trunc i32 %v to i24  %w = sext i24 %odd to i32
; COUNT-0: x i32>
; CHECK: do not fit in the lanes
; RERUN: %w = mul i32 %v, %k => %d = udiv i32 %v, %k  %w = urem i32 %d, %n
; COUNT-0: x i32>
; CHECK: would not be faster
; RERUN: %i, %n => %i, 1
; COUNT-0: x i32>
; CHECK: does not run often enough
; RERUN: +simd128 => -simd128
; COUNT-0: x i32>
; CHECK: -msimd128
; RERUN: ) #0 { => ) {
; COUNT-0: x i32>
; CHECK: -msimd128

; An early exit on a loaded value has no count. One on the induction variable has, and the lesser count is taken.
; RERUN: br label %latch => %stop = icmp eq i32 %v, 0  br i1 %stop, label %exit, label %latch
; COUNT-0: x i32>
; CHECK: not known when it starts
; RERUN: %v = load => %in = icmp ult i32 %i, %k  br i1 %in, label %on, label %exit  on: %v = load
; CHECK: umin
; CHECK: vectorized the loop

target triple = "wasm32"
declare void @g()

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
  %w = mul i32 %v, %k
  store i32 %w, ptr %to
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+simd128" }

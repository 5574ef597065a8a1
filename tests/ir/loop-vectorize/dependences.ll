; Arrays that cannot overlap are vectorized as they are: four lanes, interleaved twice.
; VALIDATE: --min-checked=100 --inputs=150
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. -pass-remarks=. %s
; CHECK: mul <8 x i32>
; COUNT-0: ptrtoint
; CHECK: 4 lanes, interleaved 2 times

; Arrays that may overlap get a runtime check, whether their strides are equal or not.
; RERUN: noalias =>
; CHECK: ptrtoint
; CHECK: mul <8 x i32>
; RERUN: noalias =>
; EDIT: ptr %q, i32 %i => ptr %q, i32 0
; CHECK: ptrtoint
; CHECK: mul <8 x i32>

; A dependence at distance 4 allows four lanes and no interleaving. One at distance 1 allows none.
; RERUN: ptr %q, i32 %i => ptr %to, i32 -4
; CHECK: mul <4 x i32>
; RERUN: ptr %q, i32 %i => ptr %to, i32 -1
; COUNT-0: x i32>
; CHECK: the one before it has written

; A load ahead of the store reads what is not yet overwritten.
; RERUN: ptr %q, i32 %i => ptr %to, i32 1
; CHECK: mul <8 x i32>

; No check can bound an address that is not linear.
; RERUN: noalias =>
; EDIT: ptr %q, i32 %i => ptr %q, i32 %j
; EDIT: %to = => %j = xor i32 %i, 1  %to =
; COUNT-0: x i32>
; CHECK: whether two of its arrays overlap

target triple = "wasm32"

define void @f(ptr noalias %p, ptr noalias %q, i32 noundef %k, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %w = mul i32 %v, %k
  store i32 %w, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

attributes #0 = { "target-features"="+simd128" }

; Hints give the vectorization factor and the interleave count.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. %s
; CHECK: mul <16 x i32>
; RERUN: vectorize.width", i32 16 => interleave.count", i32 1
; CHECK: mul <4 x i32>
; RERUN: vectorize.width", i32 16 => interleave.count", i32 4
; CHECK: mul <16 x i32>

; These forbid it.
; RERUN: width", i32 16 => width", i32 1
; COUNT-0: x i32>
; CHECK: a hint on it forbids
; RERUN: width", i32 16 => enable", i1 false
; COUNT-0: x i32>
; CHECK: a hint on it forbids
; RERUN: vectorize.width", i32 16 => disable_nonforced"
; COUNT-0: x i32>
; CHECK: a hint on it forbids
; RERUN: vectorize.width", i32 16 => isvectorized", i32 1
; COUNT-0: x i32>

; A hint overrules the cost, but not a dependence.
; RERUN: %w = mul i32 %v, %k => %d = udiv i32 %v, %k  %w = urem i32 %d, %n
; CHECK: udiv <16 x i32>
; RERUN: ptr %q, i32 %i => ptr %to, i32 -4
; CHECK: mul <4 x i32>

; The options are for loops without a hint.
; RUN: llathe opt -passes=loop-rotate,loop-vectorize --vectorize-loops=false %s
; CHECK: mul <16 x i32>
; RERUN: , !llvm.loop !0 =>
; COUNT-0: x i32>
; RUN: llathe opt -passes=loop-rotate,loop-vectorize --interleave-loops=false %s
; EDIT: , !llvm.loop !0 =>
; CHECK: mul <4 x i32>

; The hint is spent, and neither loop is vectorized again.
; RUN: llathe opt -passes=loop-rotate,loop-vectorize,loop-vectorize %s
; COUNT-1: mul <
; COUNT-0: vectorize.width
; CHECK: llvm.loop.isvectorized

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
  br label %loop, !llvm.loop !0
exit:
  ret void
}

attributes #0 = { "target-features"="+simd128" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 16}

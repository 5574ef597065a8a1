; A tiny loop that cannot be vectorized does four iterations between two tests.
; RUN: llathe opt -passes=loop-vectorize %s
; COUNT-5: store i32 %sum

; Not if a stride is unknown, nor for size, nor against a hint or an option.
; RERUN: %at = add i32 %i, 0 => %at = mul i32 %i, %n
; COUNT-1: store i32 %sum
; RERUN: #0 = { => #0 = { optsize
; COUNT-1: store i32 %sum
; RERUN: llvm.loop.mustprogress => llvm.loop.unroll.disable
; COUNT-1: store i32 %sum
; RUN: llathe opt -passes=loop-vectorize --interleave-loops=false %s
; COUNT-1: store i32 %sum

target triple = "wasm32-unknown-unknown"

define void @prefix_sums(ptr %p, i32 %n) #0 {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %at = add i32 %i, 0
  %place = getelementptr inbounds i32, ptr %p, i32 %at
  %term = load i32, ptr %place
  %sum = add i32 %before, %term
  store i32 %sum, ptr %place
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !0

exit:
  ret void
}

attributes #0 = { "target-features"="+simd128" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

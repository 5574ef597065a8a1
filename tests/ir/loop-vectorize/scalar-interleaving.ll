; A loop that stays scalar is interleaved as its hint asks, by copies of its body, and only once.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize,loop-vectorize -pass-remarks=. %s
; COUNT-5: load
; CHECK: interleaved the loop 4 times

; For a count that is no power of two, the copies keep their tests and there is no remainder loop.
; RERUN: count", i32 4 => count", i32 3
; COUNT-3: load
; RERUN: count", i32 4 => count", i32 1
; COUNT-1: load

; A width of 1 keeps it scalar as well as the call does.
; RERUN: call void @g() =>
; EDIT: count", i32 4 => count", i32 2
; EDIT: !0, !1 => !0, !1, !{!"llvm.loop.vectorize.width", i32 1}
; COUNT-3: load
; COUNT-0: x i32>

target triple = "wasm32"
declare void @g()

define i32 @f(ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  call void @g()
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0
exit:
  ret i32 %s
}

attributes #0 = { "target-features"="+simd128" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.interleave.count", i32 4}

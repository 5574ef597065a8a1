; Lanes change the order of a floating-point sum, which takes `reassoc`.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize -pass-remarks-missed=. %s
; CHECK: reduce.fadd
; RERUN: reassoc =>
; COUNT-0: x float>
; CHECK: -ffast-math

; The order of `maxnum` does not matter if there is no NaN.
; RERUN: fadd reassoc float %s, %v => call nnan float @llvm.maxnum(float %s, float %v)
; CHECK: reduce.fmax
; RERUN: fadd reassoc float %s, %v => call float @llvm.maxnum(float %s, float %v)
; COUNT-0: x float>
; CHECK: not a reduction

target triple = "wasm32"

define float @f(ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi float [ 0.0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load float, ptr %from
  %t = fadd reassoc float %s, %v
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret float %s
}

attributes #0 = { "target-features"="+simd128" }

; How accesses and induction variables become vectors.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-vectorize %s

target triple = "wasm32"

; CHECK-LABEL: @narrow_elements(
; CHECK: load <{{\d+}} x i8>
; CHECK: sext <
define void @narrow_elements(ptr noalias %p, ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %byte = getelementptr i8, ptr %q, i32 %i
  %b = load i8, ptr %byte
  %v = sext i8 %b to i32
  store i32 %v, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @backwards(
; CHECK: shufflevector {{.*}} i32 3, i32 2, i32 1, i32 0>
; CHECK: store <
define void @backwards(ptr noalias %p, ptr noalias %q, i32 noundef %k, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %back = sub i32 %n, %i
  %end = getelementptr i32, ptr %p, i32 %back
  %v = load i32, ptr %from
  %w = mul i32 %v, %k
  store i32 %w, ptr %end
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: @induction_variable(
; CHECK: <i32 0, i32 1, i32 2, i32 3
; CHECK: store <
define void @induction_variable(ptr noalias %p, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 %i, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

; Accesses with wide gaps go lane by lane, if that is asked for.
; CHECK-LABEL: @strided(
; COUNT-0: load <
; COUNT-0: store <
; CHECK: insertelement
; CHECK: extractelement
define void @strided(ptr noalias %p, ptr noalias %q, i6 noundef %count) #0 {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %a = getelementptr [3 x i32], ptr %q, i32 %i
  %b = getelementptr [3 x i32], ptr %p, i32 %i
  %v = load i32, ptr %a
  store i32 %v, ptr %b
  %next = add nsw i32 %i, 1
  br label %loop, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
attributes #0 = { "target-features"="+simd128" }

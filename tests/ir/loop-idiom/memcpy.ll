; A copy of consecutive elements between two objects becomes a `memcpy`.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-idiom %s
; CHECK: call void @llvm.memcpy
; COUNT-0: store

; The arrays may overlap in either direction.
; RERUN: noalias =>
; COUNT-1: store

; The strides differ.
; RERUN: inbounds i32, ptr %q => inbounds i64, ptr %q
; COUNT-1: store

; Within one array it is a `memmove` if each element is read before it is overwritten.
; RERUN: i32, ptr %q, i32 %i => i32, ptr %to, i32 1
; CHECK: call void @llvm.memmove
; COUNT-0: store

; Reading behind the store spreads the first element.
; RERUN: i32, ptr %q, i32 %i => i32, ptr %to, i32 -1
; COUNT-1: store

target triple = "wasm32"

define void @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) {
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
  store i32 %v, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

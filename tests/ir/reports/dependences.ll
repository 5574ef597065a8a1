; `print<da>` gives the distance, in iterations, between each pair of accesses of which one is a store.
; RUN: llathe opt -passes=print<da>,print<iv-users> %s
; CHECK: distance -2: %v = load
; CHECK: {%p + 8,+,4} in store
; RERUN: ptr %to, i32 2 => ptr %to, i32 -2
; CHECK: distance 2: %v = load
; RERUN: ptr %to, i32 2 => ptr %to, i32 0
; CHECK: within one iteration: %v = load

; The trip count is too small for them to meet.
; RERUN: ptr %to, i32 2 => ptr %to, i32 1000
; CHECK: none: %v = load

; Other arrays are independent only if they cannot alias.
; RERUN: ptr %to, i32 2 => ptr %q, i32 %i
; CHECK: none: %v = load
; RERUN: ptr %to, i32 2 => ptr %q, i32 %i
; EDIT: noalias =>
; CHECK: unknown: %v = load

target triple = "wasm32"

define void @f(ptr noalias %p, ptr noalias %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %near = getelementptr i32, ptr %to, i32 2
  %v = load i32, ptr %to
  store i32 %v, ptr %near
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

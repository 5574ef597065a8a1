; Each new induction variable costs a register and an addition in every iteration.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-reduce %s

target triple = "wasm32"

; CHECK-LABEL: @scaled_index(
; COUNT-1: phi ptr
define void @scaled_index(ptr noalias %p, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 0, ptr %to
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The address is one addition already.
; CHECK-LABEL: @byte_index(
; COUNT-0: phi ptr
define void @byte_index(ptr noalias %p, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %byte = getelementptr inbounds i8, ptr %p, i32 %i
  store i8 0, ptr %byte
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @conditional_access(
; COUNT-0: phi ptr
define void @conditional_access(ptr noalias %p, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  store i32 0, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @linear_product(
; CHECK: loop:
; CHECK-NOT: mul
define i32 @linear_product(i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = mul i32 %i, %k
  %t = xor i32 %s, %v
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}

; CHECK-LABEL: @square(
; CHECK: loop:
; CHECK: mul
define i32 @square(i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %v = mul i32 %i, %i
  %t = xor i32 %s, %v
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}

; CHECK-LABEL: @four_strides(
; COUNT-4: phi ptr
define void @four_strides(ptr noalias %p, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr [2 x i8], ptr %p, i32 %i
  store i8 1, ptr %a
  %b = getelementptr [3 x i8], ptr %p, i32 %i
  store i8 2, ptr %b
  %c = getelementptr [4 x i8], ptr %p, i32 %i
  store i8 3, ptr %c
  %d = getelementptr [5 x i8], ptr %p, i32 %i
  store i8 4, ptr %d
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @five_strides(
; COUNT-0: phi ptr
define void @five_strides(ptr noalias %p, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr [2 x i8], ptr %p, i32 %i
  store i8 1, ptr %a
  %b = getelementptr [3 x i8], ptr %p, i32 %i
  store i8 2, ptr %b
  %c = getelementptr [4 x i8], ptr %p, i32 %i
  store i8 3, ptr %c
  %d = getelementptr [5 x i8], ptr %p, i32 %i
  store i8 4, ptr %d
  %e = getelementptr [6 x i8], ptr %p, i32 %i
  store i8 5, ptr %e
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

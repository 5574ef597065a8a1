; Code leaves as many loops of a nest as it is invariant in.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=licm %s
; CHECK: %v = mul
; CHECK: {{^loop:}}
; RERUN: mul i32 %k, %n => mul i32 %k, %i
; CHECK: {{^loop:}}
; CHECK: %v = mul
; CHECK: inner:
; RERUN: mul i32 %k, %n => mul i32 %k, %j
; CHECK: inner:
; CHECK: %v = mul

define void @f(ptr noalias %p, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %loop ], [ %j.next, %inner ]
  %v = mul i32 %k, %n
  store volatile i32 %v, ptr %p
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 2
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

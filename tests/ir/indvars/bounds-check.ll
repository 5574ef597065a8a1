; A bounds check goes if the loop's own test always exits first.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,indvars,simplifycfg -pass-remarks=. %s
; COUNT-0: call void @llvm.trap
; CHECK: removed a test

; The trip count is at most 63, which is within a length of 63 but not of 62.
; RERUN: ult i32 %i, %n => ult i32 %i, 63
; COUNT-0: call void @llvm.trap
; RERUN: ult i32 %i, %n => ult i32 %i, 62
; COUNT-1: call void @llvm.trap

; Nothing relates the length to the trip count.
; RERUN: ult i32 %i, %n => ult i32 %i, %k
; COUNT-1: call void @llvm.trap

; The index is one ahead of the induction variable.
; RERUN: %in = icmp ult i32 %i, => %ahead = add i32 %i, 1  %in = icmp ult i32 %ahead,
; COUNT-1: call void @llvm.trap

define i32 @f(ptr %q, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %s = phi i32 [ 0, %entry ], [ %t, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %in = icmp ult i32 %i, %n
  br i1 %in, label %latch, label %panic
panic:
  call void @llvm.trap()
  unreachable
latch:
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

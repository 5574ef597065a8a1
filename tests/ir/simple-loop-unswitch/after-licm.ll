; A comparison inside the loop counts as invariant only once LICM has hoisted it.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,licm,simple-loop-unswitch -pass-remarks=. %s
; CHECK: moved a test out
; RUN: llathe opt -passes=loop-rotate,simple-loop-unswitch -pass-remarks=. %s
; CHECK-NOT: moved a test out

define void @f(ptr noalias %p, i32 noundef %k, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %to = getelementptr inbounds i32, ptr %p, i32 %i
  %c = icmp eq i32 %k, 3
  br i1 %c, label %exit, label %latch
latch:
  store i32 %i, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret void
}

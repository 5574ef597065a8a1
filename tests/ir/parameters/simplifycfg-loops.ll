; The empty blocks that lead to the head of a loop stay or go as asked.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: preheader:
; CHECK-NOT: latch:
; RUN: llathe opt -passes=simplifycfg<keep-loops> %s
; CHECK: preheader:
; CHECK: latch:
; RUN: llathe opt -passes=simplifycfg<no-keep-loops> %s
; CHECK-NOT: preheader:
define void @f(i1 %c) {
  br i1 %c, label %preheader, label %done
preheader:
  br label %loop
loop:
  %i = phi i32 [ 0, %preheader ], [ %k, %latch ]
  %k = call i32 @step(i32 %i)
  switch i32 %k, label %done [ i32 1, label %latch
                               i32 5, label %latch ]
latch:
  br label %loop
done:
  ret void
}

declare i32 @step(i32)

; The product is needed on only some iterations, and the call in the header may yet be inlined.
; RUN: llathe opt -passes=licm %s
; CHECK:  mul 
; CHECK: loop:
; RUN: llathe opt -passes=licm<no-allowspeculation> %s
; CHECK: sometimes:
; CHECK-NEXT: mul
; RUN: llathe opt -passes=loop-rotate %s
; CHECK: call i1 @more
; CHECK: call i1 @more
; RUN: llathe opt -passes=loop-rotate<prepare-for-lto> %s
; CHECK: call i1 @more
; CHECK-NOT: call i1 @more
define void @f(i32 %a, i32 %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = call i1 @more(i32 %i)
  br i1 %more, label %body, label %exit
body:
  br i1 %c, label %sometimes, label %latch
sometimes:
  %product = mul i32 %a, %b
  call void @use(i32 %product)
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

define i1 @more(i32 %i) {
  %more = icmp ult i32 %i, 3
  ret i1 %more
}

declare void @use(i32)

; Each side of `a && b` branches directly.
; RUN: llathe opt -passes=flag-elimination %s
; CHECK: br i1 %a, label %right, label %no
; CHECK: br i1 %b, label %yes, label %no
; COUNT-0: test
; COUNT-1: [ 1, %entry ]
; COUNT-1: [ 2, %right ]

define i32 @f(i1 %a, i1 %b) {
entry:
  br i1 %a, label %right, label %test
right:
  br label %test
test:
  %both = phi i1 [ false, %entry ], [ %b, %right ]
  %which = phi i32 [ 1, %entry ], [ 2, %right ]
  br i1 %both, label %yes, label %no
yes:
  br label %no
no:
  %result = phi i32 [ %which, %test ], [ 3, %yes ]
  ret i32 %result
}

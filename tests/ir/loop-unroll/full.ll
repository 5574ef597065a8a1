; A loop with a small constant trip count is replaced by copies of its body.
; VALIDATE: --min-checked=100
; RUN: llathe opt -passes=loop-rotate,loop-unroll<no-partial;no-runtime> -pass-remarks=. %s
; EDIT: %i, %n => %i, 5
; COUNT-5: load
; COUNT-0: br i1
; COUNT-0: phi i32 [ 0
; CHECK: by 5 copies
; RERUN: %i, 5 => %i, 1
; COUNT-1: load
; COUNT-0: phi i32 [ 0

; The copies would be too large, or their number is unknown.
; RERUN: %i, 5 => %i, 60
; COUNT-1: load
; COUNT-1: br i1
; RERUN: %i, 5 => %i, %n
; COUNT-1: load

; The body may not be copied.
; RERUN: %t = => call void @once()  %t =
; COUNT-1: load

; The trip count is over the limit that is given.
; RUN: llathe opt -passes=loop-rotate,loop-unroll<no-partial;full-unroll-max=4> %s
; EDIT: %i, %n => %i, 5
; COUNT-1: load
; RERUN: %i, 5 => %i, 4
; COUNT-4: load

declare void @once() noduplicate

define i32 @f(ptr %q, i6 noundef %count) {
entry:
  %n = zext i6 %count to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %s = phi i32 [ 0, %entry ], [ %t, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %from = getelementptr inbounds i32, ptr %q, i32 %i
  %v = load i32, ptr %from
  %t = add i32 %s, %v
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

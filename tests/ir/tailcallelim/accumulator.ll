; Recursion under a multiplication becomes a loop with an accumulator. That reorders the product, so `nsw` goes.
; RUN: llathe opt -passes=tailcallelim %s
; COUNT-0: call i32
; COUNT-2: phi
; COUNT-0: nsw

; The callee may use the caller's frame.
; RERUN: ; escape => call void @keep(ptr %slot)
; CHECK: = call i32 @factorial

; Subtraction is not associative, so the call is only marked.
; RERUN: mul => sub
; CHECK: tail call i32 @factorial

declare void @keep(ptr)

define i32 @factorial(i32 %n) {
  %slot = alloca i32
  ; escape
  %last = icmp eq i32 %n, 0
  br i1 %last, label %one, label %again
one:
  ret i32 1
again:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %r = mul nsw i32 %n, %rest
  ret i32 %r
}

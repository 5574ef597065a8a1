; `musttail` and `tailcc` bring the feature, unless the user has switched it off.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [e.even(3000000), e.down(3000001)]
; OUT: 1,7
; RUN: llathe run %s --invoke even -- 3000001
; OUT: 0
; RUN: llathe compile -mattr=-tail-call %s -o out.wasm
; RUN: wat out.wasm
; CHECK-NOT: return_call
define i32 @even(i32 %n) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %yes, label %more
yes:
  ret i32 1
more:
  %less = sub i32 %n, 1
  %answer = musttail call i32 @odd(i32 %less)
  ret i32 %answer
}

define i32 @odd(i32 %n) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %no, label %more
no:
  ret i32 0
more:
  %less = sub i32 %n, 1
  %answer = musttail call i32 @even(i32 %less)
  ret i32 %answer
}

define tailcc i32 @down(i32 %n) noinline {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
end:
  ret i32 7
more:
  %answer = tail call tailcc i32 @step(i32 %n, i64 1)
  ret i32 %answer
}

define tailcc i32 @step(i32 %n, i64 %by) noinline {
  %narrow = trunc i64 %by to i32
  %less = sub i32 %n, %narrow
  %answer = tail call tailcc i32 @down(i32 %less)
  ret i32 %answer
}

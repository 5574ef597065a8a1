; A `catchswitch` block has no room for a store, so nothing is promoted in a loop that exits to one.
; RUN: llathe opt -passes=licm %s
; CHECK: loop:
; CHECK: store i32 %next, ptr %slot
; CHECK: invoke

; Without that exit the store moves.
; RERUN: invoke void @may_throw() to label %latch unwind label %dispatch => br label %latch
; CHECK: exit:
; CHECK-NEXT: store i32 %next, ptr %slot

declare void @may_throw()
declare i32 @__gxx_wasm_personality_v0(...)

define i32 @f() personality ptr @__gxx_wasm_personality_v0 {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  %i = load i32, ptr %slot
  %next = add i32 %i, 1
  store i32 %next, ptr %slot
  invoke void @may_throw() to label %latch unwind label %dispatch
latch:
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %exit
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %caught
caught:
  %seen = load i32, ptr %slot
  ret i32 %seen
exit:
  ret i32 0
}

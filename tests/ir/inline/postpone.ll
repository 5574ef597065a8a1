; With `postpone`, a function that its only caller is about to absorb is simplified there and not before.
; RUN: llathe opt -passes=cgscc(inline<postpone>,function(dce)) %s
; CHECK-LABEL: @g(
; CHECK: %dead
; CHECK-LABEL: @f(
; COUNT-0: call
; COUNT-0: mul

; It will not be absorbed.
; RERUN: @g(i32 %x) { => @g(i32 %x) noinline {
; COUNT-0: %dead

; Nothing is postponed by default.
; RUN: llathe opt -passes=cgscc(inline,function(dce)) %s
; COUNT-0: %dead

define internal i32 @g(i32 %x) {
  %dead = mul i32 %x, %x
  ret i32 %x
}

define i32 @f(i32 %x) {
  %r = call i32 @g(i32 %x)
  ret i32 %r
}

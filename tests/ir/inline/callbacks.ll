; A call that becomes direct is inlined too, wherever its callee stands in the call graph.
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: @by_argument(
; COUNT-0: call
; CHECK-LABEL: @by_table(
; COUNT-0: call
; CHECK-LABEL: @apply(
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [e.by_argument(4), e.by_table(5)].join()
; OUT: 13,16

; A table that may change gives no callee.
; RUN: llathe opt -passes=inline %s
; EDIT: @table = constant => @table = global
; CHECK-LABEL: @by_table(
; COUNT-1: call
; CHECK-LABEL: @apply(

@table = constant [1 x ptr] [ptr @callback]

define i32 @by_argument(i32 %x) {
  %r = call i32 @apply(ptr @callback, i32 %x)
  ret i32 %r
}

define i32 @by_table(i32 %x) {
  %r = call i32 @dispatch(ptr @table, i32 %x)
  ret i32 %r
}

define internal i32 @apply(ptr %f, i32 %x) {
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

define internal i32 @dispatch(ptr %table, i32 %x) {
  %f = load ptr, ptr %table
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

; Its own callees put it above the functions that name it, as far as calls alone tell.
define internal i32 @callback(i32 %x) {
  %r = call i32 @next(i32 %x)
  ret i32 %r
}

define internal i32 @next(i32 %x) {
  %t = call i32 @triple(i32 %x)
  %r = add i32 %t, 1
  ret i32 %r
}

define internal i32 @triple(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}

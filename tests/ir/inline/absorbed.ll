; The body of a function is freed once its only caller has absorbed it.
; RUN: llathe compile -passes='cgscc(inline<postpone>),globaldce' %s -o out.wasm
; RUN: call out.wasm e.outer(4)
; OUT: 15

; It stays if the call does.
; RUN: llathe compile -passes='cgscc(inline<postpone>),globaldce' %s -o out.wasm
; EDIT: @inner(i32 %y) => @inner(i32 %y) noinline
; RUN: call out.wasm e.outer(4)
; OUT: 15

; And if nothing deletes the function.
; RUN: llathe opt -passes='cgscc(inline<postpone>)' %s
; CHECK-LABEL: define internal i32 @inner
; CHECK-NEXT: mul i32 %x, 3

define internal i32 @inner(i32 %x) {
  %product = mul i32 %x, 3
  ret i32 %product
}

define internal i32 @middle(i32 %x) {
  %y = add i32 %x, 1
  %result = call i32 @inner(i32 %y)
  ret i32 %result
}

define i32 @outer(i32 %x) {
  %result = call i32 @middle(i32 %x)
  ret i32 %result
}

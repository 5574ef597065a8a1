; A constant that every call passes goes down a chain of calls, recursive ones too.
; RUN: llathe opt -passes=specialize %s
; CHECK-LABEL: define internal i32 @inner(
; CHECK: mul i32 %x, 7
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.f(2)
; OUT: 35

; Calls that differ.
; RUN: llathe opt -passes=specialize %s
; EDIT: @outer(i32 3, i32 7) => @outer(i32 3, i32 8)
; CHECK: mul i32 %x, %by

; Others may call it: through its address, from outside, or from code that is yet to be generated.
; RUN: llathe opt -passes=specialize %s
; EDIT: ; more => store volatile ptr @inner, ptr @slot
; CHECK: mul i32 %x, %by
; RUN: llathe opt -passes=specialize %s
; EDIT: %by) noinline { => %by) noinline "wasm-export-name"="inner" {
; CHECK: mul i32 %x, %by
; RUN: llathe opt -passes=specialize %s
; EDIT: @inner => @ldexpf
; CHECK: mul i32 %x, %by

@slot = global ptr null

define i32 @f(i32 %x) {
  ; more
  %a = call i32 @outer(i32 %x, i32 7)
  %b = call i32 @outer(i32 3, i32 7)
  %r = add i32 %a, %b
  ret i32 %r
}

define internal i32 @outer(i32 %x, i32 %by) {
  %is.large = icmp ugt i32 %x, 100
  br i1 %is.large, label %again, label %done
again:
  %half = lshr i32 %x, 1
  %less = call i32 @outer(i32 %half, i32 %by)
  ret i32 %less
done:
  %r = call i32 @inner(i32 %x, i32 %by)
  ret i32 %r
}

define internal i32 @inner(i32 %x, i32 %by) noinline {
  %r = mul i32 %x, %by
  ret i32 %r
}

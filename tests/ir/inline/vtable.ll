; A virtual call on an object that has just been made is inlined once its vtable has been forwarded.
; RUN: llathe opt -O2 %s
; CHECK-LABEL: define i32 @f(
; COUNT-0: call
; CHECK-LABEL: @area(
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.f(64, 6)
; OUT: 36

; `only-callbacks` leaves the calls that were direct all along.
; RUN: llathe opt -passes=inline<only-callbacks> %s
; COUNT-1: call void @make

@vtable = internal constant [1 x ptr] [ptr @area]

define i32 @f(ptr %shape, i32 %side) {
  call void @make(ptr %shape, i32 %side)
  %table = load ptr, ptr %shape
  %method = load ptr, ptr %table
  %r = call i32 %method(ptr %shape)
  ret i32 %r
}

define internal i32 @area(ptr %shape) {
  %field = getelementptr {ptr, i32}, ptr %shape, i32 0, i32 1
  %side = load i32, ptr %field
  %r = mul i32 %side, %side
  ret i32 %r
}

define internal void @make(ptr %shape, i32 %side) {
  store ptr @vtable, ptr %shape
  %field = getelementptr {ptr, i32}, ptr %shape, i32 0, i32 1
  store i32 %side, ptr %field
  ret void
}

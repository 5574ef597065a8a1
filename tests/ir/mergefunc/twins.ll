; A function that equals another goes.
; RUN: llathe opt -passes=mergefunc %s
; COUNT-0: @b

; If its address is taken, it stays as a thunk.
; RERUN: define i32 @f => @p = global ptr @b  define i32 @f
; CHECK: ptr @b
; COUNT-1: mul
; CHECK: call i32 @a(i32 %x)

; The linker may replace it.
; RERUN: internal => weak
; COUNT-2: mul
; CHECK: call i32 @b

; A flag differs.
; RERUN: %v = mul => %v = mul nsw
; COUNT-2: mul

define i32 @a(i32 %x) {
  %y = mul i32 %x, 3
  %z = add i32 %y, %x
  ret i32 %z
}

define internal i32 @b(i32 %x) {
  %v = mul i32 %x, 3
  %w = add i32 %v, %x
  ret i32 %w
}

define i32 @f() {
  %r = call i32 @b(i32 1)
  ret i32 %r
}

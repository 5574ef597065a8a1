; Any data layout is followed: here the high byte comes first, and a pointer has two bytes.
; RUN: llathe run --interpret %s --invoke f
; OUT: 1
; CHECK-NOT: {{error|warning}}
target datalayout = "E-p:16:16"

define i8 @f() {
  %slot = alloca i32
  store i32 258, ptr %slot
  %p = getelementptr ptr, ptr %slot, i8 1
  %x = load i8, ptr %p
  ret i8 %x
}

; A call has to suit its callee, and to end as both say.
declare i32 @puts(ptr)
@data = global i8 0

define i8 @one() {
  ret i8 1
}

define i16 @wide() {
  ret i16 1
}

; RUN: llathe run --interpret %s --invoke not_a_function -- false
; OUT: 1
; RUN: llathe run --interpret %s --invoke not_a_function -- true
; EXIT: 134
; CHECK: undefined behaviour: a call through a pointer that names no function
; CHECK-NEXT: --> calls.ll:
define i8 @not_a_function(i1 %c) {
  %callee = select i1 %c, ptr @data, ptr @one
  %x = call i8 %callee()
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke wrong_type -- false
; OUT: 1
; RUN: llathe run --interpret %s --invoke wrong_type -- true
; EXIT: 134
; CHECK: undefined behaviour: `wide` is called with the wrong type
; CHECK-NEXT: --> calls.ll:
define i8 @wrong_type(i1 %c) {
  %callee = select i1 %c, ptr @wide, ptr @one
  %x = call i8 %callee()
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke library -- false
; OUT: !
; RUN: llathe run --interpret %s --invoke library -- true
; EXIT: 134
; CHECK: undefined behaviour: `puts` is called with other types than the C library gives it
; CHECK-NEXT: --> calls.ll:
define void @library(i1 %c) {
  br i1 %c, label %wrong, label %right
wrong:
  call i32 @puts(double 1.0)
  ret void
right:
  %text = alloca i16
  store i16 33, ptr %text
  call i32 @puts(ptr %text)
  ret void
}

declare void @exit(i32)
define void @leave(i1 %c) noreturn {
  br i1 %c, label %back, label %out
back:
  ret void
out:
  call void @exit(i32 0)
  unreachable
}

; RUN: llathe run --interpret %s --invoke noreturn -- false
; RUN: llathe run --interpret %s --invoke noreturn -- true
; EXIT: 134
; CHECK: undefined behaviour: a `noreturn` function returns
; CHECK-NEXT: --> calls.ll:
define void @noreturn(i1 %c) {
  call void @leave(i1 %c)
  ret void
}

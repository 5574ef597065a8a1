; A conversion that the library does not have is named.
; RUN: llathe run %s --invoke print -- %#5b
; EXIT: 1
; CHECK: the C library does not have the conversion `%#5b` of `printf`
; CHECK: llathe compile -c
; RUN: llathe run --interpret %s --invoke print -- %#5b
; EXIT: 1
; CHECK: the C library does not have the conversion `%#5b` of `printf`
; CHECK: llathe compile -c
; RUN: llathe run %s --invoke scan -- %md
; EXIT: 1
; CHECK: the conversion `%m` of `scanf`
; RUN: llathe run --interpret %s --invoke scan -- %md
; EXIT: 1
; CHECK: the conversion `%m` of `scanf`
define void @print(ptr %format) {
  call i32 (ptr, ...) @printf(ptr %format, i32 5)
  ret void
}

define void @scan(ptr %format) {
  %place = alloca ptr
  call i32 (ptr, ptr, ...) @sscanf(ptr %format, ptr %format, ptr %place)
  ret void
}

declare i32 @printf(ptr, ...)
declare i32 @sscanf(ptr, ptr, ...)

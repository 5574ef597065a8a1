; What goes through WASI and through the C library comes out in order.
; RUN: llathe run %s
; OUT: <hi
; OUT: >
; CHECK-NOT: {{error|warning}}
@text = constant [3 x i8] c"hi\0A"
@pieces = global { ptr, i32 } { ptr @text, i32 3 }
@written = global i32 0
declare i32 @putchar(i32)

define void @_start() {
  call i32 @putchar(i32 60)
  call i32 @fd_write(i32 1, ptr @pieces, i32 1, ptr @written)
  call i32 @putchar(i32 62)
  ret void
}

; Errors have their numbers: 8 is `EBADF`.
; RUN: llathe run -O0 --dir . %s --invoke write_to -- 2
; OUT: 0
; RUN: llathe run -O0 --dir . %s --invoke write_to -- 0
; OUT: 8
; RUN: llathe run -O0 --dir . %s --invoke write_to -- 99
; OUT: 8
define i32 @write_to(i32 %descriptor) {
  %error = call i32 @fd_write(i32 %descriptor, ptr @pieces, i32 0, ptr @written)
  ret i32 %error
}

; A buffer outside memory ends the program.
; RUN: llathe run -O0 --dir . %s --invoke wild
; EXIT: 134
; CHECK: an address outside memory
define i32 @wild() {
  %error = call i32 @fd_write(i32 1, ptr @pieces, i32 -1, ptr @written)
  ret i32 %error
}

declare i32 @fd_write(i32, ptr, i32, ptr) #0
attributes #0 = { "wasm-import-module"="wasi_snapshot_preview1" }

; Every byte is an exit code, whichever way the program ends.
; RUN: llathe run %s --invoke through_wasi -- 200
; EXIT: 200
; RUN: llathe run %s --invoke through_c -- 255
; EXIT: 255
; RUN: llathe run --interpret %s --invoke through_c -- 255
; EXIT: 255
; RUN: llathe run %s
; EXIT: 126
; RUN: llathe run --interpret %s
; EXIT: 126
define void @through_wasi(i32 %code) {
  call void @proc_exit(i32 %code)
  unreachable
}

define void @through_c(i32 %code) {
  call void @exit(i32 %code)
  unreachable
}

define i32 @main() {
  ret i32 126
}

declare void @proc_exit(i32) "wasm-import-module"="wasi_snapshot_preview1"
declare void @exit(i32)

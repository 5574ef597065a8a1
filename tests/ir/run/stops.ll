; A function that nothing defines is named when it is called.
; RUN: llathe run %s --invoke missing
; EXIT: 1
; CHECK: `absent` is neither defined nor in the C library
; RUN: llathe run --interpret %s --invoke missing
; EXIT: 1
; CHECK: `absent` is neither defined nor in the C library
define void @missing() {
  call void @absent()
  ret void
}

declare void @absent()

; RUN: llathe run %s --invoke trap
; EXIT: 134
; CHECK: trapped
; RUN: llathe run --interpret %s --invoke trap
; EXIT: 134
; CHECK: trapped
define void @trap() {
  call void @llvm.trap()
  ret void
}

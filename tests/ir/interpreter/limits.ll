; A program that goes past a limit is stopped, which is not its fault.
; RUN: llathe run --interpret %s --max-steps 100
; EXIT: 1
; CHECK: limit on steps
; RUN: llathe run --interpret %s --max-memory 64K
; EXIT: 1
; CHECK: limit on memory
define void @main() {
  br label %again
again:
  %slot = alloca [1000 x i8]
  br label %again
}

; RUN: llathe run --interpret %s --invoke deep
; EXIT: 1
; CHECK: limit on nested calls
; CHECK: and {{\d+}} more
define void @deep() {
  call void @deep()
  ret void
}

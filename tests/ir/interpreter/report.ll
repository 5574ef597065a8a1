; Undefined behaviour is reported on standard error, with its line and the call stack.
; RUN: llathe run --interpret %s
; EXIT: 134
; CHECK: {{\A}}error: undefined behaviour: division
; CHECK-NEXT: --> report.ll:9:
; CHECK: in @work: %q = sdiv i32 -2147483648, -1
; CHECK-NEXT: in @main: call void @work()
define void @work() {
  %q = sdiv i32 -2147483648, -1
  ret void
}

define void @main() {
  call void @work()
  ret void
}

; Places that a program must not get to.

; RUN: llathe run --interpret %s --invoke unreachable -- true
; OUT: 1
; RUN: llathe run --interpret %s --invoke unreachable -- false
; EXIT: 134
; CHECK: undefined behaviour: `unreachable` was reached
; CHECK-NEXT: --> control-flow.ll:
define i8 @unreachable(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  unreachable
}

; RUN: llathe run --interpret %s --invoke assume -- true
; OUT: 1
; RUN: llathe run --interpret %s --invoke assume -- false
; EXIT: 134
; CHECK: undefined behaviour: an assumption does not hold
; CHECK-NEXT: --> control-flow.ll:
define i8 @assume(i1 %c) {
  call void @llvm.assume(i1 %c)
  ret i8 1
}

; RUN: llathe run --interpret %s --invoke jump -- true
; OUT: 1
; RUN: llathe run --interpret %s --invoke jump -- false
; EXIT: 134
; CHECK: undefined behaviour: a jump to an address that is not a listed block
; CHECK-NEXT: --> control-flow.ll:
define i8 @jump(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@jump, %listed), ptr blockaddress(@jump, %other)
  indirectbr ptr %to, [label %listed]
listed:
  br label %other
other:
  ret i8 1
}

; An access group is a distinct node with no operands, which the reader of bitcode fills in after the list that has it.
; RUN: llvm-as %s -o in.bc
; RUN: llathe opt in.bc
; CHECK: !0 = !{!1}
; CHECK-NEXT: !1 = distinct !{}

!groups = !{!0}

!0 = !{!1}
!1 = distinct !{}

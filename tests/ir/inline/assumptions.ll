; A callee is inlined only if it need not take on its caller's assumptions.
; RUN: llathe opt -passes=inline %s

define void @plain() {
  ret void
}

define void @wide() "min-legal-vector-width"="512" {
  ret void
}

define void @uses_null() null_pointer_is_valid {
  ret void
}

; CHECK-LABEL: @same(
; COUNT-0: call
define void @same() {
  call void @plain()
  ret void
}

; CHECK-LABEL: @no_nans(
; CHECK: call
define void @no_nans() "no-nans-fp-math"="true" {
  call void @plain()
  ret void
}

; CHECK-LABEL: @narrow(
; CHECK: call
define void @narrow() "min-legal-vector-width"="0" {
  call void @wide()
  ret void
}

; CHECK-LABEL: @null_is_invalid(
; CHECK: call
define void @null_is_invalid() {
  call void @uses_null()
  ret void
}

; A load through a select or a phi becomes a choice between loads.
; RUN: llathe opt -passes=sroa %s

; CHECK-LABEL: @select_and_phi(
; COUNT-0: alloca
; CHECK: select i1 %c, i32 %x, i32 %y
; COUNT-1: load
define i32 @select_and_phi(i1 %c, i32 %x, i32 %y, ptr %other) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %first = load i32, ptr %p
  br i1 %c, label %side, label %end
side:
  br label %end
end:
  %q = phi ptr [%a, %entry], [%other, %side]
  %second = load i32, ptr %q
  %r = add i32 %first, %second
  ret i32 %r
}

; %other may not be dereferenceable when it is not chosen.
; CHECK-LABEL: @unknown_pointer(
; CHECK: load i32, ptr %p
define i32 @unknown_pointer(i1 %c, ptr %other) {
  %a = alloca i32
  store i32 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %r = load i32, ptr %p
  ret i32 %r
}

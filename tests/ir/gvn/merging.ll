; Instructions that are merged keep only the promises that both made.
; RUN: llathe opt -passes=gvn %s

; CHECK-LABEL: @flags(
; COUNT-1: add
; COUNT-0: nsw
define i32 @flags(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @metadata(
; COUNT-1: load
; COUNT-0: !range
define i32 @metadata(ptr %p) {
  %a = load i32, ptr %p, !range !{i32 0, i32 2}
  %b = load i32, ptr %p
  %r = mul i32 %a, %b
  ret i32 %r
}

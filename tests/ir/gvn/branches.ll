; What GVN learns from branches, and how it joins their sides.
; RUN: llathe opt -passes=gvn %s

; CHECK-LABEL: @equal_number(
; CHECK: ret i32 3
; CHECK: ret i32 %x
define i32 @equal_number(i32 %x) {
  %is = icmp eq i32 %x, 3
  br i1 %is, label %yes, label %no
yes:
  ret i32 %x
no:
  ret i32 %x
}

@g = global i32 0

; Equal pointers may differ in provenance.
; CHECK-LABEL: @equal_pointer(
; CHECK: store i32 1, ptr %p
define i32 @equal_pointer(ptr %p) {
  %is = icmp eq ptr %p, @g
  br i1 %is, label %yes, label %no
yes:
  store i32 1, ptr %p
  ret i32 0
no:
  ret i32 1
}

; CHECK-LABEL: @stored_on_both_sides(
; COUNT-0: load
; COUNT-1: [ %x, %a ]
; COUNT-1: [ %y, %b ]
define i32 @stored_on_both_sides(ptr %p, i32 %x, i32 %y, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 %x, ptr %p
  br label %end
b:
  store i32 %y, ptr %p
  br label %end
end:
  %r = load i32, ptr %p
  ret i32 %r
}

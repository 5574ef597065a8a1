; A `noalias` parameter holds within one inlined call, and not from one call to another.
; RUN: llathe opt -passes=inline,function(gvn) %s

define i32 @set(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @get(ptr noalias %p, ptr %q) {
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

; CHECK-LABEL: @within(
; CHECK: ret i32 1
define i32 @within(ptr %p, ptr %q) {
  %x = call i32 @set(ptr %p, ptr %q)
  ret i32 %x
}

; CHECK-LABEL: @across(
; COUNT-2: load i32, ptr %a
define i32 @across(ptr %a, ptr %b, ptr %c) {
  %x = call i32 @get(ptr %a, ptr %b)
  %y = call i32 @get(ptr %b, ptr %c)
  %z = call i32 @get(ptr %a, ptr %b)
  %sum = sub i32 %x, %z
  ret i32 %sum
}

; Only what is marked is inlined, and not if the linker may replace it.
; RUN: llathe opt -passes=always-inline %s
; COUNT-0: @marked
; CHECK: lifetime
; CHECK: call i32 @replaceable
; CHECK: call i32 @plain
; RUN: llathe opt -passes=always-inline<no-insert-lifetime> %s
; COUNT-0: lifetime

define internal i32 @marked(i32 %x) alwaysinline {
  %slot = alloca i32
  store i32 %x, ptr %slot
  ret i32 %x
}

define weak i32 @replaceable(i32 %x) alwaysinline {
  ret i32 %x
}

define internal i32 @plain(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %a = call i32 @marked(i32 %x)
  %b = call i32 @replaceable(i32 %a)
  %c = call i32 @plain(i32 %b)
  ret i32 %c
}

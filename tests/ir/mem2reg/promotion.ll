; Which allocas become SSA values. `sroa` promotes the same.
; RUN: llathe opt -passes=mem2reg %s
; CHECK-LABEL: @live_at_the_join(
; COUNT-0: alloca
; COUNT-1: phi
; COUNT-1: [ 1, %a ]
; COUNT-1: [ 2, %b ]
; CHECK-LABEL: @volatile_or_escaping(
; COUNT-2: alloca
; CHECK: ret i32 %r
; CHECK-LABEL: @address_in_a_variable(
; COUNT-0: alloca
; CHECK: ret i32 7
; RUN: llathe opt -passes=sroa %s
; CHECK-LABEL: @live_at_the_join(
; COUNT-0: alloca
; COUNT-1: phi
; COUNT-1: [ 1, %a ]
; COUNT-1: [ 2, %b ]
; CHECK-LABEL: @volatile_or_escaping(
; COUNT-2: alloca
; CHECK: ret i32 %r
; CHECK-LABEL: @address_in_a_variable(
; COUNT-0: alloca
; CHECK: ret i32 7

define i32 @live_at_the_join(i1 %c) {
  %x = alloca i32
  %unread = alloca i32
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %x
  store i32 1, ptr %unread
  br label %end
b:
  store i32 2, ptr %x
  br label %end
end:
  %r = load i32, ptr %x
  ret i32 %r
}

declare void @escape(ptr)

define i32 @volatile_or_escaping() {
  %device = alloca i32
  %shared = alloca i32
  store volatile i32 1, ptr %device
  store i32 2, ptr %shared
  call void @escape(ptr %shared)
  %r = load i32, ptr %shared
  ret i32 %r
}

define i32 @address_in_a_variable() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 7, ptr %q
  %r = load i32, ptr %x
  ret i32 %r
}

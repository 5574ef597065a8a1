; Accesses to neighbouring bytes become one.
; RUN: llathe opt -passes=aggressive-instcombine %s
; CHECK: load i16, ptr %p
; CHECK: store i16

; The access between them may alias.
; RERUN: noalias =>
; COUNT-0: i16

; The shift is not by a byte.
; RERUN: , 8 => , 9
; COUNT-0: i16

target datalayout = "e-p:32:32-n32:64"

define i32 @load(ptr %p, ptr noalias %q) {
  %low = load i8, ptr %p
  store i8 0, ptr %q
  %next = getelementptr i8, ptr %p, i32 1
  %high = load i8, ptr %next
  %a = zext i8 %low to i32
  %b = zext i8 %high to i32
  %up = shl i32 %b, 8
  %r = or i32 %up, %a
  ret i32 %r
}

define void @store(ptr %p, ptr noalias %q, i32 %x) {
  %low = trunc i32 %x to i8
  store i8 %low, ptr %p
  %seen = load i8, ptr %q
  %down = lshr i32 %x, 8
  %high = trunc i32 %down to i8
  %next = getelementptr i8, ptr %p, i32 1
  store i8 %high, ptr %next
  ret void
}

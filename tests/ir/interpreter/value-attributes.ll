; A value that breaks an attribute or metadata is poison, and with `noundef` that is undefined.

define void @takes_pointer(ptr noundef nonnull %p) {
  ret void
}

define void @takes_small(i8 noundef range(i8 0, 4) %x) {
  ret void
}

define void @takes_eight(ptr dereferenceable(8) %p) {
  ret void
}

; RUN: llathe run --interpret %s --invoke nonnull -- text
; OUT: 0
; RUN: llathe run --interpret %s --invoke nonnull -- null
; EXIT: 134
; CHECK: undefined behaviour: an argument that must be defined is poison
; CHECK-NEXT: --> value-attributes.ll:
define i8 @nonnull(ptr %p) {
  call void @takes_pointer(ptr %p)
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke range -- 3
; OUT: 0
; RUN: llathe run --interpret %s --invoke range -- 4
; EXIT: 134
; CHECK: undefined behaviour: an argument that must be defined is poison
; CHECK-NEXT: --> value-attributes.ll:
define i8 @range(i8 %x) {
  call void @takes_small(i8 %x)
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke range_alone -- 3
; OUT: 3
; RUN: llathe run --interpret %s --invoke range_alone -- 4
; OUT: poison
define range(i8 0, 4) i8 @range_alone(i8 %x) {
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke class -- 1.5
; OUT: 1.5
; RUN: llathe run --interpret %s --invoke class -- inf
; OUT: poison
define nofpclass(inf) float @class(float %x) {
  ret float %x
}

; RUN: llathe run --interpret %s --invoke dereferenceable -- 8
; OUT: 0
; RUN: llathe run --interpret %s --invoke dereferenceable -- 7
; EXIT: 134
; CHECK: undefined behaviour: an argument is not dereferenceable for 8 bytes
; CHECK-NEXT: --> value-attributes.ll:
define i8 @dereferenceable(i32 %size) {
  %slot = alloca i8, i32 %size
  call void @takes_eight(ptr %slot)
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke result -- true
; OUT: 1
; RUN: llathe run --interpret %s --invoke result -- false
; EXIT: 134
; CHECK: undefined behaviour: a result that must be defined is uninitialized
; CHECK-NEXT: --> value-attributes.ll:
define noundef i8 @result(i1 %c) {
  %x = select i1 %c, i8 1, i8 undef
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke loaded -- 9
; OUT: 57
; RUN: llathe run --interpret %s --invoke loaded -- A
; EXIT: 134
; CHECK: undefined behaviour: a loaded value that must be defined is poison
; CHECK-NEXT: --> value-attributes.ll:
define i8 @loaded(ptr %p) {
  %x = load i8, ptr %p, !range !{i8 48, i8 58}, !noundef !{}
  ret i8 %x
}

; A function is held to what its attributes say of memory.
@a = global i8 1
@b = global i8 2
@kept = global ptr null

define i8 @write_and_read(ptr noalias %to, ptr %from) {
  store i8 0, ptr %to
  %x = load i8, ptr %from
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke noalias -- false
; OUT: 2
; RUN: llathe run --interpret %s --invoke noalias -- true
; EXIT: 134
; CHECK: undefined behaviour: memory that is written is reached both through a `noalias` parameter and otherwise
; CHECK-NEXT: --> memory-attributes.ll:
define i8 @noalias(i1 %c) {
  %from = select i1 %c, ptr @a, ptr @b
  %x = call i8 @write_and_read(ptr @a, ptr %from)
  ret i8 %x
}

; RUN: llathe run --interpret %s --invoke readonly -- text false
; OUT: 0
; RUN: llathe run --interpret %s --invoke readonly -- text true
; EXIT: 134
; CHECK: undefined behaviour: an access through a parameter that is `readonly`
; CHECK-NEXT: --> memory-attributes.ll:
define i8 @readonly(ptr readonly %p, i1 %c) {
  %to = select i1 %c, ptr %p, ptr @a
  store i8 0, ptr %to
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke argmem -- A false
; OUT: 65
; RUN: llathe run --interpret %s --invoke argmem -- A true
; EXIT: 134
; CHECK: undefined behaviour: an access that the function's `memory` attribute rules out
; CHECK-NEXT: --> memory-attributes.ll:
define i8 @argmem(ptr %p, i1 %c) memory(argmem: read) {
  %from = select i1 %c, ptr @a, ptr %p
  %x = load i8, ptr %from
  ret i8 %x
}

define void @keep(ptr captures(none) %p) {
  store ptr %p, ptr @kept
  ret void
}

; RUN: llathe run --interpret %s --invoke captures -- false
; OUT: 1
; RUN: llathe run --interpret %s --invoke captures -- true
; EXIT: 134
; CHECK: undefined behaviour: an access through a pointer that was kept against its `captures` attribute
; CHECK-NEXT: --> memory-attributes.ll:
define i8 @captures(i1 %c) {
  call void @keep(ptr @a)
  %kept = load ptr, ptr @kept
  %p = select i1 %c, ptr %kept, ptr @a
  %x = load i8, ptr %p
  ret i8 %x
}

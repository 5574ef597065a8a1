; Memory starts as `undef`, which is followed bit by bit.

; One bit of a word is set, as for a bit-field. Only that one may be tested.
; RUN: llathe run --interpret %s --invoke bit_field -- 1
; OUT: 1
; RUN: llathe run --interpret %s --invoke bit_field -- 2
; EXIT: 134
; CHECK: undefined behaviour: a branch on an uninitialized value
; CHECK-NEXT: --> undef.ll:
define i8 @bit_field(i32 %mask) {
  %slot = alloca i32
  %old = load i32, ptr %slot
  %new = or i32 %old, 1
  %bit = and i32 %new, %mask
  %c = icmp ne i32 %bit, 0
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; A copy carries it along.
; RUN: llathe run --interpret %s --invoke copied -- 0
; OUT: 5
; RUN: llathe run --interpret %s --invoke copied -- 1
; OUT: undef
define i8 @copied(i32 %index) {
  %from = alloca [2 x i8]
  %to = alloca [2 x i8]
  store i8 5, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %from, i32 2, i1 false)
  %p = getelementptr i8, ptr %to, i32 %index
  %y = load i8, ptr %p
  ret i8 %y
}

; RUN: llathe run --interpret %s --invoke pointer -- 0
; OUT: 0
; RUN: llathe run --interpret %s --invoke pointer -- 1
; EXIT: 134
; CHECK: undefined behaviour: a 1-byte write through an uninitialized pointer
; CHECK-NEXT: --> undef.ll:
define i8 @pointer(i32 %index) {
  %table = alloca [2 x ptr]
  store ptr %table, ptr %table
  %entry = getelementptr ptr, ptr %table, i32 %index
  %p = load ptr, ptr %entry
  store i8 1, ptr %p
  ret i8 0
}

; An access has to lie within the object that its pointer came from, and be aligned as it says.
@fixed = constant i32 1
@free = global i32 1

; RUN: llathe run --interpret %s --invoke bounds -- 3
; OUT: 0
; RUN: llathe run --interpret %s --invoke bounds -- 4
; EXIT: 134
; CHECK: undefined behaviour: a 1-byte write at offset 4 of a stack slot, which has 4 bytes
; CHECK-NEXT: --> accesses.ll:
; RUN: llathe run --interpret %s --invoke bounds -- -1
; EXIT: 134
; CHECK: undefined behaviour: a 1-byte write at offset -1 of a stack slot
; CHECK-NEXT: --> accesses.ll:
define i8 @bounds(i32 %offset) {
  %slot = alloca i32
  %p = getelementptr i8, ptr %slot, i32 %offset
  store i8 0, ptr %p
  ret i8 0
}

; `inbounds` allows the end of an object and no more, even on the way back.
; RUN: llathe run --interpret %s --invoke inbounds -- 4
; OUT: 0
; RUN: llathe run --interpret %s --invoke inbounds -- 5
; EXIT: 134
; CHECK: undefined behaviour: a 1-byte write through a poison pointer
; CHECK-NEXT: --> accesses.ll:
define i8 @inbounds(i32 %offset) {
  %slot = alloca i32
  %out = getelementptr inbounds i8, ptr %slot, i32 %offset
  %back = getelementptr i8, ptr %out, i32 -4
  store i8 0, ptr %back
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke alignment -- 2
; OUT: 0
; RUN: llathe run --interpret %s --invoke alignment -- 1
; EXIT: 134
; CHECK: undefined behaviour: a 2-byte write at offset 1 of a stack slot, which is not aligned to 2
; CHECK-NEXT: --> accesses.ll:
define i8 @alignment(i32 %offset) {
  %slot = alloca i32
  %p = getelementptr i8, ptr %slot, i32 %offset
  store i16 0, ptr %p
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke constant -- false
; OUT: 0
; RUN: llathe run --interpret %s --invoke constant -- true
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte write to @fixed, which is constant
; CHECK-NEXT: --> accesses.ll:
define i8 @constant(i1 %c) {
  %p = select i1 %c, ptr @fixed, ptr @free
  store i32 2, ptr %p
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke null -- A
; OUT: 65
; RUN: llathe run --interpret %s --invoke null -- null
; EXIT: 134
; CHECK: undefined behaviour: a 1-byte read at null, where there is no object
; CHECK-NEXT: --> accesses.ll:
define i8 @null(ptr %p) {
  %x = load i8, ptr %p
  ret i8 %x
}

; The address of another object does not reach it. A pointer that was made from an integer does.
; RUN: llathe run --interpret %s --invoke provenance -- true
; OUT: 1
; RUN: llathe run --interpret %s --invoke provenance -- false
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte read at offset {{-?\d+}} of @fixed
; CHECK-NEXT: --> accesses.ll:
define i32 @provenance(i1 %cast) {
  %from = ptrtoint ptr @fixed to i32
  %to = ptrtoint ptr @free to i32
  %distance = sub i32 %to, %from
  %moved = getelementptr i8, ptr @fixed, i32 %distance
  %made = inttoptr i32 %to to ptr
  %p = select i1 %cast, ptr %made, ptr %moved
  %x = load i32, ptr %p
  ret i32 %x
}

; The two sides of a `memcpy` are the same or apart.
; RUN: llathe run --interpret %s --invoke overlap -- 0
; OUT: 0
; RUN: llathe run --interpret %s --invoke overlap -- 4
; OUT: 0
; RUN: llathe run --interpret %s --invoke overlap -- 3
; EXIT: 134
; CHECK: undefined behaviour: a `memcpy` between bytes that overlap
; CHECK-NEXT: --> accesses.ll:
define i8 @overlap(i32 %offset) {
  %slot = alloca [8 x i8]
  %to = getelementptr i8, ptr %slot, i32 %offset
  call void @llvm.memcpy(ptr %to, ptr %slot, i32 4, i1 false)
  ret i8 0
}

; An object may be used only while it is live.
declare ptr @malloc(i32)
declare void @free(ptr)

define ptr @own_or(i1 %c, ptr %other) {
  %own = alloca i32
  %p = select i1 %c, ptr %own, ptr %other
  ret ptr %p
}

; RUN: llathe run --interpret %s --invoke after_return -- false
; OUT: 0
; RUN: llathe run --interpret %s --invoke after_return -- true
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte write of memory that was freed, or whose function has returned
; CHECK-NEXT: --> lifetimes.ll:
define i8 @after_return(i1 %c) {
  %slot = alloca i32
  %p = call ptr @own_or(i1 %c, ptr %slot)
  store i32 0, ptr %p
  ret i8 0
}

; A new block at the same address does not bring an old pointer back.
; RUN: llathe run --interpret %s --invoke after_free -- false
; OUT: 0
; RUN: llathe run --interpret %s --invoke after_free -- true
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte write of memory that was freed, or whose function has returned
; CHECK-NEXT: --> lifetimes.ll:
define i8 @after_free(i1 %c) {
  %old = call ptr @malloc(i32 4)
  call void @free(ptr %old)
  %new = call ptr @malloc(i32 4)
  %p = select i1 %c, ptr %old, ptr %new
  store i32 0, ptr %p
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke double_free -- false
; OUT: 0
; RUN: llathe run --interpret %s --invoke double_free -- true
; EXIT: 134
; CHECK: undefined behaviour: freeing memory that is already gone
; CHECK-NEXT: --> lifetimes.ll:
define i8 @double_free(i1 %c) {
  %block = call ptr @malloc(i32 4)
  call void @free(ptr %block)
  %p = select i1 %c, ptr %block, ptr null
  call void @free(ptr %p)
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke free_inside -- 0
; OUT: 0
; RUN: llathe run --interpret %s --invoke free_inside -- 1
; EXIT: 134
; CHECK: undefined behaviour: freeing a pointer that the allocator did not give
; CHECK-NEXT: --> lifetimes.ll:
define i8 @free_inside(i32 %offset) {
  %block = call ptr @malloc(i32 4)
  %p = getelementptr i8, ptr %block, i32 %offset
  call void @free(ptr %p)
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke markers -- true
; OUT: 0
; RUN: llathe run --interpret %s --invoke markers -- false
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte write to a stack slot outside its lifetime
; CHECK-NEXT: --> lifetimes.ll:
define i8 @markers(i1 %c) {
  %slot = alloca i32
  call void @llvm.lifetime.end(ptr %slot)
  br i1 %c, label %then, label %rest
then:
  call void @llvm.lifetime.start(ptr %slot)
  br label %rest
rest:
  store i32 0, ptr %slot
  ret i8 0
}

; RUN: llathe run --interpret %s --invoke stack_restore -- false
; OUT: 0
; RUN: llathe run --interpret %s --invoke stack_restore -- true
; EXIT: 134
; CHECK: undefined behaviour: a 4-byte write of memory that was freed, or whose function has returned
; CHECK-NEXT: --> lifetimes.ll:
define i8 @stack_restore(i1 %c) {
  %before = alloca i32
  %mark = call ptr @llvm.stacksave()
  %after = alloca i32
  call void @llvm.stackrestore(ptr %mark)
  %p = select i1 %c, ptr %after, ptr %before
  store i32 0, ptr %p
  ret i8 0
}

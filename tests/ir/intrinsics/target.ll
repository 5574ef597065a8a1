; Intrinsics whose meaning the target decides.
; RUN: llathe compile %s -o out.wasm
; RUN: call-with out.wasm { objc_sync_enter: p => p + 1 } => [e.lock(6), e.below(), e.notes(5)]
; OUT: 7,1,5
target triple = "wasm32-unknown-unknown"

define i32 @lock(ptr %object) {
  %status = call i32 @llvm.objc.sync.enter(ptr %object)
  ret i32 %status
}

define i1 @below() {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %top = call ptr @llvm.stackaddress.p0()
  %below = icmp ule ptr %top, %slot
  ret i1 %below
}

define ptr @notes(ptr %p) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %fits = call i1 @llvm.type.test(ptr %p, metadata !"type")
  call void @llvm.assume(i1 %fits)
  call void @llvm.xray.customevent(ptr %p, i64 1)
  %base = call ptr @llvm.thread.pointer.p0()
  %offset = ptrtoint ptr %base to i32
  %same = getelementptr i8, ptr %p, i32 %offset
  ret ptr %same
}

; Memory grows, and a stack overflow traps.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.grow()
; OUT: 3
; RUN: call out.wasm e.deep()
; EXIT: 1
; CHECK: RuntimeError

define i32 @grow() {
  %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
  call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 3)
  %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
  %r = sub i32 %after, %before
  ret i32 %r
}

define void @deep() {
  %p = alloca [100000 x i8]
  store volatile i8 1, ptr %p
  call void @deep()
  ret void
}

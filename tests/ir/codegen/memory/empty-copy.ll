; An empty copy may have any pointers.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.f(-100, -200, 0)
; OUT: -99
; RUN: call out.wasm e.f(-100, -200, 1)
; EXIT: 1
; CHECK: RuntimeError

define i32 @f(ptr %to, ptr %from, i32 %n) {
  %shifted = getelementptr i8, ptr %to, i32 1
  call void @llvm.memcpy.p0.p0.i32(ptr %shifted, ptr %from, i32 %n, i1 false)
  %r = ptrtoint ptr %shifted to i32
  ret i32 %r
}

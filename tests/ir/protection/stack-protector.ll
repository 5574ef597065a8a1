; A write past the buffer is found before the function returns.
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm [16, 20].map((len) => { try { return e.strong(len) } catch (error) { return error.message } })
; OUT: 65,unreachable
; An object leaves the guard and the handler to the C library. `ssp` alone passes over a small buffer.
; RUN: llathe compile -c %s -o out.o
; RUN: cat out.o
; CHECK: __stack_chk_fail
; CHECK: __stack_chk_guard
; RUN: llathe compile -c small.ll -o out.o
; RUN: cat out.o
; CHECK-NOT: __stack_chk
define internal void @fill(ptr %to, i32 %len) noinline {
  call void @llvm.memset.p0.i32(ptr %to, i8 65, i32 %len, i1 false)
  ret void
}

define i8 @strong(i32 %len) sspstrong {
  %buffer = alloca [4 x i32]
  call void @fill(ptr %buffer, i32 %len)
  %first = load i8, ptr %buffer
  ret i8 %first
}
; FILE: small.ll
declare void @use(ptr)

define void @small() ssp {
  %buffer = alloca [7 x i8]
  call void @use(ptr %buffer)
  ret void
}

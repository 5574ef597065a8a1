; What cannot carry over to wasm32 is refused, with its function and its place.
; RUN: llathe compile -O0 %s -o out.wasm
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: @odd
; CHECK-SAME: llvm.x86.sse2.pause
; CHECK: refused.ll:
; RERUN: call void @llvm.x86.sse2.pause() => %list = alloca [24 x i8]  call void @llvm.va_start(ptr %list)
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: @odd
; CHECK-SAME: va_list
; CHECK: refused.ll:
; RERUN: call void @llvm.x86.sse2.pause() => %x = load volatile x86_fp80, ptr %p
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: @odd
; CHECK-SAME: x86_fp80
; CHECK: refused.ll:
; RERUN: call void @llvm.x86.sse2.pause() => call void asm sideeffect "pause", ""()
; EXIT: 1
; COUNT-0: {{.}}
; CHECK: @odd
; CHECK-SAME: assembly
; CHECK: refused.ll:

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
declare void @llvm.x86.sse2.pause()

define void @odd(ptr %p, ...) {
  call void @llvm.x86.sse2.pause()
  ret void
}

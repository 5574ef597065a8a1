; Resuming the handle that an awaiter gives is a tail call, which is guaranteed where WebAssembly has them.
; RUN: llathe opt -O0 %s
; CHECK-LABEL: @f.resume(
; CHECK: call ptr @wrapper(ptr null, ptr %frame)
; CHECK: {{^ *}}tail call fastcc void
; CHECK-NEXT: ret void
; RERUN: +simd128 => +tail-call
; CHECK-LABEL: define void @f(
; COUNT-0: tail call
; CHECK-LABEL: @f.resume(
; CHECK: musttail call fastcc void

; Older versions of clang resume it themselves.
; RUN: llathe opt -O0 %s
; EDIT: +simd128 => +tail-call
; EDIT: call void @llvm.coro.await.suspend.handle(ptr null, ptr %handle, ptr @wrapper) => call void @llvm.coro.resume(ptr %next)
; CHECK-LABEL: @f.resume(
; CHECK: musttail call fastcc void
target triple = "wasm32-unknown-unknown"

define void @f(ptr %memory, ptr %next) presplitcoroutine "target-features"="+simd128" {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  %save = call token @llvm.coro.save(ptr null)
  call void @llvm.coro.await.suspend.handle(ptr null, ptr %handle, ptr @wrapper)
  %way = call i8 @llvm.coro.suspend(token %save, i1 false)
  switch i8 %way, label %end [ i8 0, label %loop ]
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
}

declare ptr @wrapper(ptr, ptr)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
declare token @llvm.coro.save(ptr)
declare void @llvm.coro.await.suspend.handle(ptr, ptr, ptr)
declare void @llvm.coro.resume(ptr)

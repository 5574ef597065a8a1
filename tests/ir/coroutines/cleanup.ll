; What LLVM's own passes leave for `coro-cleanup` is lowered, and the declarations go.
; RUN: llathe opt -passes=coro-cleanup %s
; CHECK: getelementptr inbounds nuw i8, ptr %memory, i32 4
; CHECK: call fastcc void %{{\d+}}(ptr %memory)
; CHECK: ret i1 true
; COUNT-0: llvm.coro

; A coroutine that is not split yet stays as it is.
; RERUN: nounwind => presplitcoroutine
; COUNT-8: llvm.coro
define i1 @f(ptr %memory) nounwind {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %allocates = call i1 @llvm.coro.alloc(token %id)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %destroy = call ptr @llvm.coro.subfn.addr(ptr %handle, i8 1)
  call fastcc void %destroy(ptr %handle)
  ret i1 %allocates
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i1 @llvm.coro.alloc(token)
declare ptr @llvm.coro.begin(token, ptr)
declare ptr @llvm.coro.subfn.addr(ptr, i8)

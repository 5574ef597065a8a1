; What cannot be lowered is an error with its place.
; RUN: llathe opt -O0 %s
; CHECK: @f.resume(
; RERUN: llvm.coro.id( => llvm.coro.id.async(
; EXIT: 1
; CHECK: `llvm.coro.id.async` belongs to the async ABI
; CHECK: refusals.ll:{{\d+}}:3
; RUN: llathe opt -O2 %s
; EDIT: llvm.coro.id( => llvm.coro.id.retcon(
; EXIT: 1
; CHECK: `llvm.coro.id.retcon` belongs to the retcon ABI
; RUN: llathe opt -O0 %s
; EDIT: alloca i8, i32 4 => alloca i8, i32 %count
; EXIT: 1
; CHECK: in @f: a dynamic `alloca` cannot live across a suspension
; RUN: llathe opt -O0 %s
; EDIT: token none, i1 false) => token none, i1 %is_final)
; EXIT: 1
; CHECK: argument 2 has to be a constant
; RUN: llathe opt -O0 %s
; EDIT: ; early => store ptr %bytes, ptr %memory
; EXIT: 1
; CHECK: keeps the address that a variable has before `coro.begin` moves it

define void @f(ptr %memory, i32 %count, i1 %is_final) presplitcoroutine {
  %bytes = alloca i8, i32 4
  ; early
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  call void @keep(ptr %bytes)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
}

declare void @keep(ptr)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)

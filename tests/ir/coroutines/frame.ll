; The frame has the two functions, the promise, what is read after a suspension, the index, and then values.
; RUN: llathe opt -O0 -pass-remarks=coro-split %s
; CHECK-LABEL: define ptr @f(
; CHECK: %scratch = alloca i32
; CHECK: %memory = call ptr @malloc(i32 32)
; CHECK: store ptr @f.resume, ptr %memory
; CHECK: %promise = getelementptr inbounds nuw i8, ptr %memory, i32 8
; CHECK: %kept.1 = getelementptr inbounds nuw i8, ptr %memory, i32 16
; CHECK-LABEL: define internal fastcc void @f.resume(ptr noundef nonnull align 8 %frame)
; CHECK: %scratch = alloca i32
; CHECK: split with a frame of 32 bytes, aligned to 8

; RUN: llathe run --interpret %s
; EXIT: 43
; RUN: llathe run %s
; EXIT: 43

; What is not overwritten first has to be kept.
; RUN: llathe run --interpret %s
; EDIT: store i32 30, ptr %scratch => store i8 30, ptr %scratch
; EXIT: 43

; A pipeline without the passes does not compile it.
; RUN: llathe compile -passes=sroa %s -o out.wasm
; EXIT: 1
; CHECK: start the pipeline with `coro-early,coro-split,coro-cleanup`
target triple = "wasm32-unknown-unknown"

define ptr @f(ptr byval(i32) %copy, i32 %n) presplitcoroutine {
entry:
  %promise = alloca i64, align 8
  %kept = alloca [2 x i32], align 8
  %scratch = alloca i32
  ; These are used before there is a frame.
  %second = getelementptr i32, ptr %kept, i32 1
  store i32 1, ptr %second
  %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
  %size = call i32 @llvm.coro.size.i32()
  %memory = call ptr @malloc(i32 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  store i32 0, ptr %scratch
  %copied = load i32, ptr %copy
  %sum = add i32 %n, %copied
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  %is_suspended = icmp slt i8 %way, 0
  br i1 %is_suspended, label %end, label %resumed
resumed:
  store i32 30, ptr %scratch
  %thirty = load i32, ptr %scratch
  %one = load i32, ptr %second
  %more = add i32 %sum, %thirty
  %all = add i32 %more, %one
  store i32 %all, ptr %promise
  %last = call i8 @llvm.coro.suspend(token none, i1 true)
  switch i8 %last, label %end [ i8 1, label %free ]
free:
  call void @free(ptr %handle)
  br label %end
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret ptr %handle
}

define i32 @main() {
  %five = alloca i32
  store i32 5, ptr %five
  %handle = call ptr @f(ptr byval(i32) %five, i32 6)
  %early = call i1 @llvm.coro.done(ptr %handle)
  call void @llvm.coro.resume(ptr %handle)
  %late = call i1 @llvm.coro.done(ptr %handle)
  %promise = call ptr @llvm.coro.promise(ptr %handle, i32 8, i1 false)
  %result = load i32, ptr %promise
  call void @llvm.coro.destroy(ptr %handle)
  %is_right = icmp ult i1 %early, %late
  %bit = zext i1 %is_right to i32
  %code = add i32 %result, %bit
  ret i32 %code
}

declare ptr @malloc(i32)
declare void @free(ptr)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
declare i32 @llvm.coro.size.i32()
declare i1 @llvm.coro.done(ptr)
declare void @llvm.coro.resume(ptr)
declare void @llvm.coro.destroy(ptr)
declare ptr @llvm.coro.promise(ptr, i32, i1)

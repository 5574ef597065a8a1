; An exception that leaves the coroutine marks it as done, and only the ramp frees the frame.
; RUN: llathe opt -O0 %s
; CHECK-LABEL: define void @f(
; CHECK: store ptr null, ptr %memory
; CHECK: call void @free(ptr %memory)
; CHECK-LABEL: @f.resume(
; CHECK: store ptr null, ptr %frame
; CHECK: resume
; COUNT-0: @free
; CHECK-LABEL: @f.destroy(

define void @f(ptr %memory) presplitcoroutine personality ptr @__gxx_personality_v0 {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  invoke void @work() to label %suspend unwind label %pad
suspend:
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %way, label %end [ i8 0, label %loop ]
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @llvm.coro.end(ptr null, i1 true, token none)
  %is_ramp = call i1 @llvm.coro.is_in_ramp()
  br i1 %is_ramp, label %free, label %leave
free:
  call void @free(ptr %handle)
  br label %leave
leave:
  resume { ptr, i32 } %exception
end:
  call void @llvm.coro.end(ptr null, i1 false, token none)
  ret void
}

declare void @work()
declare void @free(ptr)
declare i32 @__gxx_personality_v0(...)
declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
declare i1 @llvm.coro.is_in_ramp()

; Each pass that can change a control-flow graph changes one here.

@word = private constant [2 x i8] c"a\00"

declare void @opaque()
declare void @quiet() nounwind
declare i32 @personality(...)
declare i32 @strcmp(ptr, ptr)

; Has no preheader, which every loop pass adds.
define void @loop(i1 %skip, i32 %n, ptr %p) "target-features"="+simd128" {
entry:
  call void @opaque()
  br i1 %skip, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %body, label %exit
exit:
  call void @opaque()
  ret void
}

define i32 @decided() {
  br i1 true, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @same_as_decided() {
  br i1 true, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define void @flag(i32 %x) {
entry:
  switch i32 %x, label %test [ i32 1, label %set  i32 5, label %idle ]
set:
  call void @opaque()
  br label %test
idle:
  br label %test
test:
  %flag = phi i1 [ false, %entry ], [ true, %set ], [ false, %idle ]
  br i1 %flag, label %taken, label %done
taken:
  call void @opaque()
  br label %done
done:
  ret void
}

define void @idle_branch(i1 %c) {
  br i1 %c, label %idle, label %done
idle:
  br label %done
done:
  ret void
}

define i32 @invokes(i1 %c) personality ptr @personality {
entry:
  invoke void @quiet() to label %next unwind label %pad
next:
  br i1 %c, label %ask, label %done
ask:
  %answer = invoke i32 @decided() to label %done unwind label %pad
done:
  %result = phi i32 [ 0, %next ], [ %answer, %ask ]
  ret i32 %result
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

define void @recursive() {
  call void @opaque()
  call void @recursive()
  ret void
}

define i1 @compares(ptr %text) {
  %order = call i32 @strcmp(ptr %text, ptr @word)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

define internal void @returns_early(i1 %c) {
  br i1 %c, label %done, label %work
work:
  call void @opaque()
  call void @opaque()
  call void @opaque()
  call void @opaque()
  br label %done
done:
  ret void
}

define void @calls(i1 %c) {
  call void @returns_early(i1 %c)
  call void @idle_branch(i1 %c) alwaysinline
  ret void
}

define void @ends_alike(i1 %c, ptr %p) optsize {
  br i1 %c, label %one, label %other
one:
  store volatile i32 100000, ptr %p
  call void @opaque()
  ret void
other:
  store volatile i32 100000, ptr %p
  call void @opaque()
  ret void
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)

define void @coroutine(ptr %memory) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %way = call i8 @llvm.coro.suspend(token none, i1 false)
  ret void
}

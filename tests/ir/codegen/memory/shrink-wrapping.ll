; The stack pointer moves only on the path that calls something while the frame is in use.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=flow -filter-print-funcs=f
; CHECK: if
; CHECK: global.set
; CHECK: call
; CHECK: global.set
; CHECK: end
; CHECK-NOT: global.set
; RUN: call out.wasm [e.f(0), e.f(5), e.f(5), e.depth()].join()
; OUT: 0,12,12,0

; A later call has to leave the frame alone too.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; later => call void @scribble() store i32 %r, ptr @last %again = load i32, ptr %slot
; EDIT: ret i32 %r => ret i32 %again
; RUN: call out.wasm [e.f(5), e.depth()].join()
; OUT: 12,0

; The path leaves by a conditional branch.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: br label %end => br i1 %is.zero, label %trap, label %end trap: unreachable
; RUN: call out.wasm [e.f(0), e.f(5), e.depth()].join()
; OUT: 0,12,0

; The call is in a loop.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: br label %end => %more = load volatile i1, ptr @last br i1 %more, label %slow, label %end
; RUN: call out.wasm [e.f(0), e.f(5), e.depth()].join()
; OUT: 0,12,0

@last = global i32 0
@top = global ptr null
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @start, ptr null}]

define i32 @f(i32 %x) {
entry:
  %slot = alloca i32
  %is.zero = icmp eq i32 %x, 0
  br i1 %is.zero, label %end, label %slow
slow:
  store i32 %x, ptr %slot
  call void @add7(ptr %slot)
  %sum = load i32, ptr %slot
  br label %end
end:
  %r = phi i32 [0, %entry], [%sum, %slow]
  ; later
  ret i32 %r
}

define internal void @add7(ptr %p) {
  call void @scribble()
  %old = load i32, ptr %p
  %new = add i32 %old, 7
  store i32 %new, ptr %p
  ret void
}

define internal void @scribble() {
  %bytes = alloca [64 x i8]
  call void @llvm.memset.p0.i32(ptr %bytes, i8 -1, i32 64, i1 true)
  ret void
}

define internal void @start() {
  %now = call ptr @llvm.stacksave.p0()
  store ptr %now, ptr @top
  ret void
}

define i32 @depth() {
  %now = call ptr @llvm.stacksave.p0()
  %then = load ptr, ptr @top
  %moved = icmp ne ptr %now, %then
  %depth = zext i1 %moved to i32
  ret i32 %depth
}

; A guaranteed tail call takes the place of its caller in the interpreter, so more of them can run than calls can nest.
; RUN: llathe run --interpret %s --invoke count -- 200001
; OUT: 200001
; RUN: llathe run --interpret %s --invoke even -- 200001
; OUT: 0
; Copies of arguments and variadic arguments outlive the caller, and its own slots do not.
; RUN: llathe run --interpret %s --invoke forward
; OUT: 42
; RUN: llathe run --interpret %s --invoke dangle -- null
; EXIT: 134
; CHECK: whose function has returned
define i32 @count(i32 %n) {
  %total = alloca i32
  store i32 0, ptr %total
  call void @add(ptr %total, i32 %n)
  %result = load i32, ptr %total
  ret i32 %result
}

define void @add(ptr noalias captures(none) %total, i32 %n) memory(argmem: readwrite) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %old = load i32, ptr %total
  %new = add i32 %old, 1
  store i32 %new, ptr %total
  %rest = sub i32 %n, 1
  musttail call void @add(ptr %total, i32 %rest)
  ret void
end:
  ret void
}

define i32 @even(i32 %n) {
  %result = call tailcc i32 @flip(i32 %n, i32 1)
  ret i32 %result
}

define tailcc i32 @flip(i32 %n, i32 %bit) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %rest = sub i32 %n, 1
  %other = xor i32 %bit, 1
  %result = tail call tailcc i32 @flip(i32 %rest, i32 %other)
  ret i32 %result
end:
  ret i32 %bit
}

define i32 @forward() {
  %slot = alloca i32
  store i32 40, ptr %slot
  %result = call i32 (ptr, ...) @thunk(ptr byval(i32) %slot, i32 2)
  ret i32 %result
}

define i32 @thunk(ptr byval(i32) %copy, ...) {
  %result = musttail call i32 (ptr, ...) @sum(ptr byval(i32) %copy, ...)
  ret i32 %result
}

define i32 @sum(ptr byval(i32) %copy, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = load i32, ptr %copy
  %second = va_arg ptr %list, i32
  %result = add i32 %first, %second
  ret i32 %result
}

define i32 @dangle(ptr %unused) {
  %slot = alloca i32
  store i32 1, ptr %slot
  %result = musttail call i32 @read(ptr %slot)
  ret i32 %result
}

define i32 @read(ptr %p) {
  %result = load i32, ptr %p
  ret i32 %result
}

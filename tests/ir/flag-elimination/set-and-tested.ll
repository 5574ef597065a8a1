; A flag that is set only to be tested becomes control flow, from a phi as from an alloca.
; RUN: llathe opt -passes=mem2reg,flag-elimination %s
; COUNT-0: %flag
; COUNT-0: test
; CHECK: br label %yes
; CHECK: trunc i8 %x to i1
; COUNT-1: label %yes, label %no
; RUN: llathe opt -passes=flag-elimination %s
; COUNT-0: %flag
; COUNT-0: test
; CHECK: br label %yes
; CHECK: trunc i8 %x to i1
; COUNT-1: label %yes, label %no

; The loaded value is needed after the test, or the load is volatile.
; RERUN: ret i32 1 => %wide = zext i8 %byte to i32  ret i32 %wide
; CHECK: test:
; RERUN: load i8 => load volatile i8
; CHECK: test:

; A callee may change the flag.
; RERUN: store i8 1, ptr %flag => store i8 1, ptr %flag  call void @g(ptr %flag)
; COUNT-2: br label %test

; A later load needs the stores, but not the test.
; RERUN: ret i32 1 => %again = load i8, ptr %flag  ret i32 1
; COUNT-0: test
; COUNT-2: store

declare void @g(ptr)

define i32 @f(i1 %c, i8 %x) {
entry:
  %flag = alloca i8
  br i1 %c, label %set, label %copy
set:
  store i8 1, ptr %flag
  br label %test
copy:
  store i8 %x, ptr %flag
  br label %test
test:
  %byte = load i8, ptr %flag
  %bit = trunc i8 %byte to i1
  br i1 %bit, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

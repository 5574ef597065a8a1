; A load takes the value of the store before it in its block, or of the only store, if that dominates it.
; RUN: llathe opt -passes=copy-propagation %s
; CHECK: %b = load
; CHECK: %d = load
; CHECK: %e = load
; CHECK: add i32 %x, 1
; COUNT-0: %once

declare void @escape(ptr)

define i32 @f(i32 %x, i1 %c) {
  %once = alloca i32
  %twice = alloca i32
  %late = alloca i32
  %shared = alloca i32
  store i32 %x, ptr %once
  store i32 %x, ptr %shared
  store i32 1, ptr %twice
  %local = load i32, ptr %twice
  call void @escape(ptr %shared)
  br i1 %c, label %side, label %join
side:
  store i32 2, ptr %twice
  store i32 3, ptr %late
  br label %join
join:
  %a = load i32, ptr %once
  %b = load i32, ptr %twice
  %d = load i32, ptr %late
  %e = load i32, ptr %shared
  %sum = add i32 %a, %local
  ret i32 %sum
}

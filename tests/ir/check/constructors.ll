; A constructor that was run ahead of time is no counterexample.
; RUN: llathe check %s --against evaluated.ll
; CHECK: constructors
; CHECK-NOT: {{error|warning}}
@s = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @set, ptr null }]

define internal void @set() {
  store i32 5, ptr @s
  ret void
}

define i32 @f() {
  %x = load i32, ptr @s
  ret i32 %x
}

; FILE: evaluated.ll
define i32 @f() {
  ret i32 5
}

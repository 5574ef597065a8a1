; Two files are compared through what they export.
define internal i32 @n() {
  ret i32 5
}

define i32 @f() {
  %n = call i32 @n()
  ret i32 %n
}

; RUN: llathe check %s --against inlined.ll
; CHECK: Ran 1 of 1
; CHECK-NOT: {{error|warning}}
; FILE: inlined.ll
define i32 @f() {
  ret i32 5
}

; RUN: llathe check %s --against other.ll
; EXIT: 3
; CHECK: the meaning of @f has changed
; FILE: other.ll
define internal i32 @n() {
  ret i32 6
}

define i32 @f() {
  %n = call i32 @n()
  ret i32 %n
}

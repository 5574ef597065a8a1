; A function in no cycle gets only the attributes of its parameters.
; RUN: llathe opt -passes=function-attrs %s
; CHECK: nounwind
; RUN: llathe opt -passes=function-attrs<skip-non-recursive-function-attrs> %s
; CHECK: captures(none)
; CHECK-NOT: nounwind
define i32 @f(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}

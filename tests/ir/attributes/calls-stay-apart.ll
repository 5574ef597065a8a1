; Calls that are `nomerge` or `convergent`, or in a coroutine, do not become one. `strictfp` stops folding.
; RUN: llathe opt -O2 %s
; CHECK: @no_merge(
; CHECK-NEXT: call i32 @pure()
; CHECK-NEXT: call i32 @pure()
; CHECK: @convergent(
; CHECK-NEXT: call i32 @pure()
; CHECK-NEXT: call i32 @pure()
; CHECK: @coroutine(
; CHECK-NEXT: call i32 @pure()
; CHECK-NEXT: call i32 @pure()
; CHECK: @strict(
; CHECK-NEXT: call double @sqrt(
define i32 @no_merge() {
  %a = call i32 @pure() nomerge
  %b = call i32 @pure() nomerge
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @convergent() convergent {
  %a = call i32 @pure() convergent
  %b = call i32 @pure() convergent
  %r = sub i32 %a, %b
  ret i32 %r
}

define i32 @coroutine() presplitcoroutine {
  %a = call i32 @pure()
  %b = call i32 @pure()
  %r = sub i32 %a, %b
  ret i32 %r
}

define double @strict() strictfp {
  %r = call double @sqrt(double 2.0) strictfp
  ret double %r
}

declare i32 @pure() memory(none) nounwind willreturn
declare double @sqrt(double)

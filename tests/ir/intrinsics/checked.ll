; `check` knows what an expanded intrinsic means.
; RUN: llathe check %s --against right.ll
; RUN: llathe check %s --against wrong.ll
; EXIT: 3
; CHECK: the meaning of @f has changed
define i32 @f(<2 x i1> %mask) {
  %first = call i32 @llvm.experimental.cttz.elts.i32.v2i1(<2 x i1> %mask, i1 true)
  ret i32 %first
}

; FILE: right.ll
define i32 @f(<2 x i1> %mask) {
  %on = extractelement <2 x i1> %mask, i32 0
  %first = select i1 %on, i32 0, i32 1
  ret i32 %first
}

; FILE: wrong.ll
define i32 @f(<2 x i1> %mask) {
  %on = extractelement <2 x i1> %mask, i32 1
  %first = select i1 %on, i32 1, i32 0
  ret i32 %first
}

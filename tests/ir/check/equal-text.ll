; Between files a function is run even if its text is the same, as its types may not be.
%T = type { i32, i8 }

define ptr @f(ptr %p) {
  %q = getelementptr %T, ptr %p, i32 0, i32 1
  ret ptr %q
}

; RUN: llathe check %s --against narrower.ll
; EXIT: 3
; CHECK: the meaning of @f has changed
; FILE: narrower.ll
%T = type { i16, i8 }

define ptr @f(ptr %p) {
  %q = getelementptr %T, ptr %p, i32 0, i32 1
  ret ptr %q
}

; An export that the other file lacks is named.
; RUN: llathe check %s --against declared.ll --min-checked 100
; EXIT: 1
; CHECK: {{\A}}Nothing was tested
; CHECK: does not define @f
; FILE: declared.ll
declare ptr @f(ptr)

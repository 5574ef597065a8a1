; Library calls on constants fold, but for a root that sets `errno`.
; RUN: llathe opt -passes=instcombine %s
; CHECK: ret i32 4
; COUNT-1: call double @sqrt

; The call, its function or the target says that this is not the C library's `strlen`.
; RERUN: @text, i32 1)) => @text, i32 1)) nobuiltin
; CHECK: call i32 @strlen
; RERUN: @length() => @length() "no-builtins"
; CHECK: call i32 @strlen
; RERUN: @length() => @length() "no-builtin-strlen"
; CHECK: call i32 @strlen
; RUN: llathe opt -passes=target-library-info<triple=nvptx64>,instcombine %s
; CHECK: call i32 @strlen

; A comparison with a short string is expanded.
; RUN: llathe opt -passes=aggressive-instcombine %s
; CHECK-LABEL: @compare(
; COUNT-0: call
; COUNT-2: load i8
; CHECK-LABEL: @roots(

@text = constant [6 x i8] c"hello\00"
@short = constant [2 x i8] c"a\00"
declare i32 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare double @sqrt(double)

define i32 @length() {
  %r = call i32 @strlen(ptr getelementptr (i8, ptr @text, i32 1))
  ret i32 %r
}

define i32 @compare(ptr %p) {
  %r = call i32 @strcmp(ptr %p, ptr @short)
  ret i32 %r
}

define double @roots() {
  %fine = call double @sqrt(double 4.0)
  %wrong = call double @sqrt(double -4.0)
  %r = fadd double %fine, %wrong
  ret double %r
}

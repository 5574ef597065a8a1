; The labels of macOS stand for the C names, for what is declared and for what is defined.
; RUN: llathe run %s
; OUT: hi
; OUT: hi
; RUN: llathe run --interpret %s
; OUT: hi
; OUT: hi
; RUN: llathe compile -c %s -o out.o
; RUN: wat out.o
; CHECK: (import "env" "fputs"
; CHECK-NOT: (import "env" "{{.*}}fputs
; RUN: llathe compile %s -o out.wasm --export=seven
; RUN: call out.wasm e.seven()
; OUT: 7
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx14.0.0"
@__stdoutp = external global ptr
@text = constant [4 x i8] c"hi\0A\00"

define i32 @main() {
  %out = load ptr, ptr @__stdoutp
  call i32 @"\01_fputs"(ptr @text, ptr %out)
  call i32 @"\01_fputs$DARWIN_EXTSN$UNIX2003"(ptr @text, ptr %out)
  ret i32 0
}

define i32 @"\01_seven"() {
  ret i32 7
}

declare i32 @"\01_fputs"(ptr, ptr)
declare i32 @"\01_fputs$DARWIN_EXTSN$UNIX2003"(ptr, ptr)

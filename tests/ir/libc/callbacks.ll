; The library allocates, and calls back for `qsort` and `atexit`. A constructor runs first.
; RUN: llathe run %s
; OUT: lathe
; OUT: aaeehhlltt
; OUT: lathe
; CHECK-NOT: {{error|warning}}
; RUN: llathe run --interpret %s
; OUT: lathe
; OUT: aaeehhlltt
; OUT: lathe
; CHECK-NOT: {{error|warning}}
@text = constant [6 x i8] c"lathe\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @say, ptr null }]

define i32 @main() {
  call i32 @atexit(ptr @say)
  %a = call ptr @strdup(ptr @text)
  %b = call ptr @realloc(ptr %a, i32 200000)
  call ptr @strcat(ptr %b, ptr @text)
  call void @qsort(ptr %b, i32 10, i32 1, ptr @order)
  call i32 @puts(ptr %b)
  ret i32 0
}

define i32 @order(ptr %a, ptr %b) {
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %r = call i32 @llvm.ucmp(i8 %x, i8 %y)
  ret i32 %r
}

define void @say() {
  call i32 @puts(ptr @text)
  ret void
}

declare i32 @atexit(ptr)
declare i32 @puts(ptr)
declare void @qsort(ptr, i32, i32, ptr)
declare ptr @realloc(ptr, i32)
declare ptr @strcat(ptr, ptr)
declare ptr @strdup(ptr)

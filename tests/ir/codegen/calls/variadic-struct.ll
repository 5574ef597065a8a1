; A variadic struct is a pointer to a copy.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.f()
; OUT: 4302

define internal i32 @take(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, ptr
  %between = va_arg ptr %list, i32
  %second = va_arg ptr %list, ptr
  %at = getelementptr i8, ptr %second, i32 8
  store i32 0, ptr %first
  %a = load i32, ptr %second
  %b = load i32, ptr %at
  %sum = add i32 %a, %b
  %r = add i32 %sum, %between
  ret i32 %r
}

define i32 @f() {
  %own = alloca [3 x i32]
  store [3 x i32] [i32 1, i32 20, i32 300], ptr %own
  %taken = call i32 (i32, ...) @take(i32 2, ptr byval([3 x i32]) %own, i32 4000, ptr byval([3 x i32]) %own)
  %kept = load i32, ptr %own
  %r = add i32 %taken, %kept
  ret i32 %r
}

; With the feature, a call takes no stack if only phis and jumps lie between it and the return.
; RUN: llathe compile -O0 -mattr=+tail-call %s -o out.wasm
; RUN: call out.wasm [e.count(3000000, 0), e.lower(3000000)]
; OUT: 6000000,5
; These need their caller's frame, or something done after them.
; RUN: call out.wasm [e.lends(), e.extends(), e.variadic()]
; OUT: 9,-1,11
@next = global ptr @count

define i32 @count(i32 %n, i32 %sum) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %larger = add i32 %sum, 2
  %callee = load ptr, ptr @next
  %rest = tail call i32 %callee(i32 %less, i32 %larger)
  br label %join
join:
  br label %end
end:
  %result = phi i32 [%sum, %entry], [%rest, %join]
  ret i32 %result
}

define internal i128 @wide(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
end:
  ret i128 5
more:
  %less = sub i32 %n, 1
  %rest = tail call i128 @wide(i32 %less)
  ret i128 %rest
}

define i32 @lower(i32 %n) {
  %wide = call i128 @wide(i32 %n)
  %lower = trunc i128 %wide to i32
  ret i32 %lower
}

define internal i32 @reads(ptr %place) {
  %own = alloca [4 x i32]
  store volatile [4 x i32] zeroinitializer, ptr %own
  %value = load i32, ptr %place
  ret i32 %value
}

define i32 @lends() {
  %slot = alloca i32
  store i32 9, ptr %slot
  %value = call i32 @reads(ptr %slot)
  ret i32 %value
}

define internal zeroext i8 @byte() {
  ret i8 255
}

define signext i8 @extends() {
  %byte = tail call zeroext i8 @byte()
  ret i8 %byte
}

define internal i32 @first(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %value = va_arg ptr %list, i32
  ret i32 %value
}

define i32 @variadic() {
  %value = tail call i32 (...) @first(i32 11)
  ret i32 %value
}

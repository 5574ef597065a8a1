; Calls as unknown effects.

declare i32 @unknown(i32)
declare void @takes(ptr)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @personality(...)
declare i32 @memcmp(ptr, ptr, i64)

define internal i32 @increment(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

; Calls keep their number and order.
define void @order() {
  call i32 @unknown(i32 1)
  call i32 @unknown(i32 2)
  ret void
}
define void @order.wrong() {
  call i32 @unknown(i32 2)
  call i32 @unknown(i32 1)
  ret void
}
define void @order.wrong.fewer() {
  call i32 @unknown(i32 1)
  ret void
}
define void @order.wrong.returns() {
  call i32 @unknown(i32 1) willreturn
  call i32 @unknown(i32 2)
  ret void
}
define void @order.wrong.promises() {
  call i32 @unknown(i32 1) memory(read)
  call i32 @unknown(i32 2)
  ret void
}

; Calls on two paths may become one.
define i32 @sunk(i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %a = call i32 @unknown(i32 1)
  ret i32 %a
no:
  %b = call i32 @unknown(i32 2)
  ret i32 %b
}
define i32 @sunk.right(i1 noundef %c) {
  %x = select i1 %c, i32 1, i32 2
  %r = call i32 @unknown(i32 %x)
  ret i32 %r
}
define i32 @sunk.wrong(i1 noundef %c) {
  %x = select i1 %c, i32 2, i32 1
  %r = call i32 @unknown(i32 %x)
  ret i32 %r
}

; A callee may never return, so what is undefined after it is not so before.
define i32 @stays(i32 noundef %x) {
  call i32 @unknown(i32 0)
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @stays.wrong(i32 noundef %x) {
  %r = udiv i32 1, %x
  call i32 @unknown(i32 0)
  ret i32 %r
}

; A callee sees and changes a slot that has got out, through another too.
define i32 @escaped() {
  %s = alloca i32
  %t = alloca ptr
  store i32 1, ptr %s
  store ptr %s, ptr %t
  call void @takes(ptr %t)
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @escaped.wrong() {
  %s = alloca i32
  %t = alloca ptr
  store i32 1, ptr %s
  store ptr %s, ptr %t
  call void @takes(ptr %t)
  ret i32 1
}
define i32 @escaped.wrong.unset() {
  %s = alloca i32
  %t = alloca ptr
  store ptr %s, ptr %t
  call void @takes(ptr %t)
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @escaped.right() {
  %t = alloca ptr
  %s = alloca i32
  store ptr %s, ptr %t
  store i32 1, ptr %s
  call void @takes(ptr %t)
  %r = load i32, ptr %s
  ret i32 %r
}

; A callee may free what an argument points to.
define void @freed(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @takes(ptr %p)
  ret void
}
define void @freed.wrong(ptr noundef %p) {
  call void @takes(ptr %p)
  %a = load i8, ptr %p
  ret void
}

; A call that only computes may be merged or dropped, but not made up.
define i32 @computes(i32 noundef %x) {
  %a = call i32 @pure(i32 %x)
  %b = call i32 @pure(i32 %x)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @computes.right(i32 noundef %x) {
  ret i32 0
}
define i32 @computes.wrong(i32 noundef %x) {
  %a = call i32 @pure(i32 7)
  ret i32 0
}

; A call that only one version makes is followed.
define i32 @inlined(i32 %x) {
  %r = call i32 @increment(i32 %x)
  ret i32 %r
}
define i32 @inlined.right(i32 %x) {
  %r = sub i32 %x, -1
  ret i32 %r
}
define i32 @inlined.wrong(i32 %x) {
  ret i32 %x
}

; A cleanup runs when a call unwinds.
define void @cleans(ptr noundef %p) personality ptr @personality {
  invoke void @takes(ptr null) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 0, ptr %p
  resume { ptr, i32 } %e
}
define void @cleans.wrong(ptr noundef %p) personality ptr @personality {
  call void @takes(ptr null)
  ret void
}

; One that does nothing may go.
define void @passes() personality ptr @personality {
  invoke void @takes(ptr null) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @passes.right() personality ptr @personality {
  call void @takes(ptr null)
  ret void
}
define void @passes.wrong() personality ptr @personality {
  call void @takes(ptr null) nounwind
  ret void
}

; A volatile access is seen.
define void @device(ptr %p) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %p
  ret void
}
define void @device.wrong(ptr %p) {
  store volatile i8 2, ptr %p
  ret void
}

; Only the sign of `memcmp` is defined.
define i32 @compared(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @compared.right(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = call i32 @llvm.ucmp.i32.i8(i8 %a, i8 %b)
  ret i32 %r
}
define i32 @compared.wrong(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = call i32 @llvm.scmp.i32.i8(i8 %a, i8 %b)
  ret i32 %r
}

declare void @variadic(...)
declare double @sin(double)

define internal ptr @dangling() {
  %slot = alloca i8
  ret ptr %slot
}

; Variadic arguments keep their types.
define void @typed(i64 noundef %x) {
  call void (...) @variadic(i64 %x)
  ret void
}
define void @typed.wrong(i64 noundef %x) {
  %y = trunc i64 %x to i32
  call void (...) @variadic(i32 %y)
  ret void
}

; A call that only computes may give `undef`.
define i32 @doubled() {
  %a = call i32 @pure(i32 0)
  %r = mul i32 %a, 2
  ret i32 %r
}
define i32 @doubled.wrong() {
  %a = call i32 @pure(i32 0)
  %r = add i32 %a, %a
  ret i32 %r
}

; A call gains no fast-math flag.
define double @exact(double %x) {
  %r = call double @sin(double %x)
  ret double %r
}
define double @exact.wrong(double %x) {
  %r = call afn double @sin(double %x)
  ret double %r
}

; The copy of a `byval` argument is on the stack, out of reach of a `tail` call.
define void @copied(ptr byval(i32) %p) {
  call void @takes(ptr %p)
  ret void
}
define void @copied.wrong(ptr byval(i32) %p) {
  tail call void @takes(ptr %p)
  ret void
}

; A call of an intrinsic gains no promise either.
define i8 @filled(ptr noundef %p) {
  %s = alloca i8
  call void @llvm.memset.p0.i32(ptr %s, i8 1, i32 1, i1 false)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @filled.wrong(ptr noundef %p) {
  %s = alloca i8
  tail call void @llvm.memset.p0.i32(ptr %s, i8 1, i32 1, i1 false)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @filled.wrong.returned(ptr noundef %p) {
  %r = call i8 @llvm.ctpop.i8(i8 returned 1)
  ret i8 %r
}

; A callee's slots end with it.
define void @gone() {
  ret void
}
define void @gone.wrong() {
  %p = call ptr @dangling()
  %x = load i8, ptr %p
  ret void
}

define void @hook(ptr %f) norecurse {
  call void %f()
  ret void
}

; A callee that calls through a pointer may call back.
define void @hooked(ptr %f) {
  call void @hook(ptr %f)
  ret void
}
define void @hooked.open(ptr %f) norecurse {
  call void @hook(ptr %f)
  ret void
}

; Pointers, slots, globals and what is promised of them.

target datalayout = "e-p:16:16"

@first = global i32 0
@second = global i32 0
@kept = global ptr null
@table = constant [4 x i8] c"\00\01\04\09"

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"short", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

; Arguments may overlap, even in part.
define i32 @overlap(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @overlap.wrong(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %q
  ret i32 1
}
define i32 @overlap.wrong.tagged(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; Not if one is `noalias`.
define i32 @alone(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @alone.right(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i8 2, ptr %q
  ret i32 1
}

; Nor if their types differ.
define i32 @typed(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i16 2, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}
define i32 @typed.right(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i16 2, ptr %q, !tbaa !4
  ret i32 1
}

; Two globals are apart, but an argument may point to either.
define void @globals(ptr %p) {
  store i32 1, ptr @first
  store i32 2, ptr @second
  store i32 3, ptr %p
  ret void
}
define void @globals.right(ptr %p) {
  store i32 2, ptr @second
  store i32 1, ptr @first
  store i32 3, ptr %p
  ret void
}
define void @globals.wrong(ptr %p) {
  store i32 1, ptr @first
  store i32 3, ptr %p
  store i32 2, ptr @second
  ret void
}

; Stores may be joined, but neither widened nor said to be better aligned.
define void @halves(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %q
  ret void
}
define void @halves.right(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}
define void @halves.wrong(ptr %p) {
  store i16 513, ptr %p, align 2
  ret void
}
define void @halves.wrong.order(ptr %p) {
  store i16 258, ptr %p, align 1
  ret void
}
define void @halves.wrong.wide(ptr %p) {
  %old = load i32, ptr %p, align 1
  store i16 513, ptr %p, align 1
  ret void
}

; A slot is private, and holds `undef` at first.
define i32 @slot(i1 noundef %c, i32 noundef %x) {
  %s = alloca i32
  br i1 %c, label %set, label %end
set:
  store i32 %x, ptr %s
  br label %end
end:
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @slot.right(i1 noundef %c, i32 noundef %x) {
  ret i32 %x
}
define i32 @slot.wrong(i1 noundef %c, i32 noundef %x) {
  %r = select i1 %c, i32 %x, i32 poison
  ret i32 %r
}

; A copy of any length.
define i8 @copy(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %q, i32 %n, i1 false)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @copy.wrong(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
  %r = load i8, ptr %q
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %q, i32 %n, i1 false)
  ret i8 %r
}
define i8 @copy.right(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
  %c = icmp eq i32 %n, 0
  %from = select i1 %c, ptr %p, ptr %q
  %r = load i8, ptr %from
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %q, i32 %n, i1 false)
  ret i8 %r
}
define i8 @copy.wrong.apart(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %q, i32 %n, i1 false)
  %r = load i8, ptr %p
  ret i8 %r
}

; A constant has its initializer.
define i8 @squares(i8 noundef %i) {
  %p = getelementptr i8, ptr @table, i8 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @squares.right(i8 noundef %i) {
  %r = mul i8 %i, %i
  ret i8 %r
}
define i8 @squares.wrong(i8 noundef %i) {
  ret i8 %i
}

; Equal addresses need not reach the same object.
define i8 @equal(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @equal.wrong(ptr noundef %p, ptr noundef %q) {
  %r = load i8, ptr %q
  ret i8 %r
}

; Two steps within an object are one, but a step out and back is not within it.
define ptr @steps(ptr noundef %p) {
  %a = getelementptr inbounds i8, ptr %p, i32 12
  %b = getelementptr inbounds i8, ptr %a, i32 -4
  ret ptr %b
}
define ptr @steps.right(ptr noundef %p) {
  %b = getelementptr inbounds nuw i8, ptr %p, i32 8
  ret ptr %b
}
define ptr @steps.wrong(ptr noundef %p) {
  %a = getelementptr inbounds i8, ptr %p, i32 16
  %b = getelementptr inbounds i8, ptr %a, i32 -8
  ret ptr %b
}

; A promise not to keep a pointer binds even where any value would do.
define void @keeps(ptr captures(none) %p) {
  store ptr poison, ptr @kept
  ret void
}
define void @keeps.open(ptr captures(none) %p) {
  store ptr %p, ptr @kept
  ret void
}

; A function that touches only its arguments may not read a global.
define i32 @narrow(ptr %p) memory(argmem: read) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @narrow.wrong(ptr %p) memory(argmem: read) {
  %g = load i32, ptr @first
  %r = load i32, ptr %p
  ret i32 %r
}

; A new attribute has to be borne out.
define i32 @reads(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reads.right(ptr readonly captures(none) %p) nounwind willreturn nofree memory(argmem: read) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reads.open(ptr %p) memory(none) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reads.open.alias(ptr noalias %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

; Slots that are not live at once may have one address.
define i1 @apart() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp eq ptr %a, %b
  ret i1 %r
}
define i1 @apart.right() {
  ret i1 false
}
define i1 @apart.open() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %r = icmp eq ptr %a, %b
  ret i1 %r
}

; An offset from null may reach what is at that address, but is no stand-in for a pointer there.
define i8 @absolute(i16 noundef %i) {
  %p = getelementptr i8, ptr null, i16 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @absolute.right(i16 noundef %i) {
  %p = inttoptr i16 %i to ptr
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @absolute.wrong(i16 noundef %i) {
  ret i8 9
}
define ptr @kept_provenance(ptr noundef %p) {
  ret ptr %p
}
define ptr @kept_provenance.wrong(ptr noundef %p) {
  %i = ptrtoint ptr %p to i16
  %r = getelementptr i8, ptr null, i16 %i
  ret ptr %r
}

; Memory may hold `undef`.
define i8 @loaded(ptr noundef %p) {
  %x = load i8, ptr %p
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @loaded.right(ptr noundef %p) {
  %x = load i8, ptr %p
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @loaded.wrong(ptr noundef %p) {
  %x = load i8, ptr %p
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @loaded.wrong.twice(ptr noundef %p) {
  %x = load i8, ptr %p
  %y = load i8, ptr %p
  %r = add i8 %x, %y
  ret i8 %r
}

; Two stores of one `undef` need not leave equal bytes.
define i16 @straddled(i8 %x, i16 noundef range(i16 0, 1) %i) {
  %w = zext i8 %x to i16
  %r = mul i16 %w, 257
  ret i16 %r
}
define i16 @straddled.wrong(i8 %x, i16 noundef range(i16 0, 1) %i) {
  %s = alloca i16
  %t = getelementptr i8, ptr %s, i16 1
  store i8 %x, ptr %s
  store i8 %x, ptr %t
  %p = getelementptr i8, ptr %s, i16 %i
  %r = load i16, ptr %p, align 1
  ret i16 %r
}

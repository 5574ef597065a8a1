; Two arms that differ in a constant and a parameter fold into one, from the bottom up and through their branches.
; RUN: llathe opt -passes=tail-merge %s
; COUNT-1: call void @grow(
; COUNT-1: icmp eq
; CHECK: phi i8 [ 10, %
; RUN: llathe compile -passes=tail-merge %s -o out.wasm
; RUN: call out.wasm [e.f(1, 1, 2), e.f(0, 1, 2), e.f(1, 1e5, 2), e.f(0, 1, 1e5)]
; OUT: 10,13,110,113

; A call that may not be merged keeps the branches above it apart.
; RUN: llathe opt -passes=tail-merge %s
; EDIT: @grow(ptr @cell, i32 100) => @grow(ptr @cell, i32 100) nomerge
; COUNT-2: call void @grow(
; COUNT-2: icmp eq

@cell = global i8 0
@buffer = global [4 x i8] zeroinitializer

define void @grow(ptr %p, i32 %by) {
  %byte = trunc i32 %by to i8
  store i8 %byte, ptr %p
  ret void
}

define i32 @f(i1 %c, i32 %x, i32 %y) optsize {
entry:
  call void @reset()
  br i1 %c, label %a, label %b
a:
  %a.full = icmp eq i32 %x, 100000
  br i1 %a.full, label %a.grow, label %a.put
a.grow:
  call void @grow(ptr @cell, i32 100)
  br label %a.put
a.put:
  %a.old = load i8, ptr @cell
  %a.new = add i8 %a.old, 10
  %a.wide = zext i8 %a.new to i32
  store i32 %a.wide, ptr @buffer
  br label %done
b:
  %b.full = icmp eq i32 %y, 100000
  br i1 %b.full, label %b.grow, label %b.put
b.grow:
  call void @grow(ptr @cell, i32 100)
  br label %b.put
b.put:
  %b.old = load i8, ptr @cell
  %b.new = add i8 %b.old, 13
  %b.wide = zext i8 %b.new to i32
  store i32 %b.wide, ptr @buffer
  br label %done
done:
  %r = load i32, ptr @buffer
  ret i32 %r
}

define void @reset() {
  call void @llvm.memset.p0.i32(ptr @cell, i8 0, i32 1, i1 false)
  ret void
}

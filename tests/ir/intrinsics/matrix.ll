; Matrices hold one column after another.
; `test` gives the number of results before the first wrong one.
; RUN: llathe run %s --invoke test
; OUT: 1
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 1
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 1
; RUN: llathe compile -O2 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 1
target triple = "wasm32-unknown-unknown"

@right = internal global i32 0
@going = internal global i1 true

define i32 @test() {
  call void @cases(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i32> <i32 1, i32 0, i32 3, i32 4>, <4 x i1> <i1 0, i1 1, i1 1, i1 0>, i32 3)
  %right = load i32, ptr @right
  ret i32 %right
}

define void @cases(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %three) noinline {
  %wide = call <6 x i32> @llvm.matrix.multiply.v6i32.v4i32.v6i32(<4 x i32> %a, <6 x i32> <i32 1, i32 0, i32 0, i32 1, i32 2, i32 3>, i32 2, i32 2, i32 3)
  %tall = call <6 x i32> @llvm.matrix.transpose.v6i32(<6 x i32> %wide, i32 2, i32 3)
  %slot = alloca <6 x i32>
  call void @llvm.matrix.column.major.store.v6i32.i32(<6 x i32> %tall, ptr %slot, i32 %three, i1 false, i32 3, i32 2)
  %below = getelementptr i32, ptr %slot, i32 1
  %corner = call <4 x i32> @llvm.matrix.column.major.load.v4i32.i32(ptr %below, i32 %three, i1 false, i32 2, i32 2)
  call void @expect.lanes(<4 x i32> %corner, <4 x i32> <i32 30, i32 110, i32 40, i32 160>)
  ret void
}

define internal void @expect.lanes(<4 x i32> %found, <4 x i32> %wanted) {
  %a = bitcast <4 x i32> %found to i128
  %b = bitcast <4 x i32> %wanted to i128
  %same = icmp eq i128 %a, %b
  call void @note(i1 %same)
  ret void
}

define internal void @note(i1 %same) {
  %was = load i1, ptr @going
  %going = and i1 %was, %same
  store i1 %going, ptr @going
  %old = load i32, ptr @right
  %step = zext i1 %going to i32
  %new = add i32 %old, %step
  store i32 %new, ptr @right
  ret void
}

; Masked accesses, patterns and tables of distances.
; `test` gives the number of results before the first wrong one.
; RUN: llathe run %s --invoke test
; OUT: 8
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 8
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 8
; RUN: llathe compile -O2 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 8
target triple = "wasm32-unknown-unknown"

@far = internal constant i32 42
@table = internal constant i32 sub (i32 ptrtoint (ptr @far to i32), i32 ptrtoint (ptr @table to i32))
@right = internal global i32 0
@going = internal global i1 true

define i32 @test() {
  call void @cases(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i32> <i32 1, i32 0, i32 3, i32 4>, <4 x i1> <i1 0, i1 1, i1 1, i1 0>, i32 3)
  %right = load i32, ptr @right
  ret i32 %right
}

define void @cases(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %three) noinline {
  %slot = alloca <4 x i32>
  store <4 x i32> %b, ptr %slot
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %a, ptr %slot, <4 x i1> %m)
  %compressed = load <4 x i32>, ptr %slot
  call void @expect.lanes(<4 x i32> %compressed, <4 x i32> <i32 20, i32 30, i32 3, i32 4>)
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %slot, <4 x i1> %m, <4 x i32> %b)
  call void @expect.lanes(<4 x i32> %expanded, <4 x i32> <i32 1, i32 20, i32 30, i32 4>)
  ; The last pointer is past the end, and off.
  %pointers = getelementptr i32, ptr %slot, <4 x i32> %b
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %pointers, <4 x i1> %m, <4 x i32> %a)
  call void @expect.lanes(<4 x i32> %gathered, <4 x i32> <i32 10, i32 20, i32 4, i32 40>)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %b, <4 x ptr> %pointers, <4 x i1> %m)
  %scattered = load <4 x i32>, ptr %slot
  call void @expect.lanes(<4 x i32> %scattered, <4 x i32> <i32 0, i32 30, i32 3, i32 3>)
  %buckets = getelementptr i32, ptr %slot, <4 x i32> splat (i32 1)
  call void @llvm.experimental.vector.histogram.add.v4p0.i32(<4 x ptr> %buckets, i32 %three, <4 x i1> %m)
  %counted = load <4 x i32>, ptr %slot
  call void @expect.lanes(<4 x i32> %counted, <4 x i32> <i32 0, i32 36, i32 3, i32 3>)
  call void @llvm.experimental.memset.pattern.p0.i32.i32(ptr %slot, i32 7, i32 %three, i1 false)
  %filled = load <4 x i32>, ptr %slot
  call void @expect.lanes(<4 x i32> %filled, <4 x i32> <i32 7, i32 7, i32 7, i32 3>)
  %zero = sub i32 %three, 3
  call void @llvm.experimental.memset.pattern.p0.i128.i32(ptr %slot, i128 9, i32 %zero, i1 false)
  %untouched = load <4 x i32>, ptr %slot
  call void @expect.lanes(<4 x i32> %untouched, <4 x i32> <i32 7, i32 7, i32 7, i32 3>)
  %target = call ptr @llvm.load.relative.i32(ptr @table, i32 %zero)
  %far = load i32, ptr %target
  call void @expect.i32(i32 %far, i32 42)
  ret void
}

define internal void @expect.i32(i32 %found, i32 %wanted) {
  %same = icmp eq i32 %found, %wanted
  call void @note(i1 %same)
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

; Intrinsics that move, count and mask lanes.
; `test` gives the number of results before the first wrong one.
; RUN: llathe run %s --invoke test
; OUT: 21
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 21
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 21
; RUN: llathe compile -O2 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 21
target triple = "wasm32-unknown-unknown"

@right = internal global i32 0
@going = internal global i1 true

define i32 @test() {
  call void @cases(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i32> <i32 1, i32 0, i32 3, i32 4>, <4 x i1> <i1 0, i1 1, i1 1, i1 0>, i32 3)
  %right = load i32, ptr @right
  ret i32 %right
}

define void @cases(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %three) noinline {
  %none = icmp eq <4 x i32> %a, %b
  %first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %m, i1 true)
  call void @expect.i32(i32 %first, i32 1)
  %no.first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %none, i1 false)
  call void @expect.i32(i32 %no.first, i32 4)
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %a, <4 x i1> %m, i32 7)
  call void @expect.i32(i32 %last, i32 30)
  %no.last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %a, <4 x i1> %none, i32 7)
  call void @expect.i32(i32 %no.last, i32 7)
  %length = call i32 @llvm.experimental.get.vector.length.i32(i32 %three, i32 2, i1 false)
  call void @expect.i32(i32 %length, i32 2)
  %active = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 1, i32 %three)
  %active.wide = zext <4 x i1> %active to <4 x i32>
  call void @expect.lanes(<4 x i32> %active.wide, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  %high = sub i32 0, %three
  %no.wrap = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %high, i32 -2)
  %no.wrap.wide = zext <4 x i1> %no.wrap to <4 x i32>
  call void @expect.lanes(<4 x i32> %no.wrap.wide, <4 x i32> <i32 1, i32 0, i32 0, i32 0>)
  %p = inttoptr i32 %three to ptr
  %q = getelementptr i8, ptr %p, i32 8
  %war = call <4 x i1> @llvm.loop.dependence.war.mask.v4i1(ptr %p, ptr %q, i64 4)
  %war.wide = zext <4 x i1> %war to <4 x i32>
  call void @expect.lanes(<4 x i32> %war.wide, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  %war.back = call <4 x i1> @llvm.loop.dependence.war.mask.v4i1(ptr %q, ptr %p, i64 4)
  %war.back.wide = zext <4 x i1> %war.back to <4 x i32>
  call void @expect.lanes(<4 x i32> %war.back.wide, <4 x i32> <i32 1, i32 1, i32 1, i32 1>)
  %raw.back = call <4 x i1> @llvm.loop.dependence.raw.mask.v4i1(ptr %q, ptr %p, i64 4)
  %raw.back.wide = zext <4 x i1> %raw.back to <4 x i32>
  call void @expect.lanes(<4 x i32> %raw.back.wide, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  %raw.same = call <4 x i1> @llvm.loop.dependence.raw.mask.v4i1(ptr %p, ptr %p, i64 4)
  %raw.same.wide = zext <4 x i1> %raw.same to <4 x i32>
  call void @expect.lanes(<4 x i32> %raw.same.wide, <4 x i32> <i32 1, i32 1, i32 1, i32 1>)
  %packed = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %m, <4 x i32> %b)
  call void @expect.lanes(<4 x i32> %packed, <4 x i32> <i32 20, i32 30, i32 3, i32 4>)
  %found = call <4 x i1> @llvm.experimental.vector.match.v4i32.v2i32(<4 x i32> %a, <2 x i32> <i32 30, i32 10>, <4 x i1> %m)
  %found.wide = zext <4 x i1> %found to <4 x i32>
  call void @expect.lanes(<4 x i32> %found.wide, <4 x i32> <i32 0, i32 0, i32 1, i32 0>)
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  call void @expect.lanes(<4 x i32> %steps, <4 x i32> <i32 0, i32 1, i32 2, i32 3>)
  %reversed = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %a)
  call void @expect.lanes(<4 x i32> %reversed, <4 x i32> <i32 40, i32 30, i32 20, i32 10>)
  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @expect.lanes(<4 x i32> %left, <4 x i32> <i32 20, i32 30, i32 40, i32 1>)
  %right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @expect.lanes(<4 x i32> %right, <4 x i32> <i32 40, i32 1, i32 0, i32 3>)
  %all = call <12 x i32> @llvm.vector.interleave3.v12i32(<4 x i32> %a, <4 x i32> %b, <4 x i32> %steps)
  %middle = call <4 x i32> @llvm.vector.extract.v4i32.v12i32(<12 x i32> %all, i64 4)
  call void @expect.lanes(<4 x i32> %middle, <4 x i32> <i32 0, i32 1, i32 30, i32 3>)
  %apart = call { <4 x i32>, <4 x i32>, <4 x i32> } @llvm.vector.deinterleave3.v12i32(<12 x i32> %all)
  %second = extractvalue { <4 x i32>, <4 x i32>, <4 x i32> } %apart, 1
  call void @expect.lanes(<4 x i32> %second, <4 x i32> <i32 1, i32 0, i32 3, i32 4>)
  %inserted = call <4 x i32> @llvm.vector.insert.v4i32.v2i32(<4 x i32> %a, <2 x i32> <i32 5, i32 6>, i64 2)
  call void @expect.lanes(<4 x i32> %inserted, <4 x i32> <i32 10, i32 20, i32 5, i32 6>)
  %sums = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v12i32(<4 x i32> %b, <12 x i32> %all)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %sums)
  call void @expect.i32(i32 %sum, i32 122)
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

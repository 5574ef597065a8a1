; `llvm.vp.*` works on the lanes that are on, among the first so many.
; `test` gives the number of results before the first wrong one.
; RUN: llathe run %s --invoke test
; OUT: 10
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 10
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 10
; RUN: llathe compile -O2 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 10
target triple = "wasm32-unknown-unknown"

@right = internal global i32 0
@going = internal global i1 true

define i32 @test() {
  call void @cases(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i32> <i32 1, i32 0, i32 3, i32 4>, <4 x i1> <i1 0, i1 1, i1 1, i1 0>, i32 3)
  %right = load i32, ptr @right
  ret i32 %right
}

define void @cases(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %three) noinline {
  %sum = call <4 x i32> @llvm.vp.add.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %three)
  %kept = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %m, <4 x i32> %sum, <4 x i32> %b, i32 2)
  call void @expect.lanes(<4 x i32> %kept, <4 x i32> <i32 1, i32 20, i32 3, i32 4>)
  %odd = xor <4 x i1> %m, splat (i1 true)
  ; A lane that is off would divide by zero.
  %quotient = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %odd, i32 4)
  %chosen = call <4 x i32> @llvm.vp.select.v4i32(<4 x i1> %odd, <4 x i32> %quotient, <4 x i32> %a, i32 4)
  call void @expect.lanes(<4 x i32> %chosen, <4 x i32> <i32 10, i32 20, i32 30, i32 10>)
  %less = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %b, <4 x i32> splat (i32 2), metadata !"slt", <4 x i1> splat (i1 true), i32 4)
  %less.wide = zext <4 x i1> %less to <4 x i32>
  call void @expect.lanes(<4 x i32> %less.wide, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  %total = call i32 @llvm.vp.reduce.add.v4i32(i32 5, <4 x i32> %a, <4 x i1> %odd, i32 %three)
  call void @expect.i32(i32 %total, i32 15)
  %least = call i32 @llvm.vp.reduce.umin.v4i32(i32 99, <4 x i32> %a, <4 x i1> %m, i32 %three)
  call void @expect.i32(i32 %least, i32 20)
  %floats = call <4 x float> @llvm.vp.sitofp.v4f32.v4i32(<4 x i32> %a, <4 x i1> splat (i1 true), i32 4)
  call void @expect.floats(<4 x float> %floats, <4 x float> <float 10.0, float 20.0, float 30.0, float 40.0>)
  %product = call float @llvm.vp.reduce.fmul.v4f32(float 0.5, <4 x float> %floats, <4 x i1> %m, i32 4)
  call void @expect.float(float %product, float 300.0)
  %nothing = call float @llvm.vp.reduce.fadd.v4f32(float -0.0, <4 x float> %floats, <4 x i1> %m, i32 1)
  call void @expect.float(float %nothing, float -0.0)
  %zeros = call <4 x i32> @llvm.vp.ctlz.v4i32(<4 x i32> %b, i1 false, <4 x i1> splat (i1 true), i32 4)
  call void @expect.lanes(<4 x i32> %zeros, <4 x i32> <i32 31, i32 32, i32 30, i32 29>)
  %slot = alloca [3 x i32], align 16
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %a, ptr %slot, <4 x i1> splat (i1 true), i32 %three)
  %loaded = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr %slot, <4 x i1> splat (i1 true), i32 %three)
  %whole = insertelement <4 x i32> %loaded, i32 0, i32 3
  call void @expect.lanes(<4 x i32> %whole, <4 x i32> <i32 10, i32 20, i32 30, i32 0>)
  ret void
}

define internal void @expect.float(float %found, float %wanted) {
  %a = bitcast float %found to i32
  %b = bitcast float %wanted to i32
  %same = icmp eq i32 %a, %b
  call void @note(i1 %same)
  ret void
}

define internal void @expect.floats(<4 x float> %found, <4 x float> %wanted) {
  %a = bitcast <4 x float> %found to i128
  %b = bitcast <4 x float> %wanted to i128
  %same = icmp eq i128 %a, %b
  call void @note(i1 %same)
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

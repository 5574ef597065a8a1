; Fixed-point, carry-less and constrained arithmetic, and the parts of floating-point numbers.
; `test` gives the number of results before the first wrong one.
; RUN: llathe run %s --invoke test
; OUT: 14
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 14
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 14
; RUN: llathe compile -O2 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm e.test()
; OUT: 14
target triple = "wasm32-unknown-unknown"

@right = internal global i32 0
@going = internal global i1 true

define i32 @test() {
  call void @cases(i32 3, double -2.5, <4 x float> <float 12.0, float 0x36A0000000000000, float -0.0, float 0x7FF0000000000000>)
  %right = load i32, ptr @right
  ret i32 %right
}

define void @cases(i32 %three, double %x, <4 x float> %v) noinline {
  %product = call i32 @llvm.smul.fix.i32(i32 %three, i32 -6, i32 1)
  call void @expect.i32(i32 %product, i32 -9)
  %most = call i32 @llvm.umul.fix.sat.i32(i32 %three, i32 -1, i32 1)
  call void @expect.i32(i32 %most, i32 -1)
  %quotient = call i32 @llvm.sdiv.fix.i32(i32 %three, i32 -4, i32 1)
  call void @expect.i32(i32 %quotient, i32 -2)
  %least = call i32 @llvm.sdiv.fix.sat.i32(i32 %three, i32 -1, i32 31)
  call void @expect.i32(i32 %least, i32 -2147483648)
  %carryless = call i32 @llvm.clmul.i32(i32 %three, i32 -2147483641)
  call void @expect.i32(i32 %carryless, i32 -2147483639)
  %half = call i16 @llvm.convert.to.fp16.f64(double %x)
  call void @expect.i16(i16 %half, i16 -16128)
  %back = call double @llvm.convert.from.fp16.f64(i16 %half)
  call void @expect.double(double %back, double -2.5)
  %parts = call { double, double } @llvm.modf.f64(double %x)
  %fraction = extractvalue { double, double } %parts, 0
  call void @expect.double(double %fraction, double -0.5)
  %split = call { <4 x float>, <4 x i32> } @llvm.frexp.v4f32.v4i32(<4 x float> %v)
  %fractions = extractvalue { <4 x float>, <4 x i32> } %split, 0
  call void @expect.floats(<4 x float> %fractions, <4 x float> <float 0.75, float 0.5, float -0.0, float 0x7FF0000000000000>)
  %powers = extractvalue { <4 x float>, <4 x i32> } %split, 1
  %finite = insertelement <4 x i32> %powers, i32 0, i32 3
  call void @expect.lanes(<4 x i32> %finite, <4 x i32> <i32 4, i32 -148, i32 0, i32 0>)
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @expect.double(double %sum, double -1.5)
  %whole = call double @llvm.experimental.constrained.trunc.f64(double %x, metadata !"fpexcept.strict")
  call void @expect.double(double %whole, double -2.0)
  %integer = call i32 @llvm.experimental.constrained.fptosi.i32.f64(double %x, metadata !"fpexcept.strict")
  call void @expect.i32(i32 %integer, i32 -2)
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %x, double 0.0, metadata !"olt", metadata !"fpexcept.strict")
  call void @expect.i1(i1 %less, i1 true)
  ret void
}

define internal void @expect.double(double %found, double %wanted) {
  %a = bitcast double %found to i64
  %b = bitcast double %wanted to i64
  %same = icmp eq i64 %a, %b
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

define internal void @expect.i1(i1 %found, i1 %wanted) {
  %same = icmp eq i1 %found, %wanted
  call void @note(i1 %same)
  ret void
}

define internal void @expect.i16(i16 %found, i16 %wanted) {
  %same = icmp eq i16 %found, %wanted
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

; The builtins of `fp16` need no instruction of that feature: max(2 * 1.5 + 0.25, 0.25), and the negated product.
; RUN: llathe compile -mattr=+relaxed-simd %s -o out.wasm
; RUN: call out.wasm e.f(64, 1.5)
; OUT: 3.25
; RUN: llathe compile -mattr=+relaxed-simd %s -o out.wasm
; EDIT: relaxed.madd => relaxed.nmadd
; EDIT: pmax => pmin
; RUN: call out.wasm e.f(64, 1.5)
; OUT: -2.75
define float @f(ptr %p, float %x) {
  call void @llvm.wasm.storef16.f32(float %x, ptr %p)
  %loaded = call float @llvm.wasm.loadf16.f32(ptr %p)
  %a = call <8 x half> @llvm.wasm.splat.f16x8(float %loaded)
  %b = call <8 x half> @llvm.wasm.replace.lane.f16x8(<8 x half> %a, i32 5, float 2.0)
  %sum = call <8 x half> @llvm.wasm.relaxed.madd.v8f16(<8 x half> %a, <8 x half> %b, <8 x half> splat (half 0.25))
  %bound = call <8 x half> @llvm.wasm.pmax.v8f16(<8 x half> splat (half 0.25), <8 x half> %sum)
  %lane = call float @llvm.wasm.extract.lane.f16x8(<8 x half> %bound, i32 5)
  ret float %lane
}

declare void @llvm.wasm.storef16.f32(float, ptr)
declare float @llvm.wasm.loadf16.f32(ptr)
declare <8 x half> @llvm.wasm.splat.f16x8(float)
declare <8 x half> @llvm.wasm.replace.lane.f16x8(<8 x half>, i32, float)
declare <8 x half> @llvm.wasm.relaxed.madd.v8f16(<8 x half>, <8 x half>, <8 x half>)
declare <8 x half> @llvm.wasm.pmax.v8f16(<8 x half>, <8 x half>)
declare float @llvm.wasm.extract.lane.f16x8(<8 x half>, i32)

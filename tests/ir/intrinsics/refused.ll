; An intrinsic that is not covered, or is called with types that it cannot have, is refused by name.
; RUN: llathe compile %s -o out.wasm
; EXIT: 1
; CHECK: llvm.set.rounding cannot be compiled
; RUN: llathe compile types.ll -o out.wasm
; EXIT: 1
; CHECK: llvm.vp.add.v4f32 cannot be compiled to WebAssembly with these arguments
; RUN: llathe compile guard.ll -o out.wasm
; EXIT: 1
; CHECK: llvm.type.test guards control flow
define void @f() {
  call void @llvm.set.rounding(i32 0)
  ret void
}

; FILE: types.ll
define <4 x float> @f(<4 x float> %x, <4 x i1> %mask) {
  %sum = call <4 x float> @llvm.vp.add.v4f32(<4 x float> %x, <4 x float> %x, <4 x i1> %mask, i32 4)
  ret <4 x float> %sum
}

; FILE: guard.ll
define i1 @f(ptr %p) {
  %fits = call i1 @llvm.type.test(ptr %p, metadata !"type")
  ret i1 %fits
}

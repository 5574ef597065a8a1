; A load that goes into a lane is delayed to there, but not past an atomic operation, which may write what it read.
; RUN: llathe compile -O0 %s -o out.wasm -mattr=+simd128,+atomics -print-stages=flow
; CHECK: *** After flow: @delayed ***
; CHECK: v128.load32_lane
; CHECK: *** After flow: @kept ***
; CHECK-NOT: v128.load32_lane
; RUN: call out.wasm e.kept(16, 32), new Int32Array(e.memory.buffer, 16, 8)
; OUT: 7,0,0,0,0,0,0,0

define void @delayed(ptr %p, ptr %q) {
  %vector = load <4 x i32>, ptr %q
  %old = load i32, ptr %p
  %r = insertelement <4 x i32> %vector, i32 %old, i32 1
  store <4 x i32> %r, ptr %q
  ret void
}

define void @kept(ptr %p, ptr %q) {
  %vector = load <4 x i32>, ptr %q
  %old = load i32, ptr %p
  store atomic i32 7, ptr %p seq_cst, align 4
  %r = insertelement <4 x i32> %vector, i32 %old, i32 1
  store <4 x i32> %r, ptr %q
  ret void
}

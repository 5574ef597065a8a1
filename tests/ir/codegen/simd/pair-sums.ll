; Sums of neighbouring lanes that were extended, or of their products, are one instruction.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm -print-stages=flow
; COUNT-0: extend_
; CHECK-LABEL: @pairs
; CHECK: i32x4.extadd_pairwise_i16x8_s
; CHECK-LABEL: @products
; CHECK: i32x4.dot_i16x8_s
; RUN: call out.wasm new Int16Array(e.memory.buffer, 16).set([1, 2, -3, 4, 5, 6, 7, -8]), [e.pairs(16), e.products(16)]
; OUT: 1,204

; Unsigned factors do not fit, and other lanes are no neighbours.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm -print-stages=flow
; EDIT: sext => zext
; EDIT: i32 1, i32 3 => i32 3, i32 1
; COUNT-0: dot_
; COUNT-0: extadd
; RUN: call out.wasm new Int16Array(e.memory.buffer, 16).set([1, 2, -3, 4, 5, 6, 7, -8]), [e.pairs(16), e.products(16)]
; OUT: 65535,-1441588

define i32 @pairs(ptr %p) {
  %v = load <8 x i16>, ptr %p
  %even = shufflevector <8 x i16> %v, <8 x i16> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i16> %v, <8 x i16> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %a = sext <4 x i16> %even to <4 x i32>
  %b = sext <4 x i16> %odd to <4 x i32>
  %sums = add <4 x i32> %a, %b
  %r = extractelement <4 x i32> %sums, i32 1
  ret i32 %r
}

define i32 @products(ptr %p) {
  %v = load <8 x i16>, ptr %p
  %wide = sext <8 x i16> %v to <8 x i32>
  %squares = mul <8 x i32> %wide, %wide
  %r = call i32 @llvm.vector.reduce.add(<8 x i32> %squares)
  ret i32 %r
}

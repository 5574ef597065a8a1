; As with `llc`, a vector whose lanes are no power of two is one `v128` only if the next power fills that exactly.
; RUN: llathe compile -c -mattr=+simd128 %s -o out.o
; RUN: wat out.o
; CHECK: (func (param v128 v128 v128) (result v128))
; CHECK: (func (param i32 i32 i32 i64 i64 i64))
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm [e.last(9), e.bit(0xfd), e.bit(0x02)]
; OUT: 9,0,1
target triple = "wasm32-unknown-unknown"

define <5 x i16> @whole(<5 x i16> %x, <9 x i8> %y, <3 x float> %z) {
  ret <5 x i16> %x
}

define void @apart(<3 x i16> %x, <3 x i64> %y) {
  ret void
}

define i16 @last(i16 %x) {
  %in = insertelement <5 x i16> zeroinitializer, i16 %x, i32 4
  %out = call <5 x i16> @whole(<5 x i16> %in, <9 x i8> zeroinitializer, <3 x float> zeroinitializer)
  %last = extractelement <5 x i16> %out, i32 4
  ret i16 %last
}

; The bits past the last lane of a mask in memory are padding.
define i32 @bit(i8 %byte) {
  %slot = alloca i8
  store volatile i8 %byte, ptr %slot
  %mask = load <2 x i1>, ptr %slot
  %lane = extractelement <2 x i1> %mask, i32 1
  %bit = zext i1 %lane to i32
  ret i32 %bit
}

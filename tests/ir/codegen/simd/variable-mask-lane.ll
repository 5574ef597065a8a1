; A variable lane of a mask is a bit of its bitmask, and needs no select for each lane.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm -print-stages=flow
; CHECK: bitmask
; COUNT-0: extract_lane
; RUN: call out.wasm [0, 1, 2, 15].map(i => e.read(0x8005, i))
; OUT: 1,0,1,1
; RUN: call out.wasm [e.write(0x8005, 1, 1), e.write(0x8005, 15, 0), e.write(0x8005, 2, 1)]
; OUT: 32775,5,32773

define zeroext i1 @read(i16 %bits, i32 %lane) {
  %mask = bitcast i16 %bits to <16 x i1>
  %r = extractelement <16 x i1> %mask, i32 %lane
  ret i1 %r
}

define zeroext i16 @write(i16 %bits, i32 %lane, i1 %on) {
  %mask = bitcast i16 %bits to <16 x i1>
  %new = insertelement <16 x i1> %mask, i1 %on, i32 %lane
  %r = bitcast <16 x i1> %new to i16
  ret i16 %r
}

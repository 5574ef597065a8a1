; A masked access touches only the lanes that are on, also where the others lie past the end of memory.
; RUN: llathe compile -O0 -mattr=+simd128 %s -o out.wasm
; RUN: call out.wasm [0, 5, 15].map(on => (w => (w.fill(9), e.put(16, on), w.join("")))(new Int32Array(e.memory.buffer, 16, 4)))
; OUT: 9999,1939,1234
; RUN: call out.wasm (end => (e.put(end - 8, 3), [e.get(end - 8, 3), e.get(end - 16, 12), e.get(-16, 0), e.get(-4, 0)]))(e.memory.buffer.byteLength)
; OUT: 203,203,400,400

define void @put(ptr %p, i4 %on) {
  %mask = bitcast i4 %on to <4 x i1>
  call void @llvm.masked.store(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %p, <4 x i1> %mask)
  ret void
}

define i32 @get(ptr %p, i4 %on) {
  %mask = bitcast i4 %on to <4 x i1>
  %v = call <4 x i32> @llvm.masked.load(ptr %p, <4 x i1> %mask, <4 x i32> splat (i32 100))
  %r = call i32 @llvm.vector.reduce.add(<4 x i32> %v)
  ret i32 %r
}

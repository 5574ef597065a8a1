; A copy of unknown length goes through a helper, which is right at every length and overlap.
; RUN: llathe compile %s -o out.wasm
; RUN: wat out.wasm
; CHECK: call $.Lcopy
; RUN: call out.wasm [...Array(70).keys()].flatMap(n => [-40, -9, -1, 0, 1, 3, 17, 40].filter(by => { \
; RUN:   const bytes = new Uint8Array(e.memory.buffer, 0, 256); bytes.forEach((_, i) => bytes[i] = i); \
; RUN:   const right = bytes.slice().copyWithin(100 + by, 100, 100 + n); e.f(100 + by, 100, n); \
; RUN:   return bytes.join() != right.join() })).length
; OUT: 0

; An empty copy does not look at its pointers.
; RUN: call out.wasm e.f(-1, -1, 0)
; OUT: undefined

; The helper is not worth its bytes where size is the aim.
; RUN: llathe compile %s -o out.wasm
; EDIT: %len) { => %len) optsize {
; RUN: wat out.wasm
; COUNT-0: call $

; Unless there are many such copies.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: %len) { => %len) optsize {
; EDIT: ret void => COPIES COPIES COPIES ret void
; EDIT: COPIES => COPY COPY COPY
; EDIT: COPY => call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %len, i1 false)
; RUN: wat out.wasm
; COUNT-10: call $.Lcopy

define void @f(ptr %to, ptr %from, i32 %len) {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %len, i1 false)
  ret void
}

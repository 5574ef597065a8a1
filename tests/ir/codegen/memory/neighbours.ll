; `p[i + 1]` is an offset from `p[i]` once that has been accessed, although the index may wrap.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=flow
; CHECK: i32.load offset=4
; RUN: call out.wasm new Int32Array(e.memory.buffer, 16).set([3, 4]), e.f(20, -1)
; OUT: 7

; An address that is only computed may lie anywhere, here just below zero.
; RUN: llathe compile -O0 %s -o out.wasm -print-stages=flow
; EDIT: load i32, ptr %first => ptrtoint ptr %first to i32
; COUNT-0: offset=4
; RUN: call out.wasm e.f(0, -1)
; OUT: -4

define i32 @f(ptr %p, i32 %i) {
  %first = getelementptr i32, ptr %p, i32 %i
  %a = load i32, ptr %first
  %j = add i32 %i, 1
  %second = getelementptr i32, ptr %p, i32 %j
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

; Edges that bring the same value to a phi share one copy of it, although another value comes between them.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; COUNT-1: i32.const 1000000
; COUNT-1: i32.const 2000000
; RUN: call out.wasm [0, 1, 2, 3, 4, 5, 6].map(e.f)
; OUT: 1000000,2000000,1000000,2000000,1000000,2000000,6

define i32 @f(i32 %x) {
b0:
  %c0 = icmp eq i32 %x, 0
  br i1 %c0, label %done, label %b1
b1:
  %c1 = icmp eq i32 %x, 1
  br i1 %c1, label %done, label %b2
b2:
  %c2 = icmp eq i32 %x, 2
  br i1 %c2, label %done, label %b3
b3:
  %c3 = icmp eq i32 %x, 3
  br i1 %c3, label %done, label %b4
b4:
  %c4 = icmp eq i32 %x, 4
  br i1 %c4, label %done, label %b5
b5:
  %c5 = icmp eq i32 %x, 5
  br i1 %c5, label %done, label %b6
b6:
  br label %done
done:
  %r = phi i32 [1000000, %b0], [2000000, %b1], [1000000, %b2], [2000000, %b3], [1000000, %b4], [2000000, %b5], [%x, %b6]
  ret i32 %r
}

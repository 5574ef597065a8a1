; Two latches share their end. The block before the loop ends alike, but would become part of the loop.
; RUN: llathe opt -passes=tail-merge %s
; COUNT-2: store i32 100000
; RUN: llathe compile -passes=tail-merge %s -o out.wasm
; RUN: call out.wasm e.f(9)
; OUT: 10

; For speed, each latch keeps its own jump.
; RUN: llathe opt -passes=tail-merge %s
; EDIT: optsize => nounwind
; COUNT-3: store i32 100000

@cell = global i32 0

define i32 @f(i6 %n) optsize {
entry:
  store i32 100000, ptr @cell
  br label %loop
loop:
  %i = phi i6 [0, %entry], [%one, %odd], [%two, %even]
  %done = icmp uge i6 %i, %n
  br i1 %done, label %exit, label %body
body:
  %is.odd = trunc i6 %i to i1
  br i1 %is.odd, label %odd, label %even
odd:
  %one = add nuw i6 %i, 1
  store i32 100000, ptr @cell
  br label %loop
even:
  %two = add nuw i6 %i, 2
  store i32 100000, ptr @cell
  br label %loop
exit:
  %r = zext i6 %i to i32
  ret i32 %r
}

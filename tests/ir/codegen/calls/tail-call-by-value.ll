; A tail call may exchange what it was passed by value. The third argument lies in the frame that the call gives up,
; which the callee then writes over.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [1_000_000, 1_000_001].map(e.f)
; OUT: 7,-7

define internal i32 @step(ptr byval(i32) %a, ptr byval(i32) %b, ptr byval(i32) %n) "target-features"="+tail-call" {
  %less = alloca i32
  call void @llvm.memset(ptr %less, i8 0, i32 4, i1 true)
  %left = load i32, ptr %n
  %is.zero = icmp eq i32 %left, 0
  br i1 %is.zero, label %done, label %more
done:
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %difference = sub i32 %x, %y
  ret i32 %difference
more:
  %fewer = sub i32 %left, 1
  store i32 %fewer, ptr %less
  %r = musttail call i32 @step(ptr byval(i32) %b, ptr byval(i32) %a, ptr byval(i32) %less)
  ret i32 %r
}

@ten = constant i32 10
@three = constant i32 3

define i32 @f(i32 %count) {
  %n = alloca i32
  store i32 %count, ptr %n
  %r = call i32 @step(ptr byval(i32) @ten, ptr byval(i32) @three, ptr byval(i32) %n)
  ret i32 %r
}

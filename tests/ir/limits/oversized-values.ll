; An aggregate that is too large for locals lives in the frame, wherever passes take it.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.f(1), e.f(2), e.f(3), e.moved(8)]
; OUT: 75,57,75,8
; RUN: llathe compile -O2 %s -o out.wasm
; RUN: call out.wasm [e.f(1), e.f(2), e.f(3), e.moved(8)]
; OUT: 75,57,75,8
target triple = "wasm32-unknown-unknown"

%Large = type { i32, [40000 x i8] }
@source = global %Large zeroinitializer
@target = global %Large zeroinitializer

; The two values change places in each iteration.
define i32 @f(i32 %trips) {
entry:
  store i32 %trips, ptr @source
  %loaded = load %Large, ptr @source
  %seven = insertvalue %Large %loaded, i32 7, 0
  br label %loop
loop:
  %a = phi %Large [ %seven, %entry ], [ %b, %loop ]
  %b = phi %Large [ { i32 5, [40000 x i8] zeroinitializer }, %entry ], [ %a, %loop ]
  %iv = phi i32 [ 1, %entry ], [ %next, %loop ]
  %tens = extractvalue %Large %a, 0
  %next = add i32 %iv, 1
  %again = icmp ult i32 %iv, %trips
  br i1 %again, label %loop, label %exit
exit:
  %chosen = select i1 %again, %Large %a, %Large %b
  store %Large %chosen, ptr @target
  %ones = load i32, ptr @target
  %scaled = mul i32 %tens, 10
  %sum = add i32 %scaled, %ones
  ret i32 %sum
}

; `sroa` takes the copy in between away.
define i32 @moved(i32 %x) {
  %copy = alloca %Large
  store volatile i32 %x, ptr @source
  %in = load %Large, ptr @source
  store %Large %in, ptr %copy
  store volatile i32 0, ptr @source
  %out = load %Large, ptr %copy
  store %Large %out, ptr @target
  %first = load volatile i32, ptr @target
  ret i32 %first
}

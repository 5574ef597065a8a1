; The values that an engine has no locals for go to the stack, which each way out gives back.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.fill(), [e.f(0), e.f(1), e.f(2)], [e.moved(), e.last()]
; OUT: 0,26002
target triple = "wasm32-unknown-unknown"

@words = global [26000 x i32] zeroinitializer
@numbers = global [26000 x double] zeroinitializer

define void @fill() {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %word = getelementptr i32, ptr @words, i32 %index
  store i32 %next, ptr %word
  %number = getelementptr double, ptr @numbers, i32 %index
  %float = sitofp i32 %next to double
  store double %float, ptr %number
  %again = icmp ult i32 %next, 26000
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @clear() noinline {
  store [26000 x i32] zeroinitializer, ptr @words
  store [26000 x double] zeroinitializer, ptr @numbers
  ret void
}

define void @f(i32 %way) noinline {
entry:
  %words = load [26000 x i32], ptr @words
  %numbers = load [26000 x double], ptr @numbers
  call void @clear()
  store [26000 x i32] %words, ptr @words
  store [26000 x double] %numbers, ptr @numbers
  %is.early = icmp eq i32 %way, 0
  br i1 %is.early, label %exit, label %more
more:
  %last = getelementptr i32, ptr @words, i32 25999
  %old = load i32, ptr %last
  %new = add i32 %old, 1
  store i32 %new, ptr %last
  br label %exit
exit:
  ret void
}

; How far a call moves the stack pointer.
define i32 @moved() {
  %before = call ptr @llvm.stacksave()
  call void @f(i32 0)
  %after = call ptr @llvm.stacksave()
  %moved = icmp ne ptr %before, %after
  %result = zext i1 %moved to i32
  ret i32 %result
}

; The first word that is not its index plus one, if the numbers up to it are right.
define i32 @last() {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %word.at = getelementptr i32, ptr @words, i32 %index
  %word = load i32, ptr %word.at
  %number.at = getelementptr double, ptr @numbers, i32 %index
  %number = load double, ptr %number.at
  %whole = fptosi double %number to i32
  %word.fits = icmp eq i32 %word, %next
  %number.fits = icmp eq i32 %whole, %next
  %again = and i1 %word.fits, %number.fits
  br i1 %again, label %loop, label %exit
exit:
  %result = select i1 %number.fits, i32 %word, i32 %index
  ret i32 %result
}

; Something of each kind that the binding has a question about.
source_filename = "sample.c"
target datalayout = "e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i8, double }
%packed = type <{ i8, i32, %pair }>
%hidden = type opaque
%empty = type {}

@number = internal global i32 -5, align 4
@text = private unnamed_addr constant [3 x i8] c"hi\00"
@pairs = weak hidden global [2 x %pair] zeroinitializer
@tight = linkonce global %packed <{ i8 1, i32 2, %pair { i8 3, double 4.500000e+00 } }>
@elsewhere = extern_weak global %hidden
@nothing = dllexport global %empty undef #1
@other_name = alias i32, ptr @number

declare noalias ptr @make(i64 noundef signext, ptr nonnull, ...) nounwind
declare i32 @personality(...)
declare i32 @llvm.smax.i32(i32, i32)

define linkonce_odr i32 @walk(ptr noalias %p, i32 %n, <2 x float> %v, { i32, i1 } %0) #0 personality ptr @personality {
entry:
  %slot = alloca %pair, align 8
  %field = getelementptr inbounds %pair, ptr %slot, i32 0, i32 1
  store double 1.500000e+00, ptr %field, align 8
  store [2 x i32] [i32 1, i32 2], ptr %p, align 4
  store [2 x ptr] [ptr @number, ptr null], ptr %p, align 8
  store %pair { i8 1, double 2.000000e+00 }, ptr @other_name, align 8
  store <2 x i1> <i1 true, i1 false>, ptr getelementptr (i8, ptr @pairs, i64 8), align 1
  store i128 340282366920938463463374607431768211455, ptr null, align 16
  store half 0xH3C00, ptr %p, align 2
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %loop, label %1

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  switch i32 %next, label %loop [
    i32 7, label %1
    i32 9, label %done
  ]

1:
  %made = invoke ptr (i64, ptr, ...) @make(i64 signext 8, ptr @text, i32 poison) cold to label %done unwind label %failed

failed:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught

done:
  %first = extractvalue { i32, i1 } %0, 0
  %both = insertvalue { i32, i1 } undef, i32 %first, 0
  %mixed = shufflevector <2 x float> %v, <2 x float> zeroinitializer, <2 x i32> <i32 1, i32 2>
  %sum = fadd fast <2 x float> %mixed, <float 1.000000e+00, float 2.000000e+00>
  %larger = call i32 @llvm.smax.i32(i32 %first, i32 %n)
  call void asm sideeffect "nop", ""()
  %chosen = select i1 %positive, i32 %larger, i32 -1
  ret i32 %chosen
}

attributes #0 = { noinline optsize "key"="value" }
attributes #1 = { "place"="here" }

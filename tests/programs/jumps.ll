; ModuleID = 'jumps.c'
source_filename = "jumps.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

@jump = global ptr @longjmp, align 4
@first = internal global [32 x i64] zeroinitializer, align 16
@second = internal global [32 x i64] zeroinitializer, align 16

; Function Attrs: noreturn
declare void @longjmp(ptr noundef, i32 noundef) #0

; Function Attrs: nounwind
define i32 @returned(i32 noundef %0) #1 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
  %4 = call i32 @setjmp(ptr noundef @first) #6
  switch i32 %4, label %10 [
    i32 0, label %5
    i32 1, label %8
    i32 -5, label %9
  ]

5:                                                ; preds = %1
  %6 = load i32, ptr %3, align 4
  %7 = call i32 @descend(ptr noundef @first, i32 noundef 3, i32 noundef %6)
  store i32 %7, ptr %2, align 4
  br label %11

8:                                                ; preds = %1
  store i32 100, ptr %2, align 4
  br label %11

9:                                                ; preds = %1
  store i32 105, ptr %2, align 4
  br label %11

10:                                               ; preds = %1
  store i32 999, ptr %2, align 4
  br label %11

11:                                               ; preds = %10, %9, %8, %5
  %12 = load i32, ptr %2, align 4
  ret i32 %12
}

; Function Attrs: returns_twice
declare i32 @setjmp(ptr noundef) #2

; Function Attrs: noinline nounwind
define internal i32 @descend(ptr noundef %0, i32 noundef %1, i32 noundef %2) #3 {
  %4 = alloca ptr, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca [2048 x i8], align 16
  store ptr %0, ptr %4, align 4
  store i32 %1, ptr %5, align 4
  store i32 %2, ptr %6, align 4
  call void @llvm.lifetime.start.p0(ptr %7) #7
  %8 = load i32, ptr %5, align 4
  %9 = getelementptr inbounds [2048 x i8], ptr %7, i32 0, i32 %8
  store volatile i8 1, ptr %9, align 1
  %10 = load i32, ptr %5, align 4
  %11 = icmp eq i32 %10, 0
  br i1 %11, label %12, label %16

12:                                               ; preds = %3
  %13 = load volatile ptr, ptr @jump, align 4
  %14 = load ptr, ptr %4, align 4
  %15 = load i32, ptr %6, align 4
  call void %13(ptr noundef %14, i32 noundef %15)
  br label %16

16:                                               ; preds = %12, %3
  %17 = load ptr, ptr %4, align 4
  %18 = load i32, ptr %5, align 4
  %19 = sub nsw i32 %18, 1
  %20 = load i32, ptr %6, align 4
  %21 = call i32 @descend(ptr noundef %17, i32 noundef %19, i32 noundef %20)
  %22 = load i32, ptr %5, align 4
  %23 = getelementptr inbounds [2048 x i8], ptr %7, i32 0, i32 %22
  %24 = load volatile i8, ptr %23, align 1
  %25 = sext i8 %24 to i32
  %26 = add nsw i32 %21, %25
  call void @llvm.lifetime.end.p0(ptr %7) #7
  ret i32 %26
}

; Function Attrs: nounwind
define i32 @repeated(i32 noundef %0) #1 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca ptr, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #7
  store volatile i32 0, ptr %3, align 4
  %6 = call i32 @setjmp(ptr noundef @first) #6
  %7 = load volatile i32, ptr %3, align 4
  %8 = add nsw i32 %7, 1
  store volatile i32 %8, ptr %3, align 4
  %9 = load i32, ptr %2, align 4
  %10 = icmp slt i32 %8, %9
  br i1 %10, label %11, label %21

11:                                               ; preds = %1
  %12 = load i32, ptr %2, align 4
  %13 = call ptr @llvm.stacksave.p0()
  store ptr %13, ptr %4, align 4
  %14 = alloca i8, i32 %12, align 16
  store i32 %12, ptr %5, align 4
  %15 = getelementptr inbounds i8, ptr %14, i32 0
  store volatile i8 1, ptr %15, align 16
  %16 = getelementptr inbounds i8, ptr %14, i32 0
  %17 = load volatile i8, ptr %16, align 16
  %18 = sext i8 %17 to i32
  %19 = call i32 @descend(ptr noundef @first, i32 noundef 2, i32 noundef %18)
  %20 = load ptr, ptr %4, align 4
  call void @llvm.stackrestore.p0(ptr %20)
  br label %21

21:                                               ; preds = %11, %1
  %22 = load volatile i32, ptr %3, align 4
  call void @llvm.lifetime.end.p0(ptr %3) #7
  ret i32 %22
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #5

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

; Function Attrs: nounwind
define i32 @nested(ptr noundef %0, i32 noundef %1, i32 noundef %2) #1 {
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca [32 x i64], align 16
  %9 = alloca i32, align 4
  store ptr %0, ptr %5, align 4
  store i32 %1, ptr %6, align 4
  store i32 %2, ptr %7, align 4
  call void @llvm.lifetime.start.p0(ptr %8) #7
  %10 = getelementptr inbounds [32 x i64], ptr %8, i32 0, i32 0
  %11 = call i32 @setjmp(ptr noundef %10) #6
  %12 = icmp ne i32 %11, 0
  br i1 %12, label %13, label %15

13:                                               ; preds = %3
  %14 = load i32, ptr %6, align 4
  store i32 %14, ptr %4, align 4
  store i32 1, ptr %9, align 4
  br label %33

15:                                               ; preds = %3
  %16 = load i32, ptr %6, align 4
  %17 = load i32, ptr %7, align 4
  %18 = icmp eq i32 %16, %17
  br i1 %18, label %19, label %20

19:                                               ; preds = %15
  store ptr %8, ptr %5, align 4
  br label %20

20:                                               ; preds = %19, %15
  %21 = load i32, ptr %6, align 4
  %22 = icmp eq i32 %21, 0
  br i1 %22, label %23, label %26

23:                                               ; preds = %20
  %24 = load ptr, ptr %5, align 4
  %25 = getelementptr inbounds [32 x i64], ptr %24, i32 0, i32 0
  call void @longjmp(ptr noundef %25, i32 noundef 1) #8
  unreachable

26:                                               ; preds = %20
  %27 = load ptr, ptr %5, align 4
  %28 = load i32, ptr %6, align 4
  %29 = sub nsw i32 %28, 1
  %30 = load i32, ptr %7, align 4
  %31 = call i32 @nested(ptr noundef %27, i32 noundef %29, i32 noundef %30)
  %32 = add nsw i32 10, %31
  store i32 %32, ptr %4, align 4
  store i32 1, ptr %9, align 4
  br label %33

33:                                               ; preds = %26, %13
  call void @llvm.lifetime.end.p0(ptr %8) #7
  %34 = load i32, ptr %4, align 4
  ret i32 %34
}

; Function Attrs: noinline nounwind
define i32 @opaque(i32 noundef %0) #3 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #7
  %4 = load i32, ptr %2, align 4
  store volatile i32 %4, ptr %3, align 4
  %5 = load volatile i32, ptr %3, align 4
  call void @llvm.lifetime.end.p0(ptr %3) #7
  ret i32 %5
}

; Function Attrs: nounwind
define i32 @branches(i32 noundef %0) #1 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca double, align 8
  store i32 %0, ptr %3, align 4
  %7 = load i32, ptr %3, align 4
  %8 = and i32 %7, 1
  %9 = icmp ne i32 %8, 0
  br i1 %9, label %10, label %22

10:                                               ; preds = %1
  call void @llvm.lifetime.start.p0(ptr %4) #7
  %11 = load i32, ptr %3, align 4
  %12 = call i32 @opaque(i32 noundef %11)
  %13 = mul nsw i32 %12, 3
  store i32 %13, ptr %4, align 4
  %14 = call i32 @setjmp(ptr noundef @first) #6
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %16, label %18

16:                                               ; preds = %10
  %17 = load i32, ptr %4, align 4
  store i32 %17, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %19

18:                                               ; preds = %10
  store i32 0, ptr %5, align 4
  br label %19

19:                                               ; preds = %18, %16
  call void @llvm.lifetime.end.p0(ptr %4) #7
  %20 = load i32, ptr %5, align 4
  switch i32 %20, label %64 [
    i32 0, label %21
    i32 1, label %62
  ]

21:                                               ; preds = %19
  br label %22

22:                                               ; preds = %21, %1
  %23 = load i32, ptr %3, align 4
  %24 = and i32 %23, 2
  %25 = icmp ne i32 %24, 0
  br i1 %25, label %26, label %41

26:                                               ; preds = %22
  call void @llvm.lifetime.start.p0(ptr %6) #7
  %27 = load i32, ptr %3, align 4
  %28 = call i32 @opaque(i32 noundef %27)
  %29 = sitofp i32 %28 to double
  %30 = fmul double %29, 5.000000e-01
  store double %30, ptr %6, align 8
  %31 = call i32 @setjmp(ptr noundef @second) #6
  %32 = icmp ne i32 %31, 0
  br i1 %32, label %33, label %37

33:                                               ; preds = %26
  %34 = load double, ptr %6, align 8
  %35 = fmul double %34, 1.000000e+02
  %36 = fptosi double %35 to i32
  store i32 %36, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %38

37:                                               ; preds = %26
  store i32 0, ptr %5, align 4
  br label %38

38:                                               ; preds = %37, %33
  call void @llvm.lifetime.end.p0(ptr %6) #7
  %39 = load i32, ptr %5, align 4
  switch i32 %39, label %64 [
    i32 0, label %40
    i32 1, label %62
  ]

40:                                               ; preds = %38
  br label %41

41:                                               ; preds = %40, %22
  %42 = load i32, ptr %3, align 4
  %43 = and i32 %42, 3
  %44 = icmp ne i32 %43, 0
  br i1 %44, label %45, label %59

45:                                               ; preds = %41
  %46 = load i32, ptr %3, align 4
  %47 = and i32 %46, 4
  %48 = icmp ne i32 %47, 0
  br i1 %48, label %54, label %49

49:                                               ; preds = %45
  %50 = load i32, ptr %3, align 4
  %51 = and i32 %50, 1
  %52 = icmp ne i32 %51, 0
  %53 = xor i1 %52, true
  br label %54

54:                                               ; preds = %49, %45
  %55 = phi i1 [ true, %45 ], [ %53, %49 ]
  %56 = zext i1 %55 to i64
  %57 = select i1 %55, ptr @second, ptr @first
  %58 = call i32 @descend(ptr noundef %57, i32 noundef 1, i32 noundef 1)
  br label %60

59:                                               ; preds = %41
  br label %60

60:                                               ; preds = %59, %54
  %61 = phi i32 [ %58, %54 ], [ -1, %59 ]
  store i32 %61, ptr %2, align 4
  br label %62

62:                                               ; preds = %60, %38, %19
  %63 = load i32, ptr %2, align 4
  ret i32 %63

64:                                               ; preds = %38, %19
  unreachable
}

attributes #0 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #2 = { returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #3 = { noinline nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nocallback nofree nosync nounwind willreturn }
attributes #6 = { returns_twice }
attributes #7 = { nounwind }
attributes #8 = { noreturn }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}

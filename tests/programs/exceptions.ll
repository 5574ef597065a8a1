; ModuleID = 'exceptions.cpp'
source_filename = "exceptions.cpp"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

%"struct.(anonymous namespace)::Guard" = type { i8 }
%struct.Base = type { i32 }
%struct.Other = type { double }
%struct.Busy = type { i8 }

$_ZN7DerivedD2Ev = comdat any

$_ZN4BusyD2Ev = comdat any

$_ZTI7Derived = comdat any

$_ZTS7Derived = comdat any

$_ZTI4Base = comdat any

$_ZTS4Base = comdat any

$_ZTI5Other = comdat any

$_ZTS5Other = comdat any

@_ZTIi = external constant ptr
@_ZTI7Derived = linkonce_odr constant { ptr, ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i32 2), ptr @_ZTS7Derived, ptr @_ZTI4Base }, comdat, align 4
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global [0 x ptr]
@_ZTS7Derived = linkonce_odr constant [9 x i8] c"7Derived\00", comdat, align 1
@_ZTI4Base = linkonce_odr constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr @_ZTS4Base }, comdat, align 4
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTS4Base = linkonce_odr constant [6 x i8] c"4Base\00", comdat, align 1
@_ZTI5Other = linkonce_odr constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i32 2), ptr @_ZTS5Other }, comdat, align 4
@_ZTS5Other = linkonce_odr constant [7 x i8] c"5Other\00", comdat, align 1
@_ZN12_GLOBAL__N_16lengthE = internal global i32 0, align 4
@_ZN12_GLOBAL__N_16eventsE = internal global [256 x i8] zeroinitializer, align 16

; Function Attrs: mustprogress noinline
define void @_Z4faili(i32 noundef %0) #0 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca [4096 x i8], align 16
  %4 = alloca %"struct.(anonymous namespace)::Guard", align 1
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #10
  %5 = load i32, ptr %2, align 4
  %6 = getelementptr inbounds [4096 x i8], ptr %3, i32 0, i32 %5
  store volatile i8 102, ptr %6, align 1
  call void @llvm.lifetime.start.p0(ptr %4) #10
  %7 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %4, i32 0, i32 0
  %8 = load i32, ptr %2, align 4
  %9 = getelementptr inbounds [4096 x i8], ptr %3, i32 0, i32 %8
  %10 = load volatile i8, ptr %9, align 1
  store i8 %10, ptr %7, align 1
  %11 = load i32, ptr %2, align 4
  %12 = icmp eq i32 %11, 1
  br i1 %12, label %13, label %15

13:                                               ; preds = %1
  %14 = call ptr @__cxa_allocate_exception(i32 4) #10
  store i32 7, ptr %14, align 16
  invoke void @__cxa_throw(ptr %14, ptr @_ZTIi, ptr null) #8
          to label %42 unwind label %35

15:                                               ; preds = %1
  %16 = load i32, ptr %2, align 4
  %17 = icmp eq i32 %16, 2
  br i1 %17, label %18, label %21

18:                                               ; preds = %15
  %19 = call ptr @__cxa_allocate_exception(i32 4) #10
  %20 = getelementptr inbounds nuw %struct.Base, ptr %19, i32 0, i32 0
  store i32 2, ptr %20, align 16
  invoke void @__cxa_throw(ptr %19, ptr @_ZTI7Derived, ptr @_ZN7DerivedD2Ev) #8
          to label %42 unwind label %35

21:                                               ; preds = %15
  %22 = load i32, ptr %2, align 4
  %23 = icmp eq i32 %22, 3
  br i1 %23, label %24, label %27

24:                                               ; preds = %21
  %25 = call ptr @__cxa_allocate_exception(i32 8) #10
  %26 = getelementptr inbounds nuw %struct.Other, ptr %25, i32 0, i32 0
  store double 3.500000e+00, ptr %26, align 16
  invoke void @__cxa_throw(ptr %25, ptr @_ZTI5Other, ptr null) #8
          to label %42 unwind label %35

27:                                               ; preds = %21
  %28 = load i32, ptr %2, align 4
  %29 = icmp eq i32 %28, 4
  br i1 %29, label %30, label %33

30:                                               ; preds = %27
  %31 = load i32, ptr %2, align 4
  invoke void @from_host(i32 noundef %31)
          to label %32 unwind label %35

32:                                               ; preds = %30
  br label %33

33:                                               ; preds = %32, %27
  %34 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10
  call void @llvm.lifetime.end.p0(ptr %4) #10
  call void @llvm.lifetime.end.p0(ptr %3) #10
  ret void

35:                                               ; preds = %30, %24, %18, %13
  %36 = cleanuppad within none []
  %37 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10 [ "funclet"(token %36) ]
  cleanupret from %36 unwind label %38

38:                                               ; preds = %35
  %39 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %39 unwind label %40

40:                                               ; preds = %38
  %41 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %3) #10
  cleanupret from %41 unwind to caller

42:                                               ; preds = %24, %18, %13
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare ptr @__cxa_allocate_exception(i32)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_wasm_personality_v0(...)

; Function Attrs: mustprogress nounwind
define linkonce_odr noundef ptr @_ZN7DerivedD2Ev(ptr noundef nonnull returned align 4 dereferenceable(4) %0) unnamed_addr #2 comdat personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca ptr, align 4
  store ptr %0, ptr %2, align 4
  %3 = load ptr, ptr %2, align 4
  invoke void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext 126)
          to label %4 unwind label %5

4:                                                ; preds = %1
  ret ptr %3

5:                                                ; preds = %1
  %6 = cleanuppad within none []
  call void @_ZSt9terminatev() #11 [ "funclet"(token %6) ]
  unreachable
}

declare void @from_host(i32 noundef) #3

; Function Attrs: mustprogress nounwind
define internal noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull returned align 1 dereferenceable(1) %0) unnamed_addr #2 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca ptr, align 4
  store ptr %0, ptr %2, align 4
  %3 = load ptr, ptr %2, align 4
  %4 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %3, i32 0, i32 0
  %5 = load i8, ptr %4, align 1
  invoke void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext %5)
          to label %6 unwind label %7

6:                                                ; preds = %1
  ret ptr %3

7:                                                ; preds = %1
  %8 = cleanuppad within none []
  call void @_ZSt9terminatev() #11 [ "funclet"(token %8) ]
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress noinline
define noundef i32 @_Z7clausesi(i32 noundef %0) #0 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca %"struct.(anonymous namespace)::Guard", align 1
  %5 = alloca ptr, align 4
  %6 = alloca ptr, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  %9 = alloca ptr, align 4
  store i32 %0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #10
  %10 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %4, i32 0, i32 0
  store i8 99, ptr %10, align 1
  %11 = load i32, ptr %3, align 4
  invoke void @_ZL6middlei(i32 noundef %11)
          to label %57 unwind label %12

12:                                               ; preds = %1
  %13 = catchswitch within none [label %14] unwind label %38

14:                                               ; preds = %12
  %15 = catchpad within %13 [ptr @_ZTIi, ptr @_ZTI4Base]
  %16 = call ptr @llvm.wasm.get.exception(token %15)
  store ptr %16, ptr %5, align 4
  %17 = call i32 @llvm.wasm.get.ehselector(token %15)
  %18 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #10
  %19 = icmp eq i32 %17, %18
  br i1 %19, label %20, label %25

20:                                               ; preds = %14
  call void @llvm.lifetime.start.p0(ptr %7) #10
  %21 = load ptr, ptr %5, align 4
  %22 = call ptr @__cxa_begin_catch(ptr %21) #10 [ "funclet"(token %15) ]
  %23 = load i32, ptr %22, align 4
  store i32 %23, ptr %7, align 4
  %24 = load i32, ptr %7, align 4
  store i32 %24, ptr %2, align 4
  store i32 1, ptr %8, align 4
  call void @__cxa_end_catch() #10 [ "funclet"(token %15) ]
  call void @llvm.lifetime.end.p0(ptr %7) #10
  catchret from %15 to label %63

25:                                               ; preds = %14
  %26 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI4Base) #10
  %27 = icmp eq i32 %17, %26
  br i1 %27, label %28, label %37

28:                                               ; preds = %25
  call void @llvm.lifetime.start.p0(ptr %6) #10
  %29 = load ptr, ptr %5, align 4
  %30 = call ptr @__cxa_begin_catch(ptr %29) #10 [ "funclet"(token %15) ]
  store ptr %30, ptr %6, align 4
  %31 = load ptr, ptr %6, align 4, !nonnull !1, !align !2
  %32 = getelementptr inbounds nuw %struct.Base, ptr %31, i32 0, i32 0
  %33 = load i32, ptr %32, align 4
  %34 = add nsw i32 48, %33
  %35 = trunc i32 %34 to i8
  invoke void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext %35) [ "funclet"(token %15) ]
          to label %36 unwind label %58

36:                                               ; preds = %28
  invoke void @__cxa_rethrow() #8 [ "funclet"(token %15) ]
          to label %76 unwind label %58

37:                                               ; preds = %25
  invoke void @llvm.wasm.rethrow() #8 [ "funclet"(token %15) ]
          to label %76 unwind label %38

38:                                               ; preds = %37, %61, %12
  %39 = catchswitch within none [label %40] unwind label %71

40:                                               ; preds = %38
  %41 = catchpad within %39 [ptr @_ZTI5Other]
  %42 = call ptr @llvm.wasm.get.exception(token %41)
  store ptr %42, ptr %5, align 4
  %43 = call i32 @llvm.wasm.get.ehselector(token %41)
  %44 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI5Other) #10
  %45 = icmp eq i32 %43, %44
  br i1 %45, label %46, label %54

46:                                               ; preds = %40
  call void @llvm.lifetime.start.p0(ptr %9) #10
  %47 = load ptr, ptr %5, align 4
  %48 = call ptr @__cxa_begin_catch(ptr %47) #10 [ "funclet"(token %41) ]
  store ptr %48, ptr %9, align 4
  %49 = load ptr, ptr %9, align 4, !nonnull !1, !align !3
  %50 = getelementptr inbounds nuw %struct.Other, ptr %49, i32 0, i32 0
  %51 = load double, ptr %50, align 8
  %52 = fmul double %51, 2.000000e+00
  %53 = fptosi double %52 to i32
  store i32 %53, ptr %2, align 4
  store i32 1, ptr %8, align 4
  invoke void @__cxa_end_catch() [ "funclet"(token %41) ]
          to label %64 unwind label %65

54:                                               ; preds = %40
  invoke void @llvm.wasm.rethrow() #8 [ "funclet"(token %41) ]
          to label %76 unwind label %71

55:                                               ; preds = %56
  store i32 0, ptr %2, align 4
  store i32 1, ptr %8, align 4
  br label %68

56:                                               ; preds = %57
  br label %55

57:                                               ; preds = %1
  br label %56

58:                                               ; preds = %36, %28
  %59 = cleanuppad within %15 []
  invoke void @__cxa_end_catch() [ "funclet"(token %59) ]
          to label %60 unwind label %77

60:                                               ; preds = %58
  cleanupret from %59 unwind label %61

61:                                               ; preds = %60
  %62 = cleanuppad within %15 []
  call void @llvm.lifetime.end.p0(ptr %6) #10
  cleanupret from %62 unwind label %38

63:                                               ; preds = %20
  br label %68

64:                                               ; preds = %46
  call void @llvm.lifetime.end.p0(ptr %9) #10
  catchret from %41 to label %67

65:                                               ; preds = %46
  %66 = cleanuppad within %41 []
  call void @llvm.lifetime.end.p0(ptr %9) #10
  cleanupret from %66 unwind label %71

67:                                               ; preds = %64
  br label %68

68:                                               ; preds = %55, %67, %63
  %69 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10
  call void @llvm.lifetime.end.p0(ptr %4) #10
  %70 = load i32, ptr %2, align 4
  ret i32 %70

71:                                               ; preds = %54, %65, %38
  %72 = cleanuppad within none []
  %73 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10 [ "funclet"(token %72) ]
  cleanupret from %72 unwind label %74

74:                                               ; preds = %71
  %75 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %75 unwind to caller

76:                                               ; preds = %54, %37, %36
  unreachable

77:                                               ; preds = %58
  %78 = cleanuppad within %59 []
  call void @_ZSt9terminatev() #11 [ "funclet"(token %78) ]
  unreachable
}

; Function Attrs: mustprogress
define internal void @_ZL6middlei(i32 noundef %0) #4 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca %"struct.(anonymous namespace)::Guard", align 1
  %4 = alloca %"struct.(anonymous namespace)::Guard", align 1
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #10
  %5 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %3, i32 0, i32 0
  store i8 97, ptr %5, align 1
  call void @llvm.lifetime.start.p0(ptr %4) #10
  %6 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %4, i32 0, i32 0
  store i8 98, ptr %6, align 1
  %7 = load i32, ptr %2, align 4
  invoke void @_Z4faili(i32 noundef %7)
          to label %8 unwind label %12

8:                                                ; preds = %1
  %9 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10
  call void @llvm.lifetime.end.p0(ptr %4) #10
  invoke void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext 46)
          to label %10 unwind label %17

10:                                               ; preds = %8
  %11 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %3) #10
  call void @llvm.lifetime.end.p0(ptr %3) #10
  ret void

12:                                               ; preds = %1
  %13 = cleanuppad within none []
  %14 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10 [ "funclet"(token %13) ]
  cleanupret from %13 unwind label %15

15:                                               ; preds = %12
  %16 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %16 unwind label %17

17:                                               ; preds = %8, %15
  %18 = cleanuppad within none []
  %19 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %3) #10 [ "funclet"(token %18) ]
  cleanupret from %18 unwind label %20

20:                                               ; preds = %17
  %21 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %3) #10
  cleanupret from %21 unwind to caller
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.wasm.get.exception(token) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare i32 @llvm.wasm.get.ehselector(token) #5

; Function Attrs: nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #6

declare ptr @__cxa_begin_catch(ptr)

; Function Attrs: mustprogress noinline nounwind
define internal void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext %0) #7 {
  %2 = alloca i8, align 1
  store i8 %0, ptr %2, align 1
  %3 = load i8, ptr %2, align 1
  %4 = load i32, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %5 = add nsw i32 %4, 1
  store i32 %5, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %6 = getelementptr inbounds [256 x i8], ptr @_ZN12_GLOBAL__N_16eventsE, i32 0, i32 %4
  store i8 %3, ptr %6, align 1
  ret void
}

declare void @__cxa_rethrow()

declare void @__cxa_end_catch()

declare void @_ZSt9terminatev()

; Function Attrs: noreturn
declare void @llvm.wasm.rethrow() #8

; Function Attrs: mustprogress
define noundef i32 @_Z4loopi(i32 noundef %0) #4 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca ptr, align 4
  %7 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #10
  store i32 0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #10
  store i32 0, ptr %4, align 4
  call void @llvm.lifetime.start.p0(ptr %5) #10
  store i32 0, ptr %5, align 4
  br label %8

8:                                                ; preds = %45, %1
  %9 = load i32, ptr %5, align 4
  %10 = load i32, ptr %2, align 4
  %11 = icmp slt i32 %9, %10
  br i1 %11, label %13, label %12

12:                                               ; preds = %8
  call void @llvm.lifetime.end.p0(ptr %5) #10
  br label %57

13:                                               ; preds = %8
  store i32 0, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %14 = load i32, ptr %5, align 4
  store i32 %14, ptr %4, align 4
  %15 = load i32, ptr %5, align 4
  %16 = srem i32 %15, 3
  %17 = icmp eq i32 %16, 0
  %18 = zext i1 %17 to i32
  invoke void @_Z4faili(i32 noundef %18)
          to label %19 unwind label %25

19:                                               ; preds = %13
  %20 = load i32, ptr %4, align 4
  %21 = add nsw i32 %20, 100
  store i32 %21, ptr %4, align 4
  %22 = load i32, ptr %5, align 4
  %23 = srem i32 %22, 2
  %24 = mul nsw i32 %23, 2
  invoke void @_Z4faili(i32 noundef %24)
          to label %54 unwind label %25

25:                                               ; preds = %19, %13
  %26 = catchswitch within none [label %27] unwind label %55

27:                                               ; preds = %25
  %28 = catchpad within %26 [ptr @_ZTIi, ptr null]
  %29 = call ptr @llvm.wasm.get.exception(token %28)
  store ptr %29, ptr %6, align 4
  %30 = call i32 @llvm.wasm.get.ehselector(token %28)
  %31 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #10
  %32 = icmp eq i32 %30, %31
  br i1 %32, label %33, label %48

33:                                               ; preds = %27
  call void @llvm.lifetime.start.p0(ptr %7) #10
  %34 = load ptr, ptr %6, align 4
  %35 = call ptr @__cxa_begin_catch(ptr %34) #10 [ "funclet"(token %28) ]
  %36 = load i32, ptr %35, align 4
  store i32 %36, ptr %7, align 4
  %37 = load i32, ptr %7, align 4
  %38 = load i32, ptr %3, align 4
  %39 = add nsw i32 %38, %37
  store i32 %39, ptr %3, align 4
  call void @__cxa_end_catch() #10 [ "funclet"(token %28) ]
  call void @llvm.lifetime.end.p0(ptr %7) #10
  catchret from %28 to label %40

40:                                               ; preds = %33
  br label %41

41:                                               ; preds = %40, %53, %54
  %42 = load i32, ptr %4, align 4
  %43 = load i32, ptr %3, align 4
  %44 = add nsw i32 %43, %42
  store i32 %44, ptr %3, align 4
  br label %45

45:                                               ; preds = %41
  %46 = load i32, ptr %5, align 4
  %47 = add nsw i32 %46, 1
  store i32 %47, ptr %5, align 4
  br label %8, !llvm.loop !4

48:                                               ; preds = %27
  %49 = load ptr, ptr %6, align 4
  %50 = call ptr @__cxa_begin_catch(ptr %49) #10 [ "funclet"(token %28) ]
  %51 = load i32, ptr %3, align 4
  %52 = xor i32 %51, 5
  store i32 %52, ptr %3, align 4
  call void @__cxa_end_catch() [ "funclet"(token %28) ]
  catchret from %28 to label %53

53:                                               ; preds = %48
  br label %41

54:                                               ; preds = %19
  store i32 1, ptr %4, align 4
  br label %41

55:                                               ; preds = %25
  %56 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %5) #10
  cleanupret from %56 unwind label %59

57:                                               ; preds = %12
  store i32 0, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %58 = load i32, ptr %3, align 4
  call void @llvm.lifetime.end.p0(ptr %4) #10
  call void @llvm.lifetime.end.p0(ptr %3) #10
  ret i32 %58

59:                                               ; preds = %55
  %60 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %60 unwind label %61

61:                                               ; preds = %59
  %62 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %3) #10
  cleanupret from %62 unwind to caller
}

; Function Attrs: mustprogress
define noundef i32 @_Z14variable_framei(i32 noundef %0) #4 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 4
  %6 = alloca i32, align 4
  %7 = alloca ptr, align 4
  %8 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #10
  store i32 0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #10
  store i32 0, ptr %4, align 4
  br label %9

9:                                                ; preds = %50, %1
  %10 = load i32, ptr %4, align 4
  %11 = icmp slt i32 %10, 1000
  br i1 %11, label %13, label %12

12:                                               ; preds = %9
  call void @llvm.lifetime.end.p0(ptr %4) #10
  br label %60

13:                                               ; preds = %9
  %14 = load i32, ptr %2, align 4
  %15 = call ptr @llvm.stacksave.p0()
  store ptr %15, ptr %5, align 4
  %16 = alloca i8, i32 %14, align 16
  store i32 %14, ptr %6, align 4
  %17 = load i32, ptr %2, align 4
  %18 = sub nsw i32 %17, 1
  %19 = getelementptr inbounds i8, ptr %16, i32 %18
  store volatile i8 3, ptr %19, align 1
  %20 = load volatile i8, ptr %19, align 1
  %21 = getelementptr inbounds i8, ptr %16, i32 0
  store volatile i8 %20, ptr %21, align 16
  invoke void @_Z4faili(i32 noundef 1)
          to label %53 unwind label %22

22:                                               ; preds = %13
  %23 = catchswitch within none [label %24] unwind label %58

24:                                               ; preds = %22
  %25 = catchpad within %23 [ptr @_ZTIi]
  %26 = call ptr @llvm.wasm.get.exception(token %25)
  store ptr %26, ptr %7, align 4
  %27 = call i32 @llvm.wasm.get.ehselector(token %25)
  %28 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #10
  %29 = icmp eq i32 %27, %28
  br i1 %29, label %30, label %47

30:                                               ; preds = %24
  call void @llvm.lifetime.start.p0(ptr %8) #10
  %31 = load ptr, ptr %7, align 4
  %32 = call ptr @__cxa_begin_catch(ptr %31) #10 [ "funclet"(token %25) ]
  %33 = load i32, ptr %32, align 4
  store i32 %33, ptr %8, align 4
  invoke void @_Z4faili(i32 noundef 0) [ "funclet"(token %25) ]
          to label %34 unwind label %54

34:                                               ; preds = %30
  %35 = getelementptr inbounds i8, ptr %16, i32 0
  %36 = load volatile i8, ptr %35, align 16
  %37 = sext i8 %36 to i32
  %38 = load i32, ptr %2, align 4
  %39 = sub nsw i32 %38, 1
  %40 = getelementptr inbounds i8, ptr %16, i32 %39
  %41 = load volatile i8, ptr %40, align 1
  %42 = sext i8 %41 to i32
  %43 = add nsw i32 %37, %42
  %44 = load i32, ptr %3, align 4
  %45 = add nsw i32 %44, %43
  store i32 %45, ptr %3, align 4
  call void @__cxa_end_catch() #10 [ "funclet"(token %25) ]
  call void @llvm.lifetime.end.p0(ptr %8) #10
  catchret from %25 to label %46

46:                                               ; preds = %34
  br label %48

47:                                               ; preds = %24
  call void @llvm.wasm.rethrow() #8 [ "funclet"(token %25) ]
  unreachable

48:                                               ; preds = %46, %53
  store i32 0, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %49 = load ptr, ptr %5, align 4
  call void @llvm.stackrestore.p0(ptr %49)
  br label %50

50:                                               ; preds = %48
  %51 = load i32, ptr %4, align 4
  %52 = add nsw i32 %51, 1
  store i32 %52, ptr %4, align 4
  br label %9, !llvm.loop !6

53:                                               ; preds = %13
  br label %48

54:                                               ; preds = %30
  %55 = cleanuppad within %25 []
  call void @__cxa_end_catch() #10 [ "funclet"(token %55) ]
  cleanupret from %55 unwind label %56

56:                                               ; preds = %54
  %57 = cleanuppad within %25 []
  call void @llvm.lifetime.end.p0(ptr %8) #10
  cleanupret from %57 unwind label %58

58:                                               ; preds = %56, %22
  %59 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %59 unwind label %62

60:                                               ; preds = %12
  %61 = load i32, ptr %3, align 4
  call void @llvm.lifetime.end.p0(ptr %3) #10
  ret i32 %61

62:                                               ; preds = %58
  %63 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %3) #10
  cleanupret from %63 unwind to caller
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #5

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #5

; Function Attrs: mustprogress nounwind
define ptr @noted() #2 {
  %1 = load i32, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %2 = getelementptr inbounds [256 x i8], ptr @_ZN12_GLOBAL__N_16eventsE, i32 0, i32 %1
  store i8 0, ptr %2, align 1
  ret ptr @_ZN12_GLOBAL__N_16eventsE
}

; Function Attrs: mustprogress
define i32 @scenario(i32 noundef %0) #4 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca ptr, align 4
  %5 = alloca i32, align 4
  %6 = alloca ptr, align 4
  store i32 %0, ptr %3, align 4
  store i32 0, ptr @_ZN12_GLOBAL__N_16lengthE, align 4
  %7 = load i32, ptr %3, align 4
  %8 = invoke noundef i32 @_ZL6choosei(i32 noundef %7)
          to label %35 unwind label %9

9:                                                ; preds = %1
  %10 = catchswitch within none [label %11] unwind to caller

11:                                               ; preds = %9
  %12 = catchpad within %10 [ptr @_ZTI7Derived, ptr @_ZTIi]
  %13 = call ptr @llvm.wasm.get.exception(token %12)
  store ptr %13, ptr %4, align 4
  %14 = call i32 @llvm.wasm.get.ehselector(token %12)
  %15 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI7Derived) #10
  %16 = icmp eq i32 %14, %15
  br i1 %16, label %17, label %24

17:                                               ; preds = %11
  call void @llvm.lifetime.start.p0(ptr %6) #10
  %18 = load ptr, ptr %4, align 4
  %19 = call ptr @__cxa_begin_catch(ptr %18) #10 [ "funclet"(token %12) ]
  store ptr %19, ptr %6, align 4
  %20 = load ptr, ptr %6, align 4, !nonnull !1, !align !2
  %21 = getelementptr inbounds nuw %struct.Base, ptr %20, i32 0, i32 0
  %22 = load i32, ptr %21, align 4
  %23 = sub nsw i32 0, %22
  store i32 %23, ptr %2, align 4
  call void @__cxa_end_catch() [ "funclet"(token %12) ]
  call void @llvm.lifetime.end.p0(ptr %6) #10
  catchret from %12 to label %37

24:                                               ; preds = %11
  %25 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #10
  %26 = icmp eq i32 %14, %25
  br i1 %26, label %27, label %33

27:                                               ; preds = %24
  call void @llvm.lifetime.start.p0(ptr %5) #10
  %28 = load ptr, ptr %4, align 4
  %29 = call ptr @__cxa_begin_catch(ptr %28) #10 [ "funclet"(token %12) ]
  %30 = load i32, ptr %29, align 4
  store i32 %30, ptr %5, align 4
  %31 = load i32, ptr %5, align 4
  %32 = sub nsw i32 0, %31
  store i32 %32, ptr %2, align 4
  call void @__cxa_end_catch() #10 [ "funclet"(token %12) ]
  call void @llvm.lifetime.end.p0(ptr %5) #10
  catchret from %12 to label %36

33:                                               ; preds = %24
  call void @llvm.wasm.rethrow() #8 [ "funclet"(token %12) ]
  unreachable

34:                                               ; No predecessors!
  unreachable

35:                                               ; preds = %1
  store i32 %8, ptr %2, align 4
  br label %38

36:                                               ; preds = %27
  br label %38

37:                                               ; preds = %17
  br label %38

38:                                               ; preds = %37, %36, %35
  %39 = load i32, ptr %2, align 4
  ret i32 %39
}

; Function Attrs: mustprogress
define internal noundef i32 @_ZL6choosei(i32 noundef %0) #4 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca %struct.Busy, align 1
  %5 = alloca ptr, align 4
  %6 = alloca ptr, align 4
  %7 = alloca %"struct.(anonymous namespace)::Guard", align 1
  store i32 %0, ptr %3, align 4
  %8 = load i32, ptr %3, align 4
  %9 = icmp sle i32 %8, 4
  br i1 %9, label %10, label %13

10:                                               ; preds = %1
  %11 = load i32, ptr %3, align 4
  %12 = call noundef i32 @_Z7clausesi(i32 noundef %11)
  store i32 %12, ptr %2, align 4
  br label %67

13:                                               ; preds = %1
  %14 = load i32, ptr %3, align 4
  %15 = icmp eq i32 %14, 5
  br i1 %15, label %16, label %24

16:                                               ; preds = %13
  call void @llvm.lifetime.start.p0(ptr %4) #10
  invoke void @_Z4faili(i32 noundef 1)
          to label %17 unwind label %19

17:                                               ; preds = %16
  %18 = call noundef ptr @_ZN4BusyD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10
  call void @llvm.lifetime.end.p0(ptr %4) #10
  br label %24

19:                                               ; preds = %16
  %20 = cleanuppad within none []
  %21 = call noundef ptr @_ZN4BusyD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10 [ "funclet"(token %20) ]
  cleanupret from %20 unwind label %22

22:                                               ; preds = %19
  %23 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %23 unwind to caller

24:                                               ; preds = %17, %13
  %25 = load i32, ptr %3, align 4
  %26 = icmp eq i32 %25, 6
  br i1 %26, label %27, label %56

27:                                               ; preds = %24
  invoke void @_Z4faili(i32 noundef 2)
          to label %45 unwind label %28

28:                                               ; preds = %27
  %29 = catchswitch within none [label %30] unwind to caller

30:                                               ; preds = %28
  %31 = catchpad within %29 [ptr @_ZTI4Base]
  %32 = call ptr @llvm.wasm.get.exception(token %31)
  store ptr %32, ptr %5, align 4
  %33 = call i32 @llvm.wasm.get.ehselector(token %31)
  %34 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI4Base) #10
  %35 = icmp eq i32 %33, %34
  br i1 %35, label %36, label %43

36:                                               ; preds = %30
  call void @llvm.lifetime.start.p0(ptr %6) #10
  %37 = load ptr, ptr %5, align 4
  %38 = call ptr @__cxa_begin_catch(ptr %37) #10 [ "funclet"(token %31) ]
  store ptr %38, ptr %6, align 4
  call void @llvm.lifetime.start.p0(ptr %7) #10
  %39 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %7, i32 0, i32 0
  store i8 104, ptr %39, align 1
  invoke void @_Z4faili(i32 noundef 1) [ "funclet"(token %31) ]
          to label %40 unwind label %46

40:                                               ; preds = %36
  %41 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %7) #10 [ "funclet"(token %31) ]
  call void @llvm.lifetime.end.p0(ptr %7) #10
  call void @__cxa_end_catch() [ "funclet"(token %31) ]
  call void @llvm.lifetime.end.p0(ptr %6) #10
  catchret from %31 to label %42

42:                                               ; preds = %40
  br label %44

43:                                               ; preds = %30
  call void @llvm.wasm.rethrow() #8 [ "funclet"(token %31) ]
  unreachable

44:                                               ; preds = %42, %45
  br label %56

45:                                               ; preds = %27
  br label %44

46:                                               ; preds = %36
  %47 = cleanuppad within %31 []
  %48 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %7) #10 [ "funclet"(token %47) ]
  cleanupret from %47 unwind label %49

49:                                               ; preds = %46
  %50 = cleanuppad within %31 []
  call void @llvm.lifetime.end.p0(ptr %7) #10
  cleanupret from %50 unwind label %51

51:                                               ; preds = %49
  %52 = cleanuppad within %31 []
  invoke void @__cxa_end_catch() [ "funclet"(token %52) ]
          to label %53 unwind label %69

53:                                               ; preds = %51
  cleanupret from %52 unwind label %54

54:                                               ; preds = %53
  %55 = cleanuppad within %31 []
  call void @llvm.lifetime.end.p0(ptr %6) #10
  cleanupret from %55 unwind to caller

56:                                               ; preds = %44, %24
  %57 = load i32, ptr %3, align 4
  %58 = icmp eq i32 %57, 7
  br i1 %58, label %59, label %61

59:                                               ; preds = %56
  %60 = call noundef i32 @_Z4loopi(i32 noundef 1000)
  br label %65

61:                                               ; preds = %56
  %62 = load i32, ptr %3, align 4
  %63 = mul nsw i32 %62, 10
  %64 = call noundef i32 @_Z14variable_framei(i32 noundef %63)
  br label %65

65:                                               ; preds = %61, %59
  %66 = phi i32 [ %60, %59 ], [ %64, %61 ]
  store i32 %66, ptr %2, align 4
  br label %67

67:                                               ; preds = %65, %10
  %68 = load i32, ptr %2, align 4
  ret i32 %68

69:                                               ; preds = %51
  %70 = cleanuppad within %52 []
  call void @_ZSt9terminatev() #11 [ "funclet"(token %70) ]
  unreachable
}

; Function Attrs: alwaysinline mustprogress nounwind
define linkonce_odr noundef ptr @_ZN4BusyD2Ev(ptr noundef nonnull returned align 1 dereferenceable(1) %0) unnamed_addr #9 comdat personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca ptr, align 4
  %3 = alloca ptr, align 4
  %4 = alloca %"struct.(anonymous namespace)::Guard", align 1
  %5 = alloca ptr, align 4
  %6 = alloca ptr, align 4
  store ptr %0, ptr %3, align 4
  %7 = load ptr, ptr %3, align 4
  store ptr %7, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #10
  %8 = getelementptr inbounds nuw %"struct.(anonymous namespace)::Guard", ptr %4, i32 0, i32 0
  store i8 105, ptr %8, align 1
  invoke void @_Z4faili(i32 noundef 3)
          to label %9 unwind label %11

9:                                                ; preds = %1
  %10 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10
  call void @llvm.lifetime.end.p0(ptr %4) #10
  br label %30

11:                                               ; preds = %1
  %12 = cleanuppad within none []
  %13 = call noundef ptr @_ZN12_GLOBAL__N_15GuardD2Ev(ptr noundef nonnull align 1 dereferenceable(1) %4) #10 [ "funclet"(token %12) ]
  cleanupret from %12 unwind label %14

14:                                               ; preds = %11
  %15 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #10
  cleanupret from %15 unwind label %16

16:                                               ; preds = %14
  %17 = catchswitch within none [label %18] unwind label %33

18:                                               ; preds = %16
  %19 = catchpad within %17 [ptr @_ZTI5Other]
  %20 = call ptr @llvm.wasm.get.exception(token %19)
  store ptr %20, ptr %5, align 4
  %21 = call i32 @llvm.wasm.get.ehselector(token %19)
  %22 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI5Other) #10
  %23 = icmp eq i32 %21, %22
  br i1 %23, label %24, label %29

24:                                               ; preds = %18
  call void @llvm.lifetime.start.p0(ptr %6) #10
  %25 = load ptr, ptr %5, align 4
  %26 = call ptr @__cxa_begin_catch(ptr %25) #10 [ "funclet"(token %19) ]
  store ptr %26, ptr %6, align 4
  call void @_ZN12_GLOBAL__N_14noteEc(i8 noundef signext 111) [ "funclet"(token %19) ]
  invoke void @__cxa_end_catch() [ "funclet"(token %19) ]
          to label %27 unwind label %33

27:                                               ; preds = %24
  call void @llvm.lifetime.end.p0(ptr %6) #10
  catchret from %19 to label %28

28:                                               ; preds = %27
  br label %30

29:                                               ; preds = %18
  invoke void @llvm.wasm.rethrow() #8 [ "funclet"(token %19) ]
          to label %32 unwind label %33

30:                                               ; preds = %28, %9
  %31 = load ptr, ptr %2, align 4
  ret ptr %31

32:                                               ; preds = %29
  unreachable

33:                                               ; preds = %29, %24, %16
  %34 = cleanuppad within none []
  call void @_ZSt9terminatev() #11 [ "funclet"(token %34) ]
  unreachable
}

attributes #0 = { mustprogress noinline "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #4 = { mustprogress "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #5 = { nocallback nofree nosync nounwind willreturn }
attributes #6 = { nounwind memory(none) }
attributes #7 = { mustprogress noinline nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #8 = { noreturn }
attributes #9 = { alwaysinline mustprogress nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #10 = { nounwind }
attributes #11 = { noreturn nounwind }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{}
!2 = !{i64 4}
!3 = !{i64 8}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = distinct !{!6, !5}

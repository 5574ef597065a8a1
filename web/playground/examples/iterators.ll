; ModuleID = 'iterators.53ec9449411a796f-cgu.0'
source_filename = "iterators.53ec9449411a796f-cgu.0"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

@alloc_0a1e1363b92f186bfcd524ce3619cede = private unnamed_addr constant [13 x i8] c"iterators.rs\00", align 1
@alloc_d9f646aae732723501f8805407bc4fdb = private unnamed_addr constant <{ ptr, [12 x i8] }> <{ ptr @alloc_0a1e1363b92f186bfcd524ce3619cede, [12 x i8] c"\0C\00\00\00\04\00\00\00\1B\00\00\00" }>, align 4

; <u32>::wrapping_add
; Function Attrs: alwaysinline nounwind
define internal noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_add(i32 noundef %self, i32 noundef %rhs) unnamed_addr #0 {
start:
  %_0 = add i32 %self, %rhs
  ret i32 %_0
}

; <u32>::wrapping_mul
; Function Attrs: alwaysinline nounwind
define internal noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_mul(i32 noundef %self, i32 noundef %rhs) unnamed_addr #0 {
start:
  %_0 = mul i32 %self, %rhs
  ret i32 %_0
}

; <u32 as core::cmp::PartialOrd>::lt
; Function Attrs: alwaysinline nounwind
define internal noundef zeroext i1 @_RNvXs10_NtNtCsgXGp5Oqx2Ny_4core3cmp5implsmNtB8_10PartialOrd2lt(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %self, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %other) unnamed_addr #0 {
start:
  %_3 = load i32, ptr %self, align 4, !noundef !1
  %_4 = load i32, ptr %other, align 4, !noundef !1
  %_0 = icmp ult i32 %_3, %_4
  ret i1 %_0
}

; <&u32 as core::ops::arith::Rem<u32>>::rem
; Function Attrs: inlinehint nounwind
define internal noundef i32 @_RNvXs4r_NtNtCsgXGp5Oqx2Ny_4core3ops5arithRmINtB6_3RemmE3rem(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %self, i32 noundef %other, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(16) %0) unnamed_addr #1 {
start:
  %self1 = load i32, ptr %self, align 4, !noundef !1
  %_4 = icmp eq i32 %other, 0
  br i1 %_4, label %panic, label %bb1

bb1:                                              ; preds = %start
  %_0 = urem i32 %self1, %other
  ret i32 %_0

panic:                                            ; preds = %start
; call core::panicking::panic_const::panic_const_rem_by_zero
  call void @_RNvNtNtCsgXGp5Oqx2Ny_4core9panicking11panic_const23panic_const_rem_by_zero(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(16) %0) #5
  unreachable
}

; <u32 as core::iter::range::Step>::forward_unchecked
; Function Attrs: inlinehint nounwind
define internal noundef i32 @_RNvXsB_NtNtCsgXGp5Oqx2Ny_4core4iter5rangemNtB5_4Step17forward_unchecked(i32 noundef %start1, i32 noundef %n) unnamed_addr #1 {
start:
  br label %bb2

bb2:                                              ; preds = %start
  %_0 = add nuw i32 %start1, %n
  ret i32 %_0

bb1:                                              ; No predecessors!
  unreachable
}

; <core::iter::adapters::map::Map<I,F> as core::iter::traits::iterator::Iterator>::fold
; Function Attrs: nounwind
define internal noundef i32 @"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h397baa00d2c98c5cE"(i32 noundef %self.0, i32 noundef %self.1, i32 noundef %init) unnamed_addr #2 {
start:
; call <core::iter::adapters::filter::Filter<I,P> as core::iter::traits::iterator::Iterator>::fold
  %_0 = call noundef i32 @"_ZN108_$LT$core..iter..adapters..filter..Filter$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h8c385bd60baea2b1E"(i32 noundef %self.0, i32 noundef %self.1, i32 noundef %init) #6
  ret i32 %_0
}

; <core::iter::adapters::filter::Filter<I,P> as core::iter::traits::iterator::Iterator>::fold
; Function Attrs: inlinehint nounwind
define internal noundef i32 @"_ZN108_$LT$core..iter..adapters..filter..Filter$LT$I$C$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h8c385bd60baea2b1E"(i32 noundef %self.0, i32 noundef %self.1, i32 noundef %init) unnamed_addr #1 {
start:
; call core::iter::traits::iterator::Iterator::fold
  %_0 = call noundef i32 @_ZN4core4iter6traits8iterator8Iterator4fold17h481babd350746c08E(i32 noundef %self.0, i32 noundef %self.1, i32 noundef %init) #6
  ret i32 %_0
}

; core::ops::function::FnMut::call_mut
; Function Attrs: inlinehint nounwind
define internal noundef i32 @_ZN4core3ops8function5FnMut8call_mut17hffa1810d6efc981cE(ptr noalias noundef nonnull align 1 %_1, i32 noundef %0, i32 noundef %1) unnamed_addr #1 {
start:
  %_2 = alloca [8 x i8], align 4
  store i32 %0, ptr %_2, align 4
  %2 = getelementptr inbounds i8, ptr %_2, i32 4
  store i32 %1, ptr %2, align 4
  %3 = load i32, ptr %_2, align 4, !noundef !1
  %4 = getelementptr inbounds i8, ptr %_2, i32 4
  %5 = load i32, ptr %4, align 4, !noundef !1
; call <u32>::wrapping_add
  %_0 = call noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_add(i32 noundef %3, i32 noundef %5) #7
  ret i32 %_0
}

; core::iter::range::<impl core::iter::traits::iterator::Iterator for core::ops::range::Range<A>>::next
; Function Attrs: inlinehint nounwind
define internal { i32, i32 } @"_ZN4core4iter5range101_$LT$impl$u20$core..iter..traits..iterator..Iterator$u20$for$u20$core..ops..range..Range$LT$A$GT$$GT$4next17h78f5d7395db14c5fE"(ptr noalias noundef align 4 dereferenceable(8) %self) unnamed_addr #1 {
start:
; call <core::ops::range::Range<T> as core::iter::range::RangeIteratorImpl>::spec_next
  %0 = call { i32, i32 } @"_ZN89_$LT$core..ops..range..Range$LT$T$GT$$u20$as$u20$core..iter..range..RangeIteratorImpl$GT$9spec_next17h2b2b3b7b6d7805a0E"(ptr noalias noundef align 4 dereferenceable(8) %self) #6
  %_0.0 = extractvalue { i32, i32 } %0, 0
  %_0.1 = extractvalue { i32, i32 } %0, 1
  %1 = insertvalue { i32, i32 } poison, i32 %_0.0, 0
  %2 = insertvalue { i32, i32 } %1, i32 %_0.1, 1
  ret { i32, i32 } %2
}

; core::iter::traits::iterator::Iterator::map
; Function Attrs: inlinehint nounwind
define internal { i32, i32 } @_ZN4core4iter6traits8iterator8Iterator3map17h66b2595d7af74319E(i32 noundef %self.0, i32 noundef %self.1) unnamed_addr #1 {
start:
  %0 = insertvalue { i32, i32 } poison, i32 %self.0, 0
  %1 = insertvalue { i32, i32 } %0, i32 %self.1, 1
  ret { i32, i32 } %1
}

; core::iter::traits::iterator::Iterator::fold
; Function Attrs: inlinehint nounwind
define internal noundef i32 @_ZN4core4iter6traits8iterator8Iterator4fold17h481babd350746c08E(i32 noundef %0, i32 noundef %1, i32 noundef %2) unnamed_addr #1 {
start:
  %_4 = alloca [8 x i8], align 4
  %f = alloca [0 x i8], align 1
  %init = alloca [4 x i8], align 4
  %self = alloca [8 x i8], align 4
  store i32 %0, ptr %self, align 4
  %3 = getelementptr inbounds i8, ptr %self, i32 4
  store i32 %1, ptr %3, align 4
  store i32 %2, ptr %init, align 4
  br label %bb1

bb1:                                              ; preds = %bb3, %start
  call void @llvm.lifetime.start.p0(ptr %_4)
; call core::iter::range::<impl core::iter::traits::iterator::Iterator for core::ops::range::Range<A>>::next
  %4 = call { i32, i32 } @"_ZN4core4iter5range101_$LT$impl$u20$core..iter..traits..iterator..Iterator$u20$for$u20$core..ops..range..Range$LT$A$GT$$GT$4next17h78f5d7395db14c5fE"(ptr noalias noundef align 4 dereferenceable(8) %self) #6
  %5 = extractvalue { i32, i32 } %4, 0
  %6 = extractvalue { i32, i32 } %4, 1
  store i32 %5, ptr %_4, align 4
  %7 = getelementptr inbounds i8, ptr %_4, i32 4
  store i32 %6, ptr %7, align 4
  %_6 = load i32, ptr %_4, align 4, !range !2, !noundef !1
  %8 = getelementptr inbounds i8, ptr %_4, i32 4
  %9 = load i32, ptr %8, align 4
  %10 = trunc nuw i32 %_6 to i1
  br i1 %10, label %bb3, label %bb5

bb3:                                              ; preds = %bb1
  %11 = getelementptr inbounds i8, ptr %_4, i32 4
  %x = load i32, ptr %11, align 4, !noundef !1
  %_9.0 = load i32, ptr %init, align 4, !noundef !1
; call core::iter::adapters::filter::filter_fold::{{closure}}
  %12 = call noundef i32 @"_ZN4core4iter8adapters6filter11filter_fold28_$u7b$$u7b$closure$u7d$$u7d$17ha1f95e5f97b08cacE"(ptr noalias noundef nonnull align 1 %f, i32 noundef %_9.0, i32 noundef %x) #6
  store i32 %12, ptr %init, align 4
  call void @llvm.lifetime.end.p0(ptr %_4)
  br label %bb1

bb5:                                              ; preds = %bb1
  call void @llvm.lifetime.end.p0(ptr %_4)
  %_0 = load i32, ptr %init, align 4, !noundef !1
  ret i32 %_0

bb8:                                              ; No predecessors!
  unreachable
}

; core::iter::traits::iterator::Iterator::filter
; Function Attrs: inlinehint nounwind
define internal { i32, i32 } @_ZN4core4iter6traits8iterator8Iterator6filter17h7eb9df78a3778211E(i32 noundef %self.0, i32 noundef %self.1) unnamed_addr #1 {
start:
  %0 = insertvalue { i32, i32 } poison, i32 %self.0, 0
  %1 = insertvalue { i32, i32 } %0, i32 %self.1, 1
  ret { i32, i32 } %1
}

; core::iter::adapters::map::map_fold::{{closure}}
; Function Attrs: inlinehint nounwind
define internal noundef i32 @"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h296b73b6b4b79ca2E"(ptr noalias noundef nonnull align 1 %_1, i32 noundef %acc, i32 noundef %elt) unnamed_addr #1 {
start:
; call iterators::sum_of_odd_squares::{{closure}}
  %_6 = call noundef i32 @"_ZN9iterators18sum_of_odd_squares28_$u7b$$u7b$closure$u7d$$u7d$17h8276423b184fcd54E"(ptr noalias noundef nonnull align 1 %_1, i32 noundef %elt) #6
; call core::ops::function::FnMut::call_mut
  %_0 = call noundef i32 @_ZN4core3ops8function5FnMut8call_mut17hffa1810d6efc981cE(ptr noalias noundef nonnull align 1 %_1, i32 noundef %acc, i32 noundef %_6) #6
  ret i32 %_0
}

; core::iter::adapters::filter::filter_fold::{{closure}}
; Function Attrs: inlinehint nounwind
define internal noundef i32 @"_ZN4core4iter8adapters6filter11filter_fold28_$u7b$$u7b$closure$u7d$$u7d$17ha1f95e5f97b08cacE"(ptr noalias noundef nonnull align 1 %_1, i32 noundef %acc, i32 noundef %0) unnamed_addr #1 {
start:
  %_0 = alloca [4 x i8], align 4
  %item = alloca [4 x i8], align 4
  store i32 %0, ptr %item, align 4
; call iterators::sum_of_odd_squares::{{closure}}
  %_4 = call noundef zeroext i1 @"_ZN9iterators18sum_of_odd_squares28_$u7b$$u7b$closure$u7d$$u7d$17hac8f4b037908e6d7E"(ptr noalias noundef nonnull align 1 %_1, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %item) #6
  br i1 %_4, label %bb2, label %bb4

bb4:                                              ; preds = %start
  store i32 %acc, ptr %_0, align 4
  br label %bb5

bb2:                                              ; preds = %start
  %_10 = load i32, ptr %item, align 4, !noundef !1
; call core::iter::adapters::map::map_fold::{{closure}}
  %1 = call noundef i32 @"_ZN4core4iter8adapters3map8map_fold28_$u7b$$u7b$closure$u7d$$u7d$17h296b73b6b4b79ca2E"(ptr noalias noundef nonnull align 1 %_1, i32 noundef %acc, i32 noundef %_10) #6
  store i32 %1, ptr %_0, align 4
  br label %bb5

bb5:                                              ; preds = %bb2, %bb4
  %2 = load i32, ptr %_0, align 4, !noundef !1
  ret i32 %2
}

; <core::ops::range::Range<T> as core::iter::range::RangeIteratorImpl>::spec_next
; Function Attrs: inlinehint nounwind
define internal { i32, i32 } @"_ZN89_$LT$core..ops..range..Range$LT$T$GT$$u20$as$u20$core..iter..range..RangeIteratorImpl$GT$9spec_next17h2b2b3b7b6d7805a0E"(ptr noalias noundef align 4 dereferenceable(8) %self) unnamed_addr #1 {
start:
  %_0 = alloca [8 x i8], align 4
  %_4 = getelementptr inbounds i8, ptr %self, i32 4
; call <u32 as core::cmp::PartialOrd>::lt
  %_2 = call noundef zeroext i1 @_RNvXs10_NtNtCsgXGp5Oqx2Ny_4core3cmp5implsmNtB8_10PartialOrd2lt(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %self, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %_4) #7
  br i1 %_2, label %bb2, label %bb4

bb4:                                              ; preds = %start
  store i32 0, ptr %_0, align 4
  br label %bb5

bb2:                                              ; preds = %start
  %old = load i32, ptr %self, align 4, !noundef !1
; call <u32 as core::iter::range::Step>::forward_unchecked
  %_6 = call noundef i32 @_RNvXsB_NtNtCsgXGp5Oqx2Ny_4core4iter5rangemNtB5_4Step17forward_unchecked(i32 noundef %old, i32 noundef 1) #6
  store i32 %_6, ptr %self, align 4
  %0 = getelementptr inbounds i8, ptr %_0, i32 4
  store i32 %old, ptr %0, align 4
  store i32 1, ptr %_0, align 4
  br label %bb5

bb5:                                              ; preds = %bb2, %bb4
  %1 = load i32, ptr %_0, align 4, !range !2, !noundef !1
  %2 = getelementptr inbounds i8, ptr %_0, i32 4
  %3 = load i32, ptr %2, align 4
  %4 = insertvalue { i32, i32 } poison, i32 %1, 0
  %5 = insertvalue { i32, i32 } %4, i32 %3, 1
  ret { i32, i32 } %5
}

; iterators::sum_of_odd_squares::{{closure}}
; Function Attrs: inlinehint nounwind
define internal noundef i32 @"_ZN9iterators18sum_of_odd_squares28_$u7b$$u7b$closure$u7d$$u7d$17h8276423b184fcd54E"(ptr noalias noundef nonnull align 1 %_1, i32 noundef %n) unnamed_addr #1 {
start:
; call <u32>::wrapping_mul
  %_0 = call noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_mul(i32 noundef %n, i32 noundef %n) #7
  ret i32 %_0
}

; iterators::sum_of_odd_squares::{{closure}}
; Function Attrs: inlinehint nounwind
define internal noundef zeroext i1 @"_ZN9iterators18sum_of_odd_squares28_$u7b$$u7b$closure$u7d$$u7d$17hac8f4b037908e6d7E"(ptr noalias noundef nonnull align 1 %_1, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %n) unnamed_addr #1 {
start:
; call <&u32 as core::ops::arith::Rem<u32>>::rem
  %_3 = call noundef i32 @_RNvXs4r_NtNtCsgXGp5Oqx2Ny_4core3ops5arithRmINtB6_3RemmE3rem(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(4) %n, i32 noundef 2, ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(16) @alloc_d9f646aae732723501f8805407bc4fdb) #6
  %_0 = icmp eq i32 %_3, 1
  ret i1 %_0
}

; Function Attrs: nounwind
define dso_local noundef i32 @sum_of_odd_squares(i32 noundef %limit) unnamed_addr #2 {
start:
; call core::iter::traits::iterator::Iterator::filter
  %0 = call { i32, i32 } @_ZN4core4iter6traits8iterator8Iterator6filter17h7eb9df78a3778211E(i32 noundef 0, i32 noundef %limit) #6
  %_3.0 = extractvalue { i32, i32 } %0, 0
  %_3.1 = extractvalue { i32, i32 } %0, 1
; call core::iter::traits::iterator::Iterator::map
  %1 = call { i32, i32 } @_ZN4core4iter6traits8iterator8Iterator3map17h66b2595d7af74319E(i32 noundef %_3.0, i32 noundef %_3.1) #6
  %_2.0 = extractvalue { i32, i32 } %1, 0
  %_2.1 = extractvalue { i32, i32 } %1, 1
; call <core::iter::adapters::map::Map<I,F> as core::iter::traits::iterator::Iterator>::fold
  %_0 = call noundef i32 @"_ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h397baa00d2c98c5cE"(i32 noundef %_2.0, i32 noundef %_2.1, i32 noundef 0) #8
  ret i32 %_0
}

; core::panicking::panic_const::panic_const_rem_by_zero
; Function Attrs: cold noinline noreturn nounwind
declare dso_local void @_RNvNtNtCsgXGp5Oqx2Ny_4core9panicking11panic_const23panic_const_rem_by_zero(ptr noalias noundef readonly align 4 captures(address, read_provenance) dereferenceable(16)) unnamed_addr #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

attributes #0 = { alwaysinline nounwind "target-cpu"="generic" }
attributes #1 = { inlinehint nounwind "target-cpu"="generic" }
attributes #2 = { nounwind "target-cpu"="generic" }
attributes #3 = { cold noinline noreturn nounwind "target-cpu"="generic" }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { noinline noreturn nounwind }
attributes #6 = { inlinehint nounwind }
attributes #7 = { alwaysinline nounwind }
attributes #8 = { nounwind }

!llvm.ident = !{!0}

!0 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!1 = !{}
!2 = !{i32 0, i32 2}

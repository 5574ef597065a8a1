; ModuleID = 'example'
source_filename = "<string>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.const.example = internal constant [8 x i8] c"example\00"
@_ZN08NumbaEnv8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE = common local_unnamed_addr global ptr null
@PyExc_RuntimeError = external global i8
@".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE" = internal constant [182 x i8] c"missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE\00"
@PyExc_TypeError = external global i8
@".const.can't unbox array from PyObject into native value.  The object maybe of a different type" = internal constant [89 x i8] c"can't unbox array from PyObject into native value.  The object maybe of a different type\00"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define noundef i32 @_ZN8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr noalias writeonly captures(none) %retptr, ptr noalias readnone captures(none) %excinfo, ptr readnone captures(none) %arg.left.0, ptr readnone captures(none) %arg.left.1, i64 %arg.left.2, i64 %arg.left.3, ptr readonly captures(none) %arg.left.4, i64 %arg.left.5.0, i64 %arg.left.6.0, ptr readnone captures(none) %arg.right.0, ptr readnone captures(none) %arg.right.1, i64 %arg.right.2, i64 %arg.right.3, ptr readonly captures(none) %arg.right.4, i64 %arg.right.5.0, i64 %arg.right.6.0) local_unnamed_addr #0 {
B0.endif:
  %.12691.not = icmp slt i64 %arg.left.5.0, 1
  br i1 %.12691.not, label %B110, label %B66.preheader

B66.preheader:                                    ; preds = %B0.endif
  %min.iters.check = icmp ult i64 %arg.left.5.0, 4
  br i1 %min.iters.check, label %B66.preheader5, label %vector.ph

vector.ph:                                        ; preds = %B66.preheader
  %n.vec = and i64 %arg.left.5.0, 9223372036854775804
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <2 x double> [ zeroinitializer, %vector.ph ], [ %4, %vector.body ]
  %vec.phi1 = phi <2 x double> [ zeroinitializer, %vector.ph ], [ %5, %vector.body ]
  %sunkaddr = mul i64 %index, 8
  %sunkaddr19 = getelementptr i8, ptr %arg.left.4, i64 %sunkaddr
  %wide.load = load <2 x double>, ptr %sunkaddr19, align 8
  %sunkaddr20 = mul i64 %index, 8
  %sunkaddr21 = getelementptr i8, ptr %arg.left.4, i64 %sunkaddr20
  %sunkaddr22 = getelementptr i8, ptr %sunkaddr21, i64 16
  %wide.load2 = load <2 x double>, ptr %sunkaddr22, align 8
  %sunkaddr23 = mul i64 %index, 4
  %sunkaddr24 = getelementptr i8, ptr %arg.right.4, i64 %sunkaddr23
  %wide.load3 = load <2 x float>, ptr %sunkaddr24, align 4
  %sunkaddr25 = mul i64 %index, 4
  %sunkaddr26 = getelementptr i8, ptr %arg.right.4, i64 %sunkaddr25
  %sunkaddr27 = getelementptr i8, ptr %sunkaddr26, i64 8
  %wide.load4 = load <2 x float>, ptr %sunkaddr27, align 4
  %0 = fpext <2 x float> %wide.load3 to <2 x double>
  %1 = fpext <2 x float> %wide.load4 to <2 x double>
  %2 = fmul fast <2 x double> %wide.load, %0
  %3 = fmul fast <2 x double> %wide.load2, %1
  %4 = fadd fast <2 x double> %2, %vec.phi
  %5 = fadd fast <2 x double> %3, %vec.phi1
  %index.next = add nuw i64 %index, 4
  %6 = icmp eq i64 %n.vec, %index.next
  br i1 %6, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  %bin.rdx = fadd fast <2 x double> %5, %4
  %rdx.shuf = shufflevector <2 x double> %bin.rdx, <2 x double> poison, <2 x i32> <i32 1, i32 poison>
  %bin.rdx17 = fadd fast <2 x double> %bin.rdx, %rdx.shuf
  %7 = extractelement <2 x double> %bin.rdx17, i32 0
  %bin.rdx18 = fadd fast double 0.000000e+00, %7
  %cmp.n = icmp eq i64 %arg.left.5.0, %n.vec
  br i1 %cmp.n, label %B110, label %B66.preheader5

B66.preheader5:                                   ; preds = %B66.preheader, %middle.block
  %total.2.094.ph = phi double [ 0.000000e+00, %B66.preheader ], [ %bin.rdx18, %middle.block ]
  %.1329092.ph = phi i64 [ 0, %B66.preheader ], [ %n.vec, %middle.block ]
  br label %B66

B66:                                              ; preds = %B66.preheader5, %B66
  %total.2.094 = phi double [ %.227, %B66 ], [ %total.2.094.ph, %B66.preheader5 ]
  %.1329092 = phi i64 [ %.139, %B66 ], [ %.1329092.ph, %B66.preheader5 ]
  %.139 = add nuw nsw i64 %.1329092, 1
  %8 = shl i64 %.1329092, 3
  %scevgep8 = getelementptr i8, ptr %arg.left.4, i64 %8
  %.193 = load double, ptr %scevgep8, align 8
  %9 = shl i64 %.1329092, 2
  %scevgep = getelementptr i8, ptr %arg.right.4, i64 %9
  %.223 = load float, ptr %scevgep, align 4
  %.224 = fpext float %.223 to double
  %.225 = fmul fast double %.193, %.224
  %.227 = fadd fast double %.225, %total.2.094
  %exitcond.not = icmp eq i64 %arg.left.5.0, %.139
  br i1 %exitcond.not, label %B110, label %B66, !llvm.loop !3

B110:                                             ; preds = %B66, %middle.block, %B0.endif
  %total.2.0.lcssa = phi double [ 0.000000e+00, %B0.endif ], [ %bin.rdx18, %middle.block ], [ %.227, %B66 ]
  store double %total.2.0.lcssa, ptr %retptr, align 8
  ret i32 0
}

define ptr @_ZN7cpython8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr readnone captures(none) %py_closure, ptr %py_args, ptr readnone captures(none) %py_kws) local_unnamed_addr {
entry:
  %.5 = alloca ptr, align 8
  %.6 = alloca ptr, align 8
  %.7 = call i32 (ptr, ptr, i64, i64, ...) @PyArg_UnpackTuple(ptr %py_args, ptr nonnull @.const.example, i64 2, i64 2, ptr nonnull %.5, ptr nonnull %.6)
  %.8 = icmp eq i32 %.7, 0
  %.20 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  %.43 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  %.65 = alloca double, align 8
  br i1 %.8, label %common.ret, label %entry.endif, !prof !4

common.ret:                                       ; preds = %entry.endif.endif.endif.thread, %entry.endif.endif.endif.endif.if, %entry, %entry.endif.endif.endif.endif.endif.endif, %entry.endif.if
  %common.ret.op = phi ptr [ null, %entry.endif.endif.endif.endif.if ], [ null, %entry ], [ null, %entry.endif.if ], [ null, %entry.endif.endif.endif.thread ], [ %.94, %entry.endif.endif.endif.endif.endif.endif ]
  ret ptr %common.ret.op

entry.endif:                                      ; preds = %entry
  %.12 = load ptr, ptr @_ZN08NumbaEnv8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE, align 8
  %.15 = icmp eq ptr %.12, null
  br i1 %.15, label %entry.endif.if, label %entry.endif.endif, !prof !4

entry.endif.if:                                   ; preds = %entry.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE")
  br label %common.ret

entry.endif.endif:                                ; preds = %entry.endif
  %.19 = load ptr, ptr %.5, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %.20, i8 0, i64 56, i1 false)
  %.24 = call i32 @NRT_adapt_ndarray_from_python(ptr %.19, ptr nonnull %.20)
  %sunkaddr = getelementptr inbounds i8, ptr %.20, i64 24
  %.28 = load i64, ptr %sunkaddr, align 8
  %.29 = icmp ne i64 %.28, 8
  %.30 = icmp ne i32 %.24, 0
  %.31 = or i1 %.30, %.29
  br i1 %.31, label %entry.endif.endif.endif.thread, label %entry.endif.endif.endif.endif, !prof !4

entry.endif.endif.endif.thread:                   ; preds = %entry.endif.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_TypeError, ptr nonnull @".const.can't unbox array from PyObject into native value.  The object maybe of a different type")
  br label %common.ret

entry.endif.endif.endif.endif:                    ; preds = %entry.endif.endif
  %.35.fca.0.load = load ptr, ptr %.20, align 8
  %sunkaddr1 = getelementptr inbounds i8, ptr %.20, i64 32
  %.35.fca.4.load = load ptr, ptr %sunkaddr1, align 8
  %sunkaddr2 = getelementptr inbounds i8, ptr %.20, i64 40
  %.35.fca.5.0.load = load i64, ptr %sunkaddr2, align 8
  %.42 = load ptr, ptr %.6, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %.43, i8 0, i64 56, i1 false)
  %.47 = call i32 @NRT_adapt_ndarray_from_python(ptr %.42, ptr nonnull %.43)
  %sunkaddr3 = getelementptr inbounds i8, ptr %.43, i64 24
  %.51 = load i64, ptr %sunkaddr3, align 8
  %.52 = icmp ne i64 %.51, 4
  %.53 = icmp ne i32 %.47, 0
  %.54 = or i1 %.53, %.52
  br i1 %.54, label %entry.endif.endif.endif.endif.if, label %entry.endif.endif.endif.endif.endif.endif, !prof !4

entry.endif.endif.endif.endif.if:                 ; preds = %entry.endif.endif.endif.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_TypeError, ptr nonnull @".const.can't unbox array from PyObject into native value.  The object maybe of a different type")
  call void @NRT_decref(ptr %.35.fca.0.load)
  br label %common.ret

entry.endif.endif.endif.endif.endif.endif:        ; preds = %entry.endif.endif.endif.endif
  %.58.fca.0.load = load ptr, ptr %.43, align 8
  %sunkaddr4 = getelementptr inbounds i8, ptr %.43, i64 32
  %.58.fca.4.load = load ptr, ptr %sunkaddr4, align 8
  store double 0.000000e+00, ptr %.65, align 8
  %.73 = call i32 @_ZN8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr nonnull %.65, ptr nonnull poison, ptr poison, ptr poison, i64 poison, i64 poison, ptr %.35.fca.4.load, i64 %.35.fca.5.0.load, i64 poison, ptr poison, ptr poison, i64 poison, i64 poison, ptr %.58.fca.4.load, i64 poison, i64 poison) #2
  %.83 = load double, ptr %.65, align 8
  call void @NRT_decref(ptr %.35.fca.0.load)
  call void @NRT_decref(ptr %.58.fca.0.load)
  %.94 = call ptr @PyFloat_FromDouble(double %.83)
  br label %common.ret
}

declare i32 @PyArg_UnpackTuple(ptr, ptr, i64, i64, ...) local_unnamed_addr

declare void @PyErr_SetString(ptr, ptr) local_unnamed_addr

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

declare i32 @NRT_adapt_ndarray_from_python(ptr captures(none), ptr captures(none)) local_unnamed_addr

declare ptr @PyFloat_FromDouble(double) local_unnamed_addr

; Function Attrs: noinline
define linkonce_odr void @NRT_decref(ptr %.1) local_unnamed_addr #2 {
.3:
  %.4 = icmp eq ptr %.1, null
  br i1 %.4, label %common.ret1, label %.3.endif, !prof !4

common.ret1:                                      ; preds = %.3, %.3.endif
  ret void

.3.endif:                                         ; preds = %.3
  fence release
  %0 = tail call i8 @llvm.x86.atomic.sub.cc.i64(ptr nonnull %.1, i64 1, i32 4)
  %1 = trunc i8 %0 to i1
  br i1 %1, label %.3.endif.if, label %common.ret1, !prof !4

.3.endif.if:                                      ; preds = %.3.endif
  fence acquire
  tail call void @NRT_MemInfo_call_dtor(ptr nonnull %.1)
  ret void
}

; Function Attrs: nounwind
declare i8 @llvm.x86.atomic.sub.cc.i64(ptr, i64, i32 immarg) #3

declare void @NRT_MemInfo_call_dtor(ptr) local_unnamed_addr

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.vector.reduce.fadd.v2f64(double, <2 x double>) #4

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #2 = { noinline }
attributes #3 = { nounwind }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
!3 = distinct !{!3, !2, !1}
!4 = !{!"branch_weights", i32 1, i32 99}

; Numba's result: 172.25
@argument0 = internal global [296 x i8] c"\00\00\00\00\00\00\08\C0\00\00\00\00\00\00\06\C0\00\00\00\00\00\00\04\C0\00\00\00\00\00\00\02\C0\00\00\00\00\00\00\00\C0\00\00\00\00\00\00\FC\BF\00\00\00\00\00\00\F8\BF\00\00\00\00\00\00\F4\BF\00\00\00\00\00\00\F0\BF\00\00\00\00\00\00\E8\BF\00\00\00\00\00\00\E0\BF\00\00\00\00\00\00\D0\BF\00\00\00\00\00\00\00\00\00\00\00\00\00\00\D0\3F\00\00\00\00\00\00\E0\3F\00\00\00\00\00\00\E8\3F\00\00\00\00\00\00\F0\3F\00\00\00\00\00\00\F4\3F\00\00\00\00\00\00\F8\3F\00\00\00\00\00\00\FC\3F\00\00\00\00\00\00\00\40\00\00\00\00\00\00\02\40\00\00\00\00\00\00\04\40\00\00\00\00\00\00\06\40\00\00\00\00\00\00\08\40\00\00\00\00\00\00\0A\40\00\00\00\00\00\00\0C\40\00\00\00\00\00\00\0E\40\00\00\00\00\00\00\10\40\00\00\00\00\00\00\11\40\00\00\00\00\00\00\12\40\00\00\00\00\00\00\13\40\00\00\00\00\00\00\14\40\00\00\00\00\00\00\15\40\00\00\00\00\00\00\16\40\00\00\00\00\00\00\17\40\00\00\00\00\00\00\18\40", align 16
@argument1 = internal global [148 x i8] c"\00\00\00\00\00\00\80\3F\00\00\00\40\00\00\40\40\00\00\80\40\00\00\A0\40\00\00\C0\40\00\00\00\00\00\00\80\3F\00\00\00\40\00\00\40\40\00\00\80\40\00\00\A0\40\00\00\C0\40\00\00\00\00\00\00\80\3F\00\00\00\40\00\00\40\40\00\00\80\40\00\00\A0\40\00\00\C0\40\00\00\00\00\00\00\80\3F\00\00\00\40\00\00\40\40\00\00\80\40\00\00\A0\40\00\00\C0\40\00\00\00\00\00\00\80\3F\00\00\00\40\00\00\40\40\00\00\80\40\00\00\A0\40\00\00\C0\40\00\00\00\00\00\00\80\3F", align 16
@conversion = private constant [6 x i8] c"%.12g\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = alloca double
  %exception = alloca ptr
  %status = call i32 @_ZN8__main__7exampleB2v1B60c8tJTIeFIjxB2IKSgI4CrvQClYb5wBbdC9XqICn1Wk1gKKJFKFQrMJTALE0AE5ArrayIdLi1E1C7mutable7alignedE5ArrayIfLi1E1C7mutable7alignedE(ptr %result, ptr %exception, ptr null, ptr null, i64 37, i64 8, ptr getelementptr (i8, ptr @argument0, i64 0), i64 37, i64 8, ptr null, ptr null, i64 37, i64 4, ptr getelementptr (i8, ptr @argument1, i64 0), i64 37, i64 4)
  %value = load double, ptr %result
  call i32 (ptr, ...) @printf(ptr @conversion, double %value)
  ret i32 %status
}

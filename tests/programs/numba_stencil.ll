; ModuleID = 'example'
source_filename = "<string>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.const.example = internal constant [8 x i8] c"example\00"
@_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE = common local_unnamed_addr global ptr null
@PyExc_RuntimeError = external global i8
@".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE" = internal constant [133 x i8] c"missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE\00"
@PyExc_TypeError = external global i8
@".const.can't unbox array from PyObject into native value.  The object maybe of a different type" = internal constant [89 x i8] c"can't unbox array from PyObject into native value.  The object maybe of a different type\00"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define noundef i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE(ptr noalias writeonly captures(none) %retptr, ptr noalias readnone captures(none) %excinfo, ptr readnone captures(none) %arg.grid.0, ptr readnone captures(none) %arg.grid.1, i64 %arg.grid.2, i64 %arg.grid.3, ptr readonly captures(none) %arg.grid.4, i64 %arg.grid.5.0, i64 %arg.grid.5.1, i64 %arg.grid.6.0, i64 %arg.grid.6.1) local_unnamed_addr #0 {
B0.endif:
  %.79 = add i64 %arg.grid.5.0, -2
  %.124243.not = icmp slt i64 %.79, 1
  %.223 = add i64 %arg.grid.5.1, -2
  %.266231.not = icmp slt i64 %.223, 1
  %or.cond = select i1 %.124243.not, i1 true, i1 %.266231.not
  br i1 %or.cond, label %B300, label %B70.endif.us.preheader

B70.endif.us.preheader:                           ; preds = %B0.endif
  %0 = add i64 %arg.grid.6.1, %arg.grid.6.0
  %1 = shl i64 %arg.grid.6.0, 1
  %2 = add i64 %arg.grid.6.1, %1
  %3 = shl i64 %arg.grid.6.1, 1
  %4 = add i64 %arg.grid.6.0, %3
  br label %B70.endif.us

B70.endif.us:                                     ; preds = %B70.endif.us.preheader, %B132.B68.loopexit_crit_edge.us
  %lsr.iv2 = phi ptr [ %arg.grid.4, %B70.endif.us.preheader ], [ %scevgep, %B132.B68.loopexit_crit_edge.us ]
  %total.3.0246.us = phi i64 [ %.637.us, %B132.B68.loopexit_crit_edge.us ], [ 0, %B70.endif.us.preheader ]
  %.130238244.us = phi i64 [ %.361.us, %B132.B68.loopexit_crit_edge.us ], [ 1, %B70.endif.us.preheader ]
  %.361.us = add nuw i64 %.130238244.us, 1
  br label %B134.else.if.us

B134.else.if.us:                                  ; preds = %B70.endif.us, %B134.else.if.us
  %lsr.iv3 = phi ptr [ %lsr.iv2, %B70.endif.us ], [ %scevgep4, %B134.else.if.us ]
  %lsr.iv = phi i64 [ %.223, %B70.endif.us ], [ %lsr.iv.next, %B134.else.if.us ]
  %total.2.1234.us = phi i64 [ %total.3.0246.us, %B70.endif.us ], [ %.637.us, %B134.else.if.us ]
  %scevgep7 = getelementptr i8, ptr %lsr.iv3, i64 %arg.grid.6.1
  %.357.us = load i16, ptr %scevgep7, align 2
  %scevgep6 = getelementptr i8, ptr %lsr.iv3, i64 %2
  %.413.us = load i16, ptr %scevgep6, align 2
  %.416.us = sext i16 %.357.us to i32
  %.417.us = sext i16 %.413.us to i32
  %.418.us = add nsw i32 %.417.us, %.416.us
  %scevgep8 = getelementptr i8, ptr %lsr.iv3, i64 %arg.grid.6.0
  %.472.us = load i16, ptr %scevgep8, align 2
  %.475.us = sext i16 %.472.us to i32
  %.476.us = add nsw i32 %.418.us, %.475.us
  %scevgep9 = getelementptr i8, ptr %lsr.iv3, i64 %4
  %.530.us = load i16, ptr %scevgep9, align 2
  %.533.us = sext i16 %.530.us to i32
  %.534.us = add nsw i32 %.476.us, %.533.us
  %.536.us = mul nsw i64 %total.2.1234.us, 31
  %scevgep5 = getelementptr i8, ptr %lsr.iv3, i64 %0
  %.589.us = load i16, ptr %scevgep5, align 2
  %.592.us = sext i16 %.589.us to i32
  %5 = shl nsw i32 %.592.us, 2
  %.594.us = sub nsw i32 %.534.us, %5
  %.615226.us = sdiv i32 %.594.us, 3
  %.616227.us = srem i32 %.594.us, 3
  %.616227.lobit.us = ashr i32 %.616227.us, 31
  %narrow.us = add nsw i32 %.616227.lobit.us, %.615226.us
  %.604.1.us = sext i32 %narrow.us to i64
  %.637.us = add nsw i64 %.536.us, %.604.1.us
  %lsr.iv.next = add i64 %lsr.iv, -1
  %scevgep4 = getelementptr i8, ptr %lsr.iv3, i64 %arg.grid.6.1
  %exitcond.not = icmp eq i64 %lsr.iv.next, 0
  br i1 %exitcond.not, label %B132.B68.loopexit_crit_edge.us, label %B134.else.if.us

B132.B68.loopexit_crit_edge.us:                   ; preds = %B134.else.if.us
  %scevgep = getelementptr i8, ptr %lsr.iv2, i64 %arg.grid.6.0
  %exitcond257.not = icmp eq i64 %.130238244.us, %.79
  br i1 %exitcond257.not, label %B300, label %B70.endif.us

B300:                                             ; preds = %B132.B68.loopexit_crit_edge.us, %B0.endif
  %total.3.0.lcssa = phi i64 [ 0, %B0.endif ], [ %.637.us, %B132.B68.loopexit_crit_edge.us ]
  store i64 %total.3.0.lcssa, ptr %retptr, align 8
  ret i32 0
}

define ptr @_ZN7cpython8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE(ptr readnone captures(none) %py_closure, ptr %py_args, ptr readnone captures(none) %py_kws) local_unnamed_addr {
entry:
  %.5 = alloca ptr, align 8
  %.6 = call i32 (ptr, ptr, i64, i64, ...) @PyArg_UnpackTuple(ptr %py_args, ptr nonnull @.const.example, i64 1, i64 1, ptr nonnull %.5)
  %.7 = icmp eq i32 %.6, 0
  %.19 = alloca { ptr, ptr, i64, i64, ptr, [2 x i64], [2 x i64] }, align 8
  %.43 = alloca i64, align 8
  br i1 %.7, label %common.ret, label %entry.endif, !prof !0

common.ret:                                       ; preds = %entry.endif.endif.if, %entry, %entry.endif.endif.endif.endif, %entry.endif.if
  %common.ret.op = phi ptr [ %.73, %entry.endif.endif.endif.endif ], [ null, %entry ], [ null, %entry.endif.if ], [ null, %entry.endif.endif.if ]
  ret ptr %common.ret.op

entry.endif:                                      ; preds = %entry
  %.11 = load ptr, ptr @_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE, align 8
  %.14 = icmp eq ptr %.11, null
  br i1 %.14, label %entry.endif.if, label %entry.endif.endif, !prof !0

entry.endif.if:                                   ; preds = %entry.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE")
  br label %common.ret

entry.endif.endif:                                ; preds = %entry.endif
  %.18 = load ptr, ptr %.5, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(72) %.19, i8 0, i64 72, i1 false)
  %.23 = call i32 @NRT_adapt_ndarray_from_python(ptr %.18, ptr nonnull %.19)
  %sunkaddr = getelementptr inbounds i8, ptr %.19, i64 24
  %.27 = load i64, ptr %sunkaddr, align 8
  %.28 = icmp ne i64 %.27, 2
  %.29 = icmp ne i32 %.23, 0
  %.30 = or i1 %.29, %.28
  br i1 %.30, label %entry.endif.endif.if, label %entry.endif.endif.endif.endif, !prof !0

entry.endif.endif.if:                             ; preds = %entry.endif.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_TypeError, ptr nonnull @".const.can't unbox array from PyObject into native value.  The object maybe of a different type")
  br label %common.ret

entry.endif.endif.endif.endif:                    ; preds = %entry.endif.endif
  %.34.fca.0.load = load ptr, ptr %.19, align 8
  %sunkaddr1 = getelementptr inbounds i8, ptr %.19, i64 32
  %.34.fca.4.load = load ptr, ptr %sunkaddr1, align 8
  %sunkaddr2 = getelementptr inbounds i8, ptr %.19, i64 40
  %.34.fca.5.0.load = load i64, ptr %sunkaddr2, align 8
  %sunkaddr3 = getelementptr inbounds i8, ptr %.19, i64 48
  %.34.fca.5.1.load = load i64, ptr %sunkaddr3, align 8
  %sunkaddr4 = getelementptr inbounds i8, ptr %.19, i64 56
  %.34.fca.6.0.load = load i64, ptr %sunkaddr4, align 8
  %sunkaddr5 = getelementptr inbounds i8, ptr %.19, i64 64
  %.34.fca.6.1.load = load i64, ptr %sunkaddr5, align 8
  store i64 0, ptr %.43, align 8
  %.51 = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE(ptr nonnull %.43, ptr nonnull poison, ptr poison, ptr poison, i64 poison, i64 poison, ptr %.34.fca.4.load, i64 %.34.fca.5.0.load, i64 %.34.fca.5.1.load, i64 %.34.fca.6.0.load, i64 %.34.fca.6.1.load) #2
  %.61 = load i64, ptr %.43, align 8
  call void @NRT_decref(ptr %.34.fca.0.load)
  %.73 = call ptr @PyLong_FromLongLong(i64 %.61)
  br label %common.ret
}

declare i32 @PyArg_UnpackTuple(ptr, ptr, i64, i64, ...) local_unnamed_addr

declare void @PyErr_SetString(ptr, ptr) local_unnamed_addr

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

declare i32 @NRT_adapt_ndarray_from_python(ptr captures(none), ptr captures(none)) local_unnamed_addr

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr

; Function Attrs: noinline
define linkonce_odr void @NRT_decref(ptr %.1) local_unnamed_addr #2 {
.3:
  %.4 = icmp eq ptr %.1, null
  br i1 %.4, label %common.ret1, label %.3.endif, !prof !0

common.ret1:                                      ; preds = %.3, %.3.endif
  ret void

.3.endif:                                         ; preds = %.3
  fence release
  %0 = tail call i8 @llvm.x86.atomic.sub.cc.i64(ptr nonnull %.1, i64 1, i32 4)
  %1 = trunc i8 %0 to i1
  br i1 %1, label %.3.endif.if, label %common.ret1, !prof !0

.3.endif.if:                                      ; preds = %.3.endif
  fence acquire
  tail call void @NRT_MemInfo_call_dtor(ptr nonnull %.1)
  ret void
}

; Function Attrs: nounwind
declare i8 @llvm.x86.atomic.sub.cc.i64(ptr, i64, i32 immarg) #3

declare void @NRT_MemInfo_call_dtor(ptr) local_unnamed_addr

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #2 = { noinline }
attributes #3 = { nounwind }

!0 = !{!"branch_weights", i32 1, i32 99}

; Numba's result: 585367503291466315
@argument0 = internal global [120 x i8] c"\CE\FF\CF\FF\D6\FF\E9\FF\0E\00\E6\FF\DC\FF\F6\FF\D5\FF\E4\FF\29\00\E0\FF\D9\FF\1A\00\DF\FF\F8\FF\06\00\0F\00\19\00\2A\00\E3\FF\14\00\F9\FF\FD\FF\26\00\15\00\D0\FF\27\00\F1\FF\FE\FF\EF\FF\2F\00\FA\FF\20\00\DD\FF\01\00\2D\00\02\00\EB\FF\EE\FF\11\00\F5\FF\05\00\E2\FF\F7\FF\E5\FF\17\00\2E\00\30\00\23\00\0D\00\F4\FF\DE\FF\D1\FF\D3\FF\EA\FF\1C\00\0A\00\1F\00\FC\FF", align 16
@conversion = private constant [4 x i8] c"%ld\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIsLi2E1A7mutable7alignedE(ptr %result, ptr %exception, ptr null, ptr null, i64 30, i64 2, ptr getelementptr (i8, ptr @argument0, i64 102), i64 6, i64 5, i64 -20, i64 4)
  %value = load i64, ptr %result
  call i32 (ptr, ...) @printf(ptr @conversion, i64 %value)
  ret i32 %status
}

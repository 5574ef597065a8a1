; ModuleID = 'example'
source_filename = "<string>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.const.example = internal constant [8 x i8] c"example\00"
@_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx = common local_unnamed_addr global ptr null
@".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx" = internal constant [103 x i8] c"missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx\00"
@".const.Error creating Python tuple from runtime exception arguments" = internal constant [61 x i8] c"Error creating Python tuple from runtime exception arguments\00"
@_ZN08NumbaEnv5numba2np8arrayobj10ol_np_ones12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29 = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29 = common local_unnamed_addr global ptr null
@.const.pickledata.331b8563bdb9dac81b38422273052c486fc1706b = internal constant [77 x i8] c"\80\04\95B\00\00\00\00\00\00\00\8C\08builtins\94\8C\0AValueError\94\93\94\8C\1Fnegative dimensions not allowed\94\85\94N\87\94."
@.const.pickledata.331b8563bdb9dac81b38422273052c486fc1706b.sha1 = internal constant [20 x i8] c"3\1B\85c\BD\B9\DA\C8\1B8B\22s\05,Ho\C1pk"
@.const.picklebuf.331b8563bdb9dac81b38422273052c486fc1706b = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.331b8563bdb9dac81b38422273052c486fc1706b, i32 77, ptr @.const.pickledata.331b8563bdb9dac81b38422273052c486fc1706b.sha1, ptr null, i32 0 }
@PyExc_RuntimeError = external global i8
@_ZN08NumbaEnv5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj = common local_unnamed_addr global ptr null
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209 = internal constant [86 x i8] c"\80\04\95K\00\00\00\00\00\00\00\8C\08builtins\94\8C\0BMemoryError\94\93\94\8C'Allocation failed (probably too large).\94\85\94N\87\94."
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1 = internal constant [20 x i8] c"\BA(\9D\81\F0\\p \F3G|\15sH\04\DFe\AB\E2\09"
@.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209, i32 86, ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1, ptr null, i32 0 }

define range(i32 0, 2) i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx(ptr noalias writeonly captures(none) %retptr, ptr noalias writeonly captures(none) %excinfo, i64 %arg.limit) local_unnamed_addr {
B0:
  %.19.fca.5.0.load.fr = freeze i64 %arg.limit
  %.15.i.i = icmp slt i64 %.19.fca.5.0.load.fr, 0
  br i1 %.15.i.i, label %B0.if.if, label %B0.endif.endif.endif.i.i, !prof !0

B0.endif.endif.endif.i.i:                         ; preds = %B0
  %.7.i.i.i.i = tail call ptr @NRT_MemInfo_alloc_aligned(i64 %.19.fca.5.0.load.fr, i32 32), !noalias !1
  %.8.i.i.i.i = icmp eq ptr %.7.i.i.i.i, null
  br i1 %.8.i.i.i.i, label %B0.if.if, label %B0.endif.endif.i, !prof !0

B0.endif.endif.i:                                 ; preds = %B0.endif.endif.endif.i.i
  %.5.i.i.i = getelementptr i8, ptr %.7.i.i.i.i, i64 24
  %.6.i.i.i = load ptr, ptr %.5.i.i.i, align 8, !noalias !14
  %.167145.not.i = icmp eq i64 %.19.fca.5.0.load.fr, 0
  br i1 %.167145.not.i, label %B156, label %B0.endif.endif

common.ret:                                       ; preds = %B0.if.if, %B156
  %common.ret.op = phi i32 [ 0, %B156 ], [ 1, %B0.if.if ]
  ret i32 %common.ret.op

B156:                                             ; preds = %B154.us.us, %B0.endif.endif.i, %B0.endif.endif
  %total.2.0.lcssa = phi i64 [ 0, %B0.endif.endif ], [ 0, %B0.endif.endif.i ], [ %total.3.1.us.us, %B154.us.us ]
  tail call void @NRT_decref(ptr nonnull %.7.i.i.i.i)
  store i64 %total.2.0.lcssa, ptr %retptr, align 8
  br label %common.ret

B0.if.if:                                         ; preds = %B0.endif.endif.endif.i.i, %B0
  %excinfo.1.0 = phi ptr [ @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209, %B0.endif.endif.endif.i.i ], [ @.const.picklebuf.331b8563bdb9dac81b38422273052c486fc1706b, %B0 ]
  store ptr %excinfo.1.0, ptr %excinfo, align 8
  br label %common.ret

B0.endif.endif:                                   ; preds = %B0.endif.endif.i
  tail call void @llvm.memset.p0.i64(ptr align 1 %.6.i.i.i, i8 1, i64 %.19.fca.5.0.load.fr, i1 false), !noalias !15
  %.130158.not = icmp samesign ult i64 %.19.fca.5.0.load.fr, 3
  br i1 %.130158.not, label %B156, label %B104.lr.ph

B104.lr.ph:                                       ; preds = %B0.endif.endif
  %.457 = add nsw i64 %.19.fca.5.0.load.fr, -1
  %scevgep = getelementptr i8, ptr %.6.i.i.i, i64 4
  br label %B104.us.us

B104.us.us:                                       ; preds = %B104.lr.ph, %B154.us.us
  %lsr.iv16 = phi ptr [ %scevgep, %B104.lr.ph ], [ %scevgep17, %B154.us.us ]
  %lsr.iv = phi i64 [ 5, %B104.lr.ph ], [ %lsr.iv.next, %B154.us.us ]
  %total.2.0161.us.us = phi i64 [ %total.3.1.us.us, %B154.us.us ], [ 0, %B104.lr.ph ]
  %.136157159.us.us = phi i64 [ %.143.us.us, %B154.us.us ], [ 2, %B104.lr.ph ]
  %.143.us.us = add nuw nsw i64 %.136157159.us.us, 1
  %0 = getelementptr i8, ptr %.6.i.i.i, i64 %.136157159.us.us
  %.205.us.us = load i8, ptr %0, align 1
  %.208.us.us = icmp eq i8 %.205.us.us, 0
  br i1 %.208.us.us, label %B154.us.us, label %B122.endif.endif.endif.else.endif.us.us

B122.endif.endif.endif.else.endif.us.us:          ; preds = %B104.us.us
  %.218.us.us = add nsw i64 %.136157159.us.us, %total.2.0161.us.us
  %.225.us.us = mul nuw nsw i64 %.136157159.us.us, %.136157159.us.us
  %.470.not.us.us = icmp slt i64 %.225.us.us, %.19.fca.5.0.load.fr
  br i1 %.470.not.us.us, label %.500.endif.us.us.preheader, label %B154.us.us, !prof !16

.500.endif.us.us.preheader:                       ; preds = %B122.endif.endif.endif.else.endif.us.us
  br label %.500.endif.us.us

.500.endif.us.us:                                 ; preds = %.500.endif.us.us.preheader, %.500.endif.us.us
  %lsr.iv18 = phi ptr [ %lsr.iv16, %.500.endif.us.us.preheader ], [ %scevgep19, %.500.endif.us.us ]
  %.496.0155.us.us = phi i64 [ %.542.us.us, %.500.endif.us.us ], [ %.225.us.us, %.500.endif.us.us.preheader ]
  store i8 0, ptr %lsr.iv18, align 1
  %.542.us.us = add nuw nsw i64 %.496.0155.us.us, %.136157159.us.us
  %scevgep19 = getelementptr i8, ptr %lsr.iv18, i64 %.136157159.us.us
  %.530.us.us.not = icmp slt i64 %.542.us.us, %.19.fca.5.0.load.fr
  br i1 %.530.us.us.not, label %.500.endif.us.us, label %B154.us.us, !prof !17

B154.us.us:                                       ; preds = %.500.endif.us.us, %B122.endif.endif.endif.else.endif.us.us, %B104.us.us
  %total.3.1.us.us = phi i64 [ %total.2.0161.us.us, %B104.us.us ], [ %.218.us.us, %B122.endif.endif.endif.else.endif.us.us ], [ %.218.us.us, %.500.endif.us.us ]
  %lsr.iv.next = add nuw i64 %lsr.iv, 2
  %scevgep17 = getelementptr i8, ptr %lsr.iv16, i64 %lsr.iv
  %exitcond238.not = icmp eq i64 %.136157159.us.us, %.457
  br i1 %exitcond238.not, label %B156, label %B104.us.us
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #0

define ptr @_ZN7cpython8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx(ptr readnone captures(none) %py_closure, ptr %py_args, ptr readnone captures(none) %py_kws) local_unnamed_addr {
entry:
  %.5 = alloca ptr, align 8
  %.6 = call i32 (ptr, ptr, i64, i64, ...) @PyArg_UnpackTuple(ptr %py_args, ptr nonnull @.const.example, i64 1, i64 1, ptr nonnull %.5)
  %.7 = icmp eq i32 %.6, 0
  %.34 = alloca i64, align 8
  %excinfo = alloca ptr, align 8
  store ptr null, ptr %excinfo, align 8
  br i1 %.7, label %common.ret, label %entry.endif, !prof !0

common.ret:                                       ; preds = %entry.endif.endif.endif.endif.endif.if.endif.if, %entry.endif.endif.endif.endif.endif.if.endif, %entry.endif.endif.endif, %entry, %entry.endif.endif.endif.endif.endif.if.if.if, %entry.endif.endif.endif.endif.if.endif, %entry.endif.if
  %common.ret.op = phi ptr [ null, %entry.endif.endif.endif.endif.endif.if.if.if ], [ null, %entry ], [ null, %entry.endif.if ], [ null, %entry.endif.endif.endif.endif.endif.if.endif ], [ %.55, %entry.endif.endif.endif.endif.if.endif ], [ null, %entry.endif.endif.endif ], [ null, %entry.endif.endif.endif.endif.endif.if.endif.if ]
  ret ptr %common.ret.op

entry.endif:                                      ; preds = %entry
  %.11 = load ptr, ptr @_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx, align 8
  %.14 = icmp eq ptr %.11, null
  br i1 %.14, label %entry.endif.if, label %entry.endif.endif, !prof !0

entry.endif.if:                                   ; preds = %entry.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx")
  br label %common.ret

entry.endif.endif:                                ; preds = %entry.endif
  %.18 = load ptr, ptr %.5, align 8
  %.21 = call ptr @PyNumber_Long(ptr %.18)
  %.22.not = icmp eq ptr %.21, null
  br i1 %.22.not, label %entry.endif.endif.endif, label %entry.endif.endif.if, !prof !0

entry.endif.endif.if:                             ; preds = %entry.endif.endif
  %.24 = call i64 @PyLong_AsLongLong(ptr nonnull %.21)
  call void @Py_DecRef(ptr nonnull %.21)
  br label %entry.endif.endif.endif

entry.endif.endif.endif:                          ; preds = %entry.endif.endif.if, %entry.endif.endif
  %.19.0 = phi i64 [ %.24, %entry.endif.endif.if ], [ 0, %entry.endif.endif ]
  %.29 = call ptr @PyErr_Occurred()
  %.30.not = icmp eq ptr %.29, null
  br i1 %.30.not, label %entry.endif.endif.endif.endif, label %common.ret, !prof !16

entry.endif.endif.endif.endif:                    ; preds = %entry.endif.endif.endif
  store i64 0, ptr %.34, align 8
  %.38 = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx(ptr nonnull %.34, ptr nonnull %excinfo, i64 %.19.0) #1
  %.39 = load ptr, ptr %excinfo, align 8
  %cond = icmp eq i32 %.38, 0
  br i1 %cond, label %entry.endif.endif.endif.endif.if.endif, label %entry.endif.endif.endif.endif.endif.if, !prof !18

entry.endif.endif.endif.endif.if.endif:           ; preds = %entry.endif.endif.endif.endif
  %.48 = load i64, ptr %.34, align 8
  %.55 = call ptr @PyLong_FromLongLong(i64 %.48)
  br label %common.ret

entry.endif.endif.endif.endif.endif.if:           ; preds = %entry.endif.endif.endif.endif
  call void @PyErr_Clear()
  %.62 = load { ptr, i32, ptr, ptr, i32 }, ptr %.39, align 8
  %.63 = extractvalue { ptr, i32, ptr, ptr, i32 } %.62, 4
  %.64 = icmp sgt i32 %.63, 0
  %.67 = extractvalue { ptr, i32, ptr, ptr, i32 } %.62, 0
  %.69 = extractvalue { ptr, i32, ptr, ptr, i32 } %.62, 1
  br i1 %.64, label %entry.endif.endif.endif.endif.endif.if.if, label %entry.endif.endif.endif.endif.endif.if.else

entry.endif.endif.endif.endif.endif.if.if:        ; preds = %entry.endif.endif.endif.endif.endif.if
  %.70 = sext i32 %.69 to i64
  %.71 = call ptr @PyBytes_FromStringAndSize(ptr %.67, i64 %.70)
  %.72 = load { ptr, i32, ptr, ptr, i32 }, ptr %.39, align 8
  %.73 = extractvalue { ptr, i32, ptr, ptr, i32 } %.72, 2
  %.75 = extractvalue { ptr, i32, ptr, ptr, i32 } %.72, 3
  %.77 = call ptr %.75(ptr %.73)
  %.78 = icmp eq ptr %.77, null
  br i1 %.78, label %entry.endif.endif.endif.endif.endif.if.if.if, label %entry.endif.endif.endif.endif.endif.if.if.endif, !prof !0

entry.endif.endif.endif.endif.endif.if.else:      ; preds = %entry.endif.endif.endif.endif.endif.if
  %.91 = extractvalue { ptr, i32, ptr, ptr, i32 } %.62, 2
  %.92 = call ptr @numba_unpickle(ptr %.67, i32 %.69, ptr %.91)
  br label %entry.endif.endif.endif.endif.endif.if.endif

entry.endif.endif.endif.endif.endif.if.endif:     ; preds = %entry.endif.endif.endif.endif.endif.if.if.endif, %entry.endif.endif.endif.endif.endif.if.else
  %.94 = phi ptr [ %.82, %entry.endif.endif.endif.endif.endif.if.if.endif ], [ %.92, %entry.endif.endif.endif.endif.endif.if.else ]
  %.95.not = icmp eq ptr %.94, null
  br i1 %.95.not, label %common.ret, label %entry.endif.endif.endif.endif.endif.if.endif.if, !prof !0

entry.endif.endif.endif.endif.endif.if.if.if:     ; preds = %entry.endif.endif.endif.endif.endif.if.if
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.Error creating Python tuple from runtime exception arguments")
  br label %common.ret

entry.endif.endif.endif.endif.endif.if.if.endif:  ; preds = %entry.endif.endif.endif.endif.endif.if.if
  %.82 = call ptr @numba_runtime_build_excinfo_struct(ptr %.71, ptr nonnull %.77)
  call void @NRT_Free(ptr nonnull %.39)
  br label %entry.endif.endif.endif.endif.endif.if.endif

entry.endif.endif.endif.endif.endif.if.endif.if:  ; preds = %entry.endif.endif.endif.endif.endif.if.endif
  call void @numba_do_raise(ptr nonnull %.94)
  br label %common.ret
}

declare i32 @PyArg_UnpackTuple(ptr, ptr, i64, i64, ...) local_unnamed_addr

declare void @PyErr_SetString(ptr, ptr) local_unnamed_addr

declare ptr @PyNumber_Long(ptr) local_unnamed_addr

declare i64 @PyLong_AsLongLong(ptr) local_unnamed_addr

declare void @Py_DecRef(ptr) local_unnamed_addr

declare ptr @PyErr_Occurred() local_unnamed_addr

declare ptr @PyLong_FromLongLong(i64) local_unnamed_addr

declare void @PyErr_Clear() local_unnamed_addr

declare ptr @PyBytes_FromStringAndSize(ptr, i64) local_unnamed_addr

declare ptr @numba_unpickle(ptr, i32, ptr) local_unnamed_addr

declare ptr @numba_runtime_build_excinfo_struct(ptr, ptr) local_unnamed_addr

declare void @NRT_Free(ptr) local_unnamed_addr

declare void @numba_do_raise(ptr) local_unnamed_addr

declare noalias ptr @NRT_MemInfo_alloc_aligned(i64, i32) local_unnamed_addr

; Function Attrs: noinline
define linkonce_odr void @NRT_decref(ptr %.1) local_unnamed_addr #1 {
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
declare i8 @llvm.x86.atomic.sub.cc.i64(ptr, i64, i32 immarg) #2

declare void @NRT_MemInfo_call_dtor(ptr) local_unnamed_addr

attributes #0 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #1 = { noinline }
attributes #2 = { nounwind }

!0 = !{!"branch_weights", i32 1, i32 99}
!1 = !{!2, !4, !5, !7, !8, !10, !11, !13}
!2 = distinct !{!2, !3, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!3 = distinct !{!3, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!4 = distinct !{!4, !3, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!5 = distinct !{!5, !6, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!6 = distinct !{!6, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!7 = distinct !{!7, !6, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!8 = distinct !{!8, !9, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29: %retptr"}
!9 = distinct !{!9, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29"}
!10 = distinct !{!10, !9, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29: %excinfo"}
!11 = distinct !{!11, !12, !"_ZN5numba2np8arrayobj10ol_np_ones12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29: %retptr"}
!12 = distinct !{!12, !"_ZN5numba2np8arrayobj10ol_np_ones12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29"}
!13 = distinct !{!13, !12, !"_ZN5numba2np8arrayobj10ol_np_ones12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx15class_28bool_29: %excinfo"}
!14 = !{!8, !10, !11, !13}
!15 = !{!11, !13}
!16 = !{!"branch_weights", i32 99, i32 1}
!17 = !{!"branch_weights", i32 12545, i32 127}
!18 = !{!"branch_weights", i32 49, i32 1}

; Numba's result: 37550402023
@conversion = private constant [4 x i8] c"%ld\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dEx(ptr %result, ptr %exception, i64 1000000)
  %value = load i64, ptr %result
  call i32 (ptr, ...) @printf(ptr @conversion, i64 %value)
  ret i32 %status
}

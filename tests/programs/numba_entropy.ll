; ModuleID = 'example'
source_filename = "<string>"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.const.pickledata.58e14eccb507b1e0206981740223e685cb8c3c57 = internal constant [137 x i8] c"\80\04\95~\00\00\00\00\00\00\00\8C\08builtins\94\8C\0AValueError\94\93\94\8C[array is too big; `arr.size * arr.dtype.itemsize` is larger than the maximum possible size.\94\85\94N\87\94."
@.const.pickledata.58e14eccb507b1e0206981740223e685cb8c3c57.sha1 = internal constant [20 x i8] c"X\E1N\CC\B5\07\B1\E0 i\81t\02#\E6\85\CB\8C<W"
@.const.picklebuf.58e14eccb507b1e0206981740223e685cb8c3c57 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.58e14eccb507b1e0206981740223e685cb8c3c57, i32 137, ptr @.const.pickledata.58e14eccb507b1e0206981740223e685cb8c3c57.sha1, ptr null, i32 0 }
@.const.example = internal constant [8 x i8] c"example\00"
@_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE = common local_unnamed_addr global ptr null
@PyExc_RuntimeError = external global i8
@".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE" = internal constant [133 x i8] c"missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE\00"
@PyExc_TypeError = external global i8
@".const.can't unbox array from PyObject into native value.  The object maybe of a different type" = internal constant [89 x i8] c"can't unbox array from PyObject into native value.  The object maybe of a different type\00"
@".const.Error creating Python tuple from runtime exception arguments" = internal constant [61 x i8] c"Error creating Python tuple from runtime exception arguments\00"
@_ZN08NumbaEnv5numba2np8arrayobj11ol_np_zeros12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx48omitted_28default_3d_3cclass_20_27float_27_3e_29 = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx39Function_28_3cclass_20_27float_27_3e_29 = common local_unnamed_addr global ptr null
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209 = internal constant [86 x i8] c"\80\04\95K\00\00\00\00\00\00\00\8C\08builtins\94\8C\0BMemoryError\94\93\94\8C'Allocation failed (probably too large).\94\85\94N\87\94."
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1 = internal constant [20 x i8] c"\BA(\9D\81\F0\\p \F3G|\15sH\04\DFe\AB\E2\09"
@.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209, i32 86, ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1, ptr null, i32 0 }
@_ZN08NumbaEnv5numba2np8arrayobj18ol_array_zero_fill12_3clocals_3e4implB2v6B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv13_3cdynamic_3e33__numba_array_expr_0x7f418bd643d0B3v10B72c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqEpEUkESQI1_2bmEQRxHRNAA_3d_3dEd = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np7npyimpl15_broadcast_ontoB3v11B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEx8int64_2ax8int64_2a = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj = common local_unnamed_addr global ptr null
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.17 = internal constant [86 x i8] c"\80\04\95K\00\00\00\00\00\00\00\8C\08builtins\94\8C\0BMemoryError\94\93\94\8C'Allocation failed (probably too large).\94\85\94N\87\94."
@.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1.18 = internal constant [20 x i8] c"\BA(\9D\81\F0\\p \F3G|\15sH\04\DFe\AB\E2\09"
@.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209.16 = internal constant { ptr, i32, ptr, ptr, i32 } { ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.17, i32 86, ptr @.const.pickledata.ba289d81f05c7020f3477c15734804df65abe209.sha1.18, ptr null, i32 0 }
@_ZN08NumbaEnv13_3cdynamic_3e33__numba_array_expr_0x7f418bd64890B3v12B72c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqEpEUkESQI1_2bmEQRxHRNAA_3d_3dExd = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv13_3cdynamic_3e33__numba_array_expr_0x7f418bd648d0B3v13B72c8tJTIeFIjxB2IKSgI4CrvQCk0Z4yRYcWsBAQ4s_2fqEpEUkESQI1_2bmEQRxHRNAA_3d_3dEd = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np9arraymath9array_sum12_3clocals_3e14array_sum_implB3v14B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE27omitted_28default_3dNone_2927omitted_28default_3dNone_29 = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np9arraymath17check_axis_boundsB2v8B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedEv = common local_unnamed_addr global ptr null
@_ZN08NumbaEnv5numba2np9arraymath16check_duplicatesB2v9B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEvx = common local_unnamed_addr global ptr null

define range(i32 0, 2) i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE(ptr noalias writeonly captures(none) %retptr, ptr noalias writeonly captures(none) %excinfo, ptr %arg.text.0, ptr readnone captures(none) %arg.text.1, i64 %arg.text.2, i64 %arg.text.3, ptr readonly captures(none) %arg.text.4, i64 %arg.text.5.0, i64 %arg.text.6.0) local_unnamed_addr {
B0:
  tail call void @NRT_incref(ptr %arg.text.0)
  %.7.i.i.i.i = tail call ptr @NRT_MemInfo_alloc_aligned(i64 2048, i32 32), !noalias !0
  %.8.i.i.i.i = icmp eq ptr %.7.i.i.i.i, null
  br i1 %.8.i.i.i.i, label %B0.if.if, label %B0.endif, !prof !13

B50:                                              ; preds = %B50, %B50.preheader.new
  %lsr.iv248 = phi ptr [ %scevgep249, %B50 ], [ %arg.text.4, %B50.preheader.new ]
  %.110255257 = phi i64 [ 0, %B50.preheader.new ], [ %.130.1, %B50 ]
  %.127 = load i8, ptr %lsr.iv248, align 1
  %.156 = zext i8 %.127 to i64
  %.181 = getelementptr double, ptr %.6.i.i.i, i64 %.156
  %.182 = load double, ptr %.181, align 8
  %.184 = fadd double %.182, 1.000000e+00
  store double %.184, ptr %.181, align 8
  %scevgep250 = getelementptr i8, ptr %lsr.iv248, i64 %arg.text.6.0
  %.127.1 = load i8, ptr %scevgep250, align 1
  %.130.1 = add nuw i64 %.110255257, 2
  %.156.1 = zext i8 %.127.1 to i64
  %.181.1 = getelementptr double, ptr %.6.i.i.i, i64 %.156.1
  %.182.1 = load double, ptr %.181.1, align 8
  %.184.1 = fadd double %.182.1, 1.000000e+00
  store double %.184.1, ptr %.181.1, align 8
  %scevgep249 = getelementptr i8, ptr %lsr.iv248, i64 %2
  %niter.ncmp.1 = icmp eq i64 %unroll_iter, %.130.1
  br i1 %niter.ncmp.1, label %B150.i.loopexit.unr-lcssa, label %B50

B150.i.loopexit.unr-lcssa:                        ; preds = %B50
  %0 = and i64 %arg.text.5.0, 1
  %lcmp.mod.not = icmp eq i64 %0, 0
  br i1 %lcmp.mod.not, label %B150.i, label %B50.epil.preheader

B50.epil.preheader:                               ; preds = %B150.i.loopexit.unr-lcssa, %B50.preheader
  %.110255257.epil.init = phi i64 [ 0, %B50.preheader ], [ %.130.1, %B150.i.loopexit.unr-lcssa ]
  %.123.epil = mul i64 %.110255257.epil.init, %arg.text.6.0
  %.126.epil = getelementptr i8, ptr %arg.text.4, i64 %.123.epil
  %.127.epil = load i8, ptr %.126.epil, align 1
  %.156.epil = zext i8 %.127.epil to i64
  %.181.epil = getelementptr double, ptr %.6.i.i.i, i64 %.156.epil
  %.182.epil = load double, ptr %.181.epil, align 8
  %.184.epil = fadd double %.182.epil, 1.000000e+00
  store double %.184.epil, ptr %.181.epil, align 8
  br label %B150.i

B150.i:                                           ; preds = %B50.epil.preheader, %B150.i.loopexit.unr-lcssa, %B0.endif
  %.7.i.i = tail call ptr @NRT_MemInfo_alloc_aligned(i64 256, i32 32), !noalias !14
  %.8.i.i = icmp eq ptr %.7.i.i, null
  br i1 %.8.i.i, label %B86.endif.endif.endif.if.if, label %for.body.endif.endif.endif.us.preheader, !prof !13

B0.endif:                                         ; preds = %B0
  %.5.i.i.i = getelementptr i8, ptr %.7.i.i.i.i, i64 24
  %.6.i.i.i = load ptr, ptr %.5.i.i.i, align 8, !noalias !21
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(2048) %.6.i.i.i, i8 0, i64 2048, i1 false), !noalias !22
  %.111256 = icmp sgt i64 %arg.text.5.0, 0
  br i1 %.111256, label %B50.preheader, label %B150.i

B50.preheader:                                    ; preds = %B0.endif
  %1 = icmp eq i64 %arg.text.5.0, 1
  br i1 %1, label %B50.epil.preheader, label %B50.preheader.new

B50.preheader.new:                                ; preds = %B50.preheader
  %const252 = bitcast i64 9223372036854775806 to i64
  %unroll_iter = and i64 %arg.text.5.0, %const252
  %2 = shl i64 %arg.text.6.0, 1
  br label %B50

common.ret:                                       ; preds = %for.end.3.endif, %for.end.2.endif.endif.endif.if.if, %.451.endif.endif.endif.if.if, %.451.endif.endif.if, %for.end.1.endif.if.if, %for.end.1.if, %B86.endif.endif.endif.if.if, %B0.if.if
  %common.ret.op = phi i32 [ 1, %B0.if.if ], [ 0, %for.end.3.endif ], [ 1, %.451.endif.endif.endif.if.if ], [ 1, %for.end.2.endif.endif.endif.if.if ], [ 1, %B86.endif.endif.endif.if.if ], [ 1, %.451.endif.endif.if ], [ 1, %for.end.1.if ], [ 1, %for.end.1.endif.if.if ]
  ret i32 %common.ret.op

B0.if.if:                                         ; preds = %B0
  store ptr @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209, ptr %excinfo, align 8
  br label %common.ret

for.body.endif.endif.endif.us.preheader:          ; preds = %B150.i
  %.5.i = getelementptr i8, ptr %.7.i.i, i64 24
  %.6.i = load ptr, ptr %.5.i, align 8
  %scevgep = getelementptr i8, ptr %.6.i, i64 256
  %scevgep140 = getelementptr i8, ptr %.6.i.i.i, i64 2048
  %bound0 = icmp ult ptr %.6.i, %scevgep140
  %bound1 = icmp ult ptr %.6.i.i.i, %scevgep
  %found.conflict = and i1 %bound0, %bound1
  br i1 %found.conflict, label %for.body.endif.endif.endif.us.preheader174, label %vector.body.preheader

vector.body.preheader:                            ; preds = %for.body.endif.endif.endif.us.preheader
  br label %vector.body

for.body.endif.endif.endif.us.preheader174:       ; preds = %for.body.endif.endif.endif.us.preheader
  br label %for.body.endif.endif.endif.us

vector.body:                                      ; preds = %vector.body.preheader, %vector.body
  %index = phi i64 [ %index.next.1, %vector.body ], [ 0, %vector.body.preheader ]
  %sunkaddr = mul i64 %index, 8
  %sunkaddr256 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr
  %wide.load = load <2 x double>, ptr %sunkaddr256, align 8, !alias.scope !25
  %sunkaddr257 = mul i64 %index, 8
  %sunkaddr258 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr257
  %sunkaddr259 = getelementptr i8, ptr %sunkaddr258, i64 16
  %wide.load141 = load <2 x double>, ptr %sunkaddr259, align 8, !alias.scope !25
  %3 = fcmp ogt <2 x double> %wide.load, zeroinitializer
  %4 = fcmp ogt <2 x double> %wide.load141, zeroinitializer
  %5 = zext <2 x i1> %3 to <2 x i8>
  %6 = zext <2 x i1> %4 to <2 x i8>
  %sunkaddr260 = getelementptr i8, ptr %.6.i, i64 %index
  store <2 x i8> %5, ptr %sunkaddr260, align 1, !alias.scope !28, !noalias !25
  %sunkaddr261 = getelementptr i8, ptr %.6.i, i64 %index
  %sunkaddr262 = getelementptr i8, ptr %sunkaddr261, i64 2
  store <2 x i8> %6, ptr %sunkaddr262, align 1, !alias.scope !28, !noalias !25
  %sunkaddr263 = mul i64 %index, 8
  %sunkaddr264 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr263
  %sunkaddr265 = getelementptr i8, ptr %sunkaddr264, i64 32
  %wide.load.1 = load <2 x double>, ptr %sunkaddr265, align 8, !alias.scope !25
  %sunkaddr266 = mul i64 %index, 8
  %sunkaddr267 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr266
  %sunkaddr268 = getelementptr i8, ptr %sunkaddr267, i64 48
  %wide.load141.1 = load <2 x double>, ptr %sunkaddr268, align 8, !alias.scope !25
  %7 = fcmp ogt <2 x double> %wide.load.1, zeroinitializer
  %8 = fcmp ogt <2 x double> %wide.load141.1, zeroinitializer
  %9 = zext <2 x i1> %7 to <2 x i8>
  %10 = zext <2 x i1> %8 to <2 x i8>
  %sunkaddr269 = getelementptr i8, ptr %.6.i, i64 %index
  %sunkaddr270 = getelementptr i8, ptr %sunkaddr269, i64 4
  store <2 x i8> %9, ptr %sunkaddr270, align 1, !alias.scope !28, !noalias !25
  %sunkaddr271 = getelementptr i8, ptr %.6.i, i64 %index
  %sunkaddr272 = getelementptr i8, ptr %sunkaddr271, i64 6
  store <2 x i8> %10, ptr %sunkaddr272, align 1, !alias.scope !28, !noalias !25
  %index.next.1 = add nuw nsw i64 %index, 8
  %11 = icmp eq i64 %index.next.1, 256
  br i1 %11, label %vector.body144.preheader, label %vector.body, !llvm.loop !30

for.body.endif.endif.endif.us:                    ; preds = %for.body.endif.endif.endif.us.preheader174, %for.body.endif.endif.endif.us
  %loop.index260.us = phi i64 [ %.398.us.3, %for.body.endif.endif.endif.us ], [ 0, %for.body.endif.endif.endif.us.preheader174 ]
  %sunkaddr273 = mul i64 %loop.index260.us, 8
  %sunkaddr274 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr273
  %.359.us = load double, ptr %sunkaddr274, align 8
  %.6.i16 = fcmp ogt double %.359.us, 0.000000e+00
  %.7.i = zext i1 %.6.i16 to i8
  %sunkaddr275 = getelementptr i8, ptr %.6.i, i64 %loop.index260.us
  store i8 %.7.i, ptr %sunkaddr275, align 1
  %sunkaddr276 = mul i64 %loop.index260.us, 8
  %sunkaddr277 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr276
  %sunkaddr278 = getelementptr i8, ptr %sunkaddr277, i64 8
  %.359.us.1 = load double, ptr %sunkaddr278, align 8
  %.6.i16.1 = fcmp ogt double %.359.us.1, 0.000000e+00
  %.7.i.1 = zext i1 %.6.i16.1 to i8
  %sunkaddr279 = getelementptr i8, ptr %.6.i, i64 %loop.index260.us
  %sunkaddr280 = getelementptr i8, ptr %sunkaddr279, i64 1
  store i8 %.7.i.1, ptr %sunkaddr280, align 1
  %sunkaddr281 = mul i64 %loop.index260.us, 8
  %sunkaddr282 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr281
  %sunkaddr283 = getelementptr i8, ptr %sunkaddr282, i64 16
  %.359.us.2 = load double, ptr %sunkaddr283, align 8
  %.6.i16.2 = fcmp ogt double %.359.us.2, 0.000000e+00
  %.7.i.2 = zext i1 %.6.i16.2 to i8
  %sunkaddr284 = getelementptr i8, ptr %.6.i, i64 %loop.index260.us
  %sunkaddr285 = getelementptr i8, ptr %sunkaddr284, i64 2
  store i8 %.7.i.2, ptr %sunkaddr285, align 1
  %sunkaddr286 = mul i64 %loop.index260.us, 8
  %sunkaddr287 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr286
  %sunkaddr288 = getelementptr i8, ptr %sunkaddr287, i64 24
  %.359.us.3 = load double, ptr %sunkaddr288, align 8
  %.6.i16.3 = fcmp ogt double %.359.us.3, 0.000000e+00
  %.7.i.3 = zext i1 %.6.i16.3 to i8
  %sunkaddr289 = getelementptr i8, ptr %.6.i, i64 %loop.index260.us
  %sunkaddr290 = getelementptr i8, ptr %sunkaddr289, i64 3
  store i8 %.7.i.3, ptr %sunkaddr290, align 1
  %.398.us.3 = add nuw nsw i64 %loop.index260.us, 4
  %exitcond286.not.3 = icmp eq i64 %.398.us.3, 256
  br i1 %exitcond286.not.3, label %vector.body144.preheader, label %for.body.endif.endif.endif.us, !llvm.loop !33

vector.body144.preheader:                         ; preds = %vector.body, %for.body.endif.endif.endif.us
  br label %vector.body144

vector.body144:                                   ; preds = %vector.body144, %vector.body144.preheader
  %index145 = phi i64 [ 0, %vector.body144.preheader ], [ %index.next149.1, %vector.body144 ]
  %vec.phi = phi <2 x i64> [ zeroinitializer, %vector.body144.preheader ], [ %26, %vector.body144 ]
  %vec.phi146 = phi <2 x i64> [ zeroinitializer, %vector.body144.preheader ], [ %27, %vector.body144 ]
  %sunkaddr291 = getelementptr i8, ptr %.6.i, i64 %index145
  %wide.load147 = load <2 x i8>, ptr %sunkaddr291, align 1
  %sunkaddr292 = getelementptr i8, ptr %.6.i, i64 %index145
  %sunkaddr293 = getelementptr i8, ptr %sunkaddr292, i64 2
  %wide.load148 = load <2 x i8>, ptr %sunkaddr293, align 1
  %12 = freeze <2 x i8> %wide.load147
  %13 = freeze <2 x i8> %wide.load148
  %14 = icmp ne <2 x i8> %12, zeroinitializer
  %15 = icmp ne <2 x i8> %13, zeroinitializer
  %16 = zext <2 x i1> %14 to <2 x i64>
  %17 = zext <2 x i1> %15 to <2 x i64>
  %18 = add <2 x i64> %vec.phi, %16
  %19 = add <2 x i64> %vec.phi146, %17
  %sunkaddr294 = getelementptr i8, ptr %.6.i, i64 %index145
  %sunkaddr295 = getelementptr i8, ptr %sunkaddr294, i64 4
  %wide.load147.1 = load <2 x i8>, ptr %sunkaddr295, align 1
  %sunkaddr296 = getelementptr i8, ptr %.6.i, i64 %index145
  %sunkaddr297 = getelementptr i8, ptr %sunkaddr296, i64 6
  %wide.load148.1 = load <2 x i8>, ptr %sunkaddr297, align 1
  %20 = freeze <2 x i8> %wide.load147.1
  %21 = freeze <2 x i8> %wide.load148.1
  %22 = icmp ne <2 x i8> %20, zeroinitializer
  %23 = icmp ne <2 x i8> %21, zeroinitializer
  %24 = zext <2 x i1> %22 to <2 x i64>
  %25 = zext <2 x i1> %23 to <2 x i64>
  %26 = add <2 x i64> %18, %24
  %27 = add <2 x i64> %19, %25
  %index.next149.1 = add nuw nsw i64 %index145, 8
  %28 = icmp eq i64 %index.next149.1, 256
  br i1 %28, label %middle.block150, label %vector.body144, !llvm.loop !34

middle.block150:                                  ; preds = %vector.body144
  %const254 = bitcast i64 -1152921504606846976 to i64
  %const253 = bitcast i64 -2305843009213693952 to i64
  %bin.rdx = add <2 x i64> %27, %26
  %rdx.shuf = shufflevector <2 x i64> %bin.rdx, <2 x i64> poison, <2 x i32> <i32 1, i32 poison>
  %bin.rdx255 = add <2 x i64> %bin.rdx, %rdx.shuf
  %29 = extractelement <2 x i64> %bin.rdx255, i32 0
  %30 = add i64 %29, %const254
  %.496 = icmp ult i64 %30, %const253
  br i1 %.496, label %for.end.1.if, label %for.end.1.endif, !prof !35

B86.endif.endif.endif.if.if:                      ; preds = %B150.i
  store ptr @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209.16, ptr %excinfo, align 8
  br label %common.ret

.450:                                             ; preds = %.449.endif, %.449.endif.endif.endif
  %.550.1 = phi i64 [ %.592, %.449.endif.endif.endif ], [ %.550.0268, %.449.endif ]
  %sunkaddr298 = getelementptr i8, ptr %.6.i, i64 %.445.0266
  %sunkaddr299 = getelementptr i8, ptr %sunkaddr298, i64 1
  %.572.1 = load i8, ptr %sunkaddr299, align 1
  %.575.1 = icmp eq i8 %.572.1, 0
  br i1 %.575.1, label %.450.1, label %.449.endif.endif.endif.1

.449.endif.endif.endif.1:                         ; preds = %.450
  %sunkaddr300 = mul i64 %.445.0266, 8
  %sunkaddr301 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr300
  %sunkaddr302 = getelementptr i8, ptr %sunkaddr301, i64 8
  %.588.1 = load double, ptr %sunkaddr302, align 8
  %.590.1 = getelementptr double, ptr %.6.i46, i64 %.550.1
  store double %.588.1, ptr %.590.1, align 8
  %.592.1 = add nsw i64 %.550.1, 1
  br label %.450.1

.450.1:                                           ; preds = %.449.endif.endif.endif.1, %.450
  %.550.1.1 = phi i64 [ %.592.1, %.449.endif.endif.endif.1 ], [ %.550.1, %.450 ]
  %.599.1 = add nuw nsw i64 %.445.0266, 2
  %exitcond288.not.1 = icmp eq i64 %.599.1, 256
  br i1 %exitcond288.not.1, label %B128.i35, label %.449.endif, !prof !36, !llvm.loop !37

B128.i35:                                         ; preds = %.450.1
  tail call void @NRT_decref(ptr nonnull %.7.i.i.i.i)
  tail call void @NRT_decref(ptr nonnull %.7.i.i)
  tail call void @NRT_decref(ptr %arg.text.0)
  %31 = add i64 %29, %const254
  %.689 = icmp ult i64 %31, %const253
  br i1 %.689, label %.451.endif.endif.if, label %.451.endif.endif.endif, !prof !39

for.end.1.if:                                     ; preds = %middle.block150
  store ptr @.const.picklebuf.58e14eccb507b1e0206981740223e685cb8c3c57, ptr %excinfo, align 8, !numba_exception_output !40
  br label %common.ret

for.end.1.endif:                                  ; preds = %middle.block150
  %.495 = shl nsw i64 %29, 3
  %.7.i.i39 = tail call ptr @NRT_MemInfo_alloc_aligned(i64 %.495, i32 32), !noalias !41
  %.8.i.i40 = icmp eq ptr %.7.i.i39, null
  br i1 %.8.i.i40, label %for.end.1.endif.if.if, label %.449.endif.preheader, !prof !13

.449.endif.preheader:                             ; preds = %for.end.1.endif
  %.5.i45 = getelementptr i8, ptr %.7.i.i39, i64 24
  %.6.i46 = load ptr, ptr %.5.i45, align 8
  br label %.449.endif

for.end.1.endif.if.if:                            ; preds = %for.end.1.endif
  store ptr @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209.16, ptr %excinfo, align 8
  br label %common.ret

.449.endif:                                       ; preds = %.450.1, %.449.endif.preheader
  %.550.0268 = phi i64 [ 0, %.449.endif.preheader ], [ %.550.1.1, %.450.1 ]
  %.445.0266 = phi i64 [ 0, %.449.endif.preheader ], [ %.599.1, %.450.1 ]
  %sunkaddr303 = getelementptr i8, ptr %.6.i, i64 %.445.0266
  %.572 = load i8, ptr %sunkaddr303, align 1
  %.575 = icmp eq i8 %.572, 0
  br i1 %.575, label %.450, label %.449.endif.endif.endif

.449.endif.endif.endif:                           ; preds = %.449.endif
  %sunkaddr304 = mul i64 %.445.0266, 8
  %sunkaddr305 = getelementptr i8, ptr %.6.i.i.i, i64 %sunkaddr304
  %.588 = load double, ptr %sunkaddr305, align 8
  %.590 = getelementptr double, ptr %.6.i46, i64 %.550.0268
  store double %.588, ptr %.590, align 8
  %.592 = add nsw i64 %.550.0268, 1
  br label %.450

.451.endif.endif.if:                              ; preds = %B128.i35
  store ptr @.const.picklebuf.58e14eccb507b1e0206981740223e685cb8c3c57, ptr %excinfo, align 8, !numba_exception_output !40
  br label %common.ret

.451.endif.endif.endif:                           ; preds = %B128.i35
  %.688 = shl nsw i64 %29, 3
  %.7.i.i47 = tail call ptr @NRT_MemInfo_alloc_aligned(i64 %.688, i32 32), !noalias !48
  %.8.i.i48 = icmp eq ptr %.7.i.i47, null
  br i1 %.8.i.i48, label %.451.endif.endif.endif.if.if, label %.451.endif.endif.endif.endif, !prof !13

.451.endif.endif.endif.endif:                     ; preds = %.451.endif.endif.endif
  %.5.i53 = getelementptr i8, ptr %.7.i.i47, i64 24
  %.6.i54 = load ptr, ptr %.5.i53, align 8
  %.756269 = icmp sgt i64 %29, 0
  br i1 %.756269, label %for.body.2.lr.ph, label %for.end.2.endif.endif.endif

for.body.2.lr.ph:                                 ; preds = %.451.endif.endif.endif.endif
  %.758.not = icmp eq i64 %29, 1
  %.6.i55 = sitofp i64 %arg.text.5.0 to double
  br i1 %.758.not, label %for.body.2.endif.endif, label %vector.memcheck151

vector.memcheck151:                               ; preds = %for.body.2.lr.ph
  %32 = ptrtoint ptr %.6.i54 to i64
  %33 = ptrtoint ptr %.6.i46 to i64
  %34 = sub i64 %32, %33
  %diff.check = icmp ult i64 %34, 16
  br i1 %diff.check, label %for.body.2.endif.endif.us.preheader, label %vector.ph155

vector.ph155:                                     ; preds = %vector.memcheck151
  %const251 = bitcast i64 9223372036854775806 to i64
  %n.vec = and i64 %29, %const251
  %broadcast.splatinsert = insertelement <2 x double> poison, double %.6.i55, i64 0
  %broadcast.splat = shufflevector <2 x double> %broadcast.splatinsert, <2 x double> poison, <2 x i32> zeroinitializer
  br label %vector.body156

vector.body156:                                   ; preds = %vector.body156, %vector.ph155
  %index157 = phi i64 [ 0, %vector.ph155 ], [ %index.next159, %vector.body156 ]
  %35 = shl i64 %index157, 3
  %scevgep202 = getelementptr i8, ptr %.6.i46, i64 %35
  %wide.load158 = load <2 x double>, ptr %scevgep202, align 8
  %36 = fdiv <2 x double> %wide.load158, %broadcast.splat
  %37 = shl i64 %index157, 3
  %scevgep201 = getelementptr i8, ptr %.6.i54, i64 %37
  store <2 x double> %36, ptr %scevgep201, align 8
  %index.next159 = add nuw i64 %index157, 2
  %38 = icmp eq i64 %n.vec, %index.next159
  br i1 %38, label %middle.block160, label %vector.body156, !llvm.loop !55

middle.block160:                                  ; preds = %vector.body156
  %cmp.n = icmp eq i64 %29, %n.vec
  br i1 %cmp.n, label %for.end.2.endif.endif.endif, label %for.body.2.endif.endif.us.preheader

for.body.2.endif.endif.us.preheader:              ; preds = %vector.memcheck151, %middle.block160
  %loop.index.2271.us.ph = phi i64 [ 0, %vector.memcheck151 ], [ %n.vec, %middle.block160 ]
  %39 = sub nsw i64 %29, %loop.index.2271.us.ph
  %xtraiter165 = and i64 %39, 3
  %lcmp.mod166.not = icmp eq i64 %xtraiter165, 0
  br i1 %lcmp.mod166.not, label %for.body.2.endif.endif.us.prol.loopexit, label %for.body.2.endif.endif.us.prol.preheader

for.body.2.endif.endif.us.prol.preheader:         ; preds = %for.body.2.endif.endif.us.preheader
  br label %for.body.2.endif.endif.us.prol

for.body.2.endif.endif.us.prol:                   ; preds = %for.body.2.endif.endif.us.prol.preheader, %for.body.2.endif.endif.us.prol
  %lsr.iv199 = phi i64 [ %xtraiter165, %for.body.2.endif.endif.us.prol.preheader ], [ %lsr.iv.next200, %for.body.2.endif.endif.us.prol ]
  %loop.index.2271.us.prol = phi i64 [ %.795.us.prol, %for.body.2.endif.endif.us.prol ], [ %loop.index.2271.us.ph, %for.body.2.endif.endif.us.prol.preheader ]
  %40 = shl i64 %loop.index.2271.us.prol, 3
  %scevgep198 = getelementptr i8, ptr %.6.i46, i64 %40
  %.766.us.prol = load double, ptr %scevgep198, align 8
  %.10.i.prol = fdiv double %.766.us.prol, %.6.i55
  %41 = shl i64 %loop.index.2271.us.prol, 3
  %scevgep197 = getelementptr i8, ptr %.6.i54, i64 %41
  store double %.10.i.prol, ptr %scevgep197, align 8
  %.795.us.prol = add nuw i64 %loop.index.2271.us.prol, 1
  %lsr.iv.next200 = add nsw i64 %lsr.iv199, -1
  %prol.iter.cmp.not = icmp eq i64 %lsr.iv.next200, 0
  br i1 %prol.iter.cmp.not, label %for.body.2.endif.endif.us.prol.loopexit, label %for.body.2.endif.endif.us.prol, !llvm.loop !56

for.body.2.endif.endif.us.prol.loopexit:          ; preds = %for.body.2.endif.endif.us.prol, %for.body.2.endif.endif.us.preheader
  %loop.index.2271.us.unr = phi i64 [ %loop.index.2271.us.ph, %for.body.2.endif.endif.us.preheader ], [ %.795.us.prol, %for.body.2.endif.endif.us.prol ]
  %42 = sub nsw i64 %loop.index.2271.us.ph, %29
  %43 = icmp ugt i64 %42, -4
  br i1 %43, label %for.end.2.endif.endif.endif, label %for.body.2.endif.endif.us.preheader173

for.body.2.endif.endif.us.preheader173:           ; preds = %for.body.2.endif.endif.us.prol.loopexit
  br label %for.body.2.endif.endif.us

for.body.2.endif.endif.us:                        ; preds = %for.body.2.endif.endif.us.preheader173, %for.body.2.endif.endif.us
  %loop.index.2271.us = phi i64 [ %.795.us.3, %for.body.2.endif.endif.us ], [ %loop.index.2271.us.unr, %for.body.2.endif.endif.us.preheader173 ]
  %sunkaddr306 = mul i64 %loop.index.2271.us, 8
  %sunkaddr307 = getelementptr i8, ptr %.6.i46, i64 %sunkaddr306
  %.766.us = load double, ptr %sunkaddr307, align 8
  %.10.i = fdiv double %.766.us, %.6.i55
  %sunkaddr308 = mul i64 %loop.index.2271.us, 8
  %sunkaddr309 = getelementptr i8, ptr %.6.i54, i64 %sunkaddr308
  store double %.10.i, ptr %sunkaddr309, align 8
  %sunkaddr310 = mul i64 %loop.index.2271.us, 8
  %sunkaddr311 = getelementptr i8, ptr %.6.i46, i64 %sunkaddr310
  %sunkaddr312 = getelementptr i8, ptr %sunkaddr311, i64 8
  %.766.us.1 = load double, ptr %sunkaddr312, align 8
  %.10.i.1 = fdiv double %.766.us.1, %.6.i55
  %sunkaddr313 = mul i64 %loop.index.2271.us, 8
  %sunkaddr314 = getelementptr i8, ptr %.6.i54, i64 %sunkaddr313
  %sunkaddr315 = getelementptr i8, ptr %sunkaddr314, i64 8
  store double %.10.i.1, ptr %sunkaddr315, align 8
  %sunkaddr316 = mul i64 %loop.index.2271.us, 8
  %sunkaddr317 = getelementptr i8, ptr %.6.i46, i64 %sunkaddr316
  %sunkaddr318 = getelementptr i8, ptr %sunkaddr317, i64 16
  %.766.us.2 = load double, ptr %sunkaddr318, align 8
  %.10.i.2 = fdiv double %.766.us.2, %.6.i55
  %sunkaddr319 = mul i64 %loop.index.2271.us, 8
  %sunkaddr320 = getelementptr i8, ptr %.6.i54, i64 %sunkaddr319
  %sunkaddr321 = getelementptr i8, ptr %sunkaddr320, i64 16
  store double %.10.i.2, ptr %sunkaddr321, align 8
  %sunkaddr322 = mul i64 %loop.index.2271.us, 8
  %sunkaddr323 = getelementptr i8, ptr %.6.i46, i64 %sunkaddr322
  %sunkaddr324 = getelementptr i8, ptr %sunkaddr323, i64 24
  %.766.us.3 = load double, ptr %sunkaddr324, align 8
  %.10.i.3 = fdiv double %.766.us.3, %.6.i55
  %sunkaddr325 = mul i64 %loop.index.2271.us, 8
  %sunkaddr326 = getelementptr i8, ptr %.6.i54, i64 %sunkaddr325
  %sunkaddr327 = getelementptr i8, ptr %sunkaddr326, i64 24
  store double %.10.i.3, ptr %sunkaddr327, align 8
  %.795.us.3 = add nuw nsw i64 %loop.index.2271.us, 4
  %exitcond290.not.3 = icmp eq i64 %29, %.795.us.3
  br i1 %exitcond290.not.3, label %for.end.2.endif.endif.endif, label %for.body.2.endif.endif.us, !llvm.loop !58

.451.endif.endif.endif.if.if:                     ; preds = %.451.endif.endif.endif
  store ptr @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209.16, ptr %excinfo, align 8
  br label %common.ret

for.body.2.endif.endif:                           ; preds = %for.body.2.lr.ph
  %.766 = load double, ptr %.6.i46, align 8
  %.10.i57 = fdiv double %.766, %.6.i55
  store double %.10.i57, ptr %.6.i54, align 8
  br label %for.end.2.endif.endif.endif

for.end.2.endif.endif.endif:                      ; preds = %for.body.2.endif.endif.us, %for.body.2.endif.endif.us.prol.loopexit, %middle.block160, %for.body.2.endif.endif, %.451.endif.endif.endif.endif
  tail call void @NRT_decref(ptr nonnull %.7.i.i39)
  %.860 = shl nsw i64 %29, 3
  %.7.i.i78 = tail call ptr @NRT_MemInfo_alloc_aligned(i64 %.860, i32 32), !noalias !59
  %.8.i.i79 = icmp eq ptr %.7.i.i78, null
  br i1 %.8.i.i79, label %for.end.2.endif.endif.endif.if.if, label %for.end.2.endif.endif.endif.endif, !prof !13

for.end.2.endif.endif.endif.endif:                ; preds = %for.end.2.endif.endif.endif
  %.5.i84 = getelementptr i8, ptr %.7.i.i78, i64 24
  %.6.i85 = load ptr, ptr %.5.i84, align 8
  %.928273 = icmp sgt i64 %29, 0
  br i1 %.928273, label %for.body.3.lr.ph, label %for.end.3.endif

for.body.3.lr.ph:                                 ; preds = %for.end.2.endif.endif.endif.endif
  %44 = icmp eq i64 %29, 1
  br i1 %44, label %for.body.3.endif.endif.epil.preheader, label %for.body.3.lr.ph.new

for.body.3.lr.ph.new:                             ; preds = %for.body.3.lr.ph
  %const = bitcast i64 9223372036854775806 to i64
  %unroll_iter170 = and i64 %29, %const
  br label %for.body.3.endif.endif

for.end.2.endif.endif.endif.if.if:                ; preds = %for.end.2.endif.endif.endif
  store ptr @.const.picklebuf.ba289d81f05c7020f3477c15734804df65abe209.16, ptr %excinfo, align 8
  br label %common.ret

.89.endif.preheader.i.unr-lcssa:                  ; preds = %for.body.3.endif.endif
  %45 = and i64 %29, 1
  %lcmp.mod168.not = icmp eq i64 %45, 0
  br i1 %lcmp.mod168.not, label %.89.endif.preheader.i, label %for.body.3.endif.endif.epil.preheader

for.body.3.endif.endif.epil.preheader:            ; preds = %.89.endif.preheader.i.unr-lcssa, %for.body.3.lr.ph
  %loop.index.3275.epil.init = phi i64 [ 0, %for.body.3.lr.ph ], [ %.967.1, %.89.endif.preheader.i.unr-lcssa ]
  %.924.0274.epil.init = phi i64 [ 0, %for.body.3.lr.ph ], [ %spec.select254.1, %.89.endif.preheader.i.unr-lcssa ]
  %46 = icmp eq i64 %29, 1
  %spec.select254.epil = select i1 %46, i64 %.924.0274.epil.init, i64 %loop.index.3275.epil.init
  %.937.epil = getelementptr double, ptr %.6.i54, i64 %spec.select254.epil
  %.938.epil = load double, ptr %.937.epil, align 8
  %.12.le.i.epil = tail call double @llvm.log2.f64(double %.938.epil)
  %.17.i.epil = fmul double %.938.epil, %.12.le.i.epil
  %.965.epil = getelementptr double, ptr %.6.i85, i64 %loop.index.3275.epil.init
  store double %.17.i.epil, ptr %.965.epil, align 8
  br label %.89.endif.preheader.i

.89.endif.preheader.i:                            ; preds = %.89.endif.preheader.i.unr-lcssa, %for.body.3.endif.endif.epil.preheader
  %xtraiter.i = and i64 %29, 7
  %47 = icmp samesign ult i64 %29, 8
  br i1 %47, label %.89.endif.epil.preheader.i, label %.89.endif.preheader.new.i, !prof !66

.89.endif.preheader.new.i:                        ; preds = %.89.endif.preheader.i
  %48 = lshr i64 %29, 3
  %49 = trunc i64 %48 to i60
  %50 = zext i60 %49 to i64
  %51 = mul nsw i64 %50, -8
  br label %.89.endif.i

common.ret.loopexit.unr-lcssa.i:                  ; preds = %.89.endif.i
  %lcmp.mod.not.i = icmp eq i64 %xtraiter.i, 0
  br i1 %lcmp.mod.not.i, label %for.end.3.endif, label %.89.endif.epil.preheader.i, !prof !67

.89.endif.epil.preheader.i:                       ; preds = %common.ret.loopexit.unr-lcssa.i, %.89.endif.preheader.i
  %.77.013.epil.init.i = phi ptr [ %.6.i85, %.89.endif.preheader.i ], [ %.114.7.i, %common.ret.loopexit.unr-lcssa.i ]
  %.72.012.epil.init.i = phi double [ 0.000000e+00, %.89.endif.preheader.i ], [ %.108.7.i, %common.ret.loopexit.unr-lcssa.i ]
  br label %.89.endif.epil.i

.89.endif.epil.i:                                 ; preds = %.89.endif.epil.i, %.89.endif.epil.preheader.i
  %.72.012.epil.i = phi double [ %.108.epil.i, %.89.endif.epil.i ], [ %.72.012.epil.init.i, %.89.endif.epil.preheader.i ]
  %epil.iter.i = phi i64 [ %epil.iter.next.i, %.89.endif.epil.i ], [ 0, %.89.endif.epil.preheader.i ]
  %52 = shl i64 %epil.iter.i, 3
  %scevgep176 = getelementptr i8, ptr %.77.013.epil.init.i, i64 %52
  %.106.epil.i = load double, ptr %scevgep176, align 8, !noalias !68
  %.108.epil.i = fadd double %.72.012.epil.i, %.106.epil.i
  %epil.iter.next.i = add i64 %epil.iter.i, 1
  %epil.iter.cmp.not.i = icmp eq i64 %xtraiter.i, %epil.iter.next.i
  br i1 %epil.iter.cmp.not.i, label %for.end.3.endif, label %.89.endif.epil.i, !prof !71, !llvm.loop !72

.89.endif.i:                                      ; preds = %.89.endif.i, %.89.endif.preheader.new.i
  %lsr.iv = phi i64 [ %lsr.iv.next, %.89.endif.i ], [ %51, %.89.endif.preheader.new.i ]
  %.77.013.i = phi ptr [ %.114.7.i, %.89.endif.i ], [ %.6.i85, %.89.endif.preheader.new.i ]
  %.72.012.i = phi double [ %.108.7.i, %.89.endif.i ], [ 0.000000e+00, %.89.endif.preheader.new.i ]
  %.106.i = load double, ptr %.77.013.i, align 8, !noalias !68
  %.108.i = fadd double %.72.012.i, %.106.i
  %.114.i87 = getelementptr i8, ptr %.77.013.i, i64 8
  %.106.1.i = load double, ptr %.114.i87, align 8, !noalias !68
  %.108.1.i = fadd double %.108.i, %.106.1.i
  %.114.1.i = getelementptr i8, ptr %.77.013.i, i64 16
  %.106.2.i = load double, ptr %.114.1.i, align 8, !noalias !68
  %.108.2.i = fadd double %.108.1.i, %.106.2.i
  %.114.2.i = getelementptr i8, ptr %.77.013.i, i64 24
  %.106.3.i = load double, ptr %.114.2.i, align 8, !noalias !68
  %.108.3.i = fadd double %.108.2.i, %.106.3.i
  %.114.3.i = getelementptr i8, ptr %.77.013.i, i64 32
  %.106.4.i = load double, ptr %.114.3.i, align 8, !noalias !68
  %.108.4.i = fadd double %.108.3.i, %.106.4.i
  %.114.4.i = getelementptr i8, ptr %.77.013.i, i64 40
  %.106.5.i = load double, ptr %.114.4.i, align 8, !noalias !68
  %.108.5.i = fadd double %.108.4.i, %.106.5.i
  %.114.5.i = getelementptr i8, ptr %.77.013.i, i64 48
  %.106.6.i = load double, ptr %.114.5.i, align 8, !noalias !68
  %.108.6.i = fadd double %.108.5.i, %.106.6.i
  %.114.6.i = getelementptr i8, ptr %.77.013.i, i64 56
  %.106.7.i = load double, ptr %.114.6.i, align 8, !noalias !68
  %.108.7.i = fadd double %.108.6.i, %.106.7.i
  %.114.7.i = getelementptr i8, ptr %.77.013.i, i64 64
  %lsr.iv.next = add i64 %lsr.iv, 8
  %niter.ncmp.7.i = icmp eq i64 %lsr.iv.next, 0
  br i1 %niter.ncmp.7.i, label %common.ret.loopexit.unr-lcssa.i, label %.89.endif.i, !prof !74, !llvm.loop !75

for.body.3.endif.endif:                           ; preds = %for.body.3.endif.endif, %for.body.3.lr.ph.new
  %loop.index.3275 = phi i64 [ 0, %for.body.3.lr.ph.new ], [ %55, %for.body.3.endif.endif ]
  %.924.0274 = phi i64 [ 0, %for.body.3.lr.ph.new ], [ %spec.select254.1, %for.body.3.endif.endif ]
  %53 = icmp eq i64 %29, 1
  %spec.select254 = select i1 %53, i64 %.924.0274, i64 %loop.index.3275
  %.937 = getelementptr double, ptr %.6.i54, i64 %spec.select254
  %.938 = load double, ptr %.937, align 8
  %.12.le.i = tail call double @llvm.log2.f64(double %.938)
  %.17.i = fmul double %.938, %.12.le.i
  %sunkaddr328 = mul i64 %loop.index.3275, 8
  %sunkaddr329 = getelementptr i8, ptr %.6.i85, i64 %sunkaddr328
  store double %.17.i, ptr %sunkaddr329, align 8
  %54 = add i64 %loop.index.3275, 1
  %spec.select254.1 = select i1 %53, i64 %.924.0274, i64 %54
  %.937.1 = getelementptr double, ptr %.6.i54, i64 %spec.select254.1
  %.938.1 = load double, ptr %.937.1, align 8
  %.12.le.i.1 = tail call double @llvm.log2.f64(double %.938.1)
  %.17.i.1 = fmul double %.938.1, %.12.le.i.1
  %sunkaddr330 = mul i64 %loop.index.3275, 8
  %sunkaddr331 = getelementptr i8, ptr %.6.i85, i64 %sunkaddr330
  %sunkaddr332 = getelementptr i8, ptr %sunkaddr331, i64 8
  store double %.17.i.1, ptr %sunkaddr332, align 8
  %.967.1 = add nuw i64 %loop.index.3275, 2
  %55 = add i64 %54, 1
  %niter171.ncmp.1 = icmp eq i64 %55, %unroll_iter170
  br i1 %niter171.ncmp.1, label %.89.endif.preheader.i.unr-lcssa, label %for.body.3.endif.endif

for.end.3.endif:                                  ; preds = %.89.endif.epil.i, %for.end.2.endif.endif.endif.endif, %common.ret.loopexit.unr-lcssa.i
  %.72.0.lcssa.i = phi double [ 0.000000e+00, %for.end.2.endif.endif.endif.endif ], [ %.108.7.i, %common.ret.loopexit.unr-lcssa.i ], [ %.108.epil.i, %.89.endif.epil.i ]
  tail call void @NRT_decref(ptr nonnull %.7.i.i47)
  tail call void @NRT_decref(ptr nonnull %.7.i.i78)
  %.1007 = fneg double %.72.0.lcssa.i
  store double %.1007, ptr %retptr, align 8
  br label %common.ret
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #0

define ptr @_ZN7cpython8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE(ptr readnone captures(none) %py_closure, ptr %py_args, ptr readnone captures(none) %py_kws) local_unnamed_addr {
entry:
  %.5 = alloca ptr, align 8
  %.6 = call i32 (ptr, ptr, i64, i64, ...) @PyArg_UnpackTuple(ptr %py_args, ptr nonnull @.const.example, i64 1, i64 1, ptr nonnull %.5)
  %.7 = icmp eq i32 %.6, 0
  %.19 = alloca { ptr, ptr, i64, i64, ptr, [1 x i64], [1 x i64] }, align 8
  %.41 = alloca double, align 8
  %excinfo = alloca ptr, align 8
  store ptr null, ptr %excinfo, align 8
  br i1 %.7, label %common.ret, label %entry.endif, !prof !13

common.ret:                                       ; preds = %entry.endif.endif.if, %entry.endif.endif.endif.endif.endif.if.endif.if, %entry.endif.endif.endif.endif.endif.if.endif, %entry, %entry.endif.endif.endif.endif.endif.if.if.if, %entry.endif.endif.endif.endif.if.endif, %entry.endif.if
  %common.ret.op = phi ptr [ null, %entry.endif.endif.endif.endif.endif.if.if.if ], [ null, %entry ], [ null, %entry.endif.if ], [ null, %entry.endif.endif.endif.endif.endif.if.endif ], [ %.65, %entry.endif.endif.endif.endif.if.endif ], [ null, %entry.endif.endif.if ], [ null, %entry.endif.endif.endif.endif.endif.if.endif.if ]
  ret ptr %common.ret.op

entry.endif:                                      ; preds = %entry
  %.11 = load ptr, ptr @_ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE, align 8
  %.14 = icmp eq ptr %.11, null
  br i1 %.14, label %entry.endif.if, label %entry.endif.endif, !prof !13

entry.endif.if:                                   ; preds = %entry.endif
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.missing Environment: _ZN08NumbaEnv8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE")
  br label %common.ret

entry.endif.endif:                                ; preds = %entry.endif
  %.18 = load ptr, ptr %.5, align 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(56) %.19, i8 0, i64 56, i1 false)
  %.23 = call i32 @NRT_adapt_ndarray_from_python(ptr %.18, ptr nonnull %.19)
  %sunkaddr = getelementptr inbounds i8, ptr %.19, i64 24
  %.27 = load i64, ptr %sunkaddr, align 8
  %.28 = icmp ne i64 %.27, 1
  %.29 = icmp ne i32 %.23, 0
  %.30 = or i1 %.29, %.28
  br i1 %.30, label %entry.endif.endif.if, label %entry.endif.endif.endif.endif, !prof !13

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
  %.34.fca.6.0.load = load i64, ptr %sunkaddr3, align 8
  store double 0.000000e+00, ptr %.41, align 8
  %.47 = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE(ptr nonnull %.41, ptr nonnull %excinfo, ptr %.34.fca.0.load, ptr poison, i64 poison, i64 poison, ptr %.34.fca.4.load, i64 %.34.fca.5.0.load, i64 %.34.fca.6.0.load) #2
  %.48 = load ptr, ptr %excinfo, align 8
  %.57 = load double, ptr %.41, align 8
  call void @NRT_decref(ptr %.34.fca.0.load)
  %cond = icmp eq i32 %.47, 0
  br i1 %cond, label %entry.endif.endif.endif.endif.if.endif, label %entry.endif.endif.endif.endif.endif.if, !prof !77

entry.endif.endif.endif.endif.if.endif:           ; preds = %entry.endif.endif.endif.endif
  %.65 = call ptr @PyFloat_FromDouble(double %.57)
  br label %common.ret

entry.endif.endif.endif.endif.endif.if:           ; preds = %entry.endif.endif.endif.endif
  call void @PyErr_Clear()
  %.70 = load { ptr, i32, ptr, ptr, i32 }, ptr %.48, align 8
  %.71 = extractvalue { ptr, i32, ptr, ptr, i32 } %.70, 4
  %.72 = icmp sgt i32 %.71, 0
  %.75 = extractvalue { ptr, i32, ptr, ptr, i32 } %.70, 0
  %.77 = extractvalue { ptr, i32, ptr, ptr, i32 } %.70, 1
  br i1 %.72, label %entry.endif.endif.endif.endif.endif.if.if, label %entry.endif.endif.endif.endif.endif.if.else

entry.endif.endif.endif.endif.endif.if.if:        ; preds = %entry.endif.endif.endif.endif.endif.if
  %.78 = sext i32 %.77 to i64
  %.79 = call ptr @PyBytes_FromStringAndSize(ptr %.75, i64 %.78)
  %.80 = load { ptr, i32, ptr, ptr, i32 }, ptr %.48, align 8
  %.81 = extractvalue { ptr, i32, ptr, ptr, i32 } %.80, 2
  %.83 = extractvalue { ptr, i32, ptr, ptr, i32 } %.80, 3
  %.85 = call ptr %.83(ptr %.81)
  %.86 = icmp eq ptr %.85, null
  br i1 %.86, label %entry.endif.endif.endif.endif.endif.if.if.if, label %entry.endif.endif.endif.endif.endif.if.if.endif, !prof !13

entry.endif.endif.endif.endif.endif.if.else:      ; preds = %entry.endif.endif.endif.endif.endif.if
  %.99 = extractvalue { ptr, i32, ptr, ptr, i32 } %.70, 2
  %.100 = call ptr @numba_unpickle(ptr %.75, i32 %.77, ptr %.99)
  br label %entry.endif.endif.endif.endif.endif.if.endif

entry.endif.endif.endif.endif.endif.if.endif:     ; preds = %entry.endif.endif.endif.endif.endif.if.if.endif, %entry.endif.endif.endif.endif.endif.if.else
  %.102 = phi ptr [ %.90, %entry.endif.endif.endif.endif.endif.if.if.endif ], [ %.100, %entry.endif.endif.endif.endif.endif.if.else ]
  %.103.not = icmp eq ptr %.102, null
  br i1 %.103.not, label %common.ret, label %entry.endif.endif.endif.endif.endif.if.endif.if, !prof !13

entry.endif.endif.endif.endif.endif.if.if.if:     ; preds = %entry.endif.endif.endif.endif.endif.if.if
  call void @PyErr_SetString(ptr nonnull @PyExc_RuntimeError, ptr nonnull @".const.Error creating Python tuple from runtime exception arguments")
  br label %common.ret

entry.endif.endif.endif.endif.endif.if.if.endif:  ; preds = %entry.endif.endif.endif.endif.endif.if.if
  %.90 = call ptr @numba_runtime_build_excinfo_struct(ptr %.79, ptr nonnull %.85)
  call void @NRT_Free(ptr nonnull %.48)
  br label %entry.endif.endif.endif.endif.endif.if.endif

entry.endif.endif.endif.endif.endif.if.endif.if:  ; preds = %entry.endif.endif.endif.endif.endif.if.endif
  call void @numba_do_raise(ptr nonnull %.102)
  br label %common.ret
}

declare i32 @PyArg_UnpackTuple(ptr, ptr, i64, i64, ...) local_unnamed_addr

declare void @PyErr_SetString(ptr, ptr) local_unnamed_addr

declare i32 @NRT_adapt_ndarray_from_python(ptr captures(none), ptr captures(none)) local_unnamed_addr

declare ptr @PyFloat_FromDouble(double) local_unnamed_addr

declare void @PyErr_Clear() local_unnamed_addr

declare ptr @PyBytes_FromStringAndSize(ptr, i64) local_unnamed_addr

declare ptr @numba_unpickle(ptr, i32, ptr) local_unnamed_addr

declare ptr @numba_runtime_build_excinfo_struct(ptr, ptr) local_unnamed_addr

declare void @NRT_Free(ptr) local_unnamed_addr

declare void @numba_do_raise(ptr) local_unnamed_addr

declare noalias ptr @NRT_MemInfo_alloc_aligned(i64, i32) local_unnamed_addr

; Function Attrs: mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite)
define linkonce_odr void @NRT_incref(ptr captures(address_is_null) %.1) local_unnamed_addr #1 {
.3:
  %.4 = icmp eq ptr %.1, null
  br i1 %.4, label %common.ret, label %.3.endif, !prof !13

common.ret:                                       ; preds = %.3.endif, %.3
  ret void

.3.endif:                                         ; preds = %.3
  %.4.i = atomicrmw add ptr %.1, i64 1 monotonic, align 8
  br label %common.ret
}

; Function Attrs: noinline
define linkonce_odr void @NRT_decref(ptr %.1) local_unnamed_addr #2 {
.3:
  %.4 = icmp eq ptr %.1, null
  br i1 %.4, label %common.ret, label %.3.endif, !prof !13

common.ret:                                       ; preds = %.3, %.3.endif
  ret void

.3.endif:                                         ; preds = %.3
  fence release
  %0 = tail call i8 @llvm.x86.atomic.sub.cc.i64(ptr nonnull %.1, i64 1, i32 4)
  %1 = trunc i8 %0 to i1
  br i1 %1, label %.3.endif.if, label %common.ret, !prof !13

.3.endif.if:                                      ; preds = %.3.endif
  fence acquire
  tail call void @NRT_MemInfo_call_dtor(ptr nonnull %.1)
  ret void
}

; Function Attrs: nounwind
declare i8 @llvm.x86.atomic.sub.cc.i64(ptr, i64, i32 immarg) #3

declare void @NRT_MemInfo_call_dtor(ptr) local_unnamed_addr

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.log2.f64(double) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.vector.reduce.add.v2i64(<2 x i64>) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #1 = { mustprogress nofree noinline norecurse nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { noinline }
attributes #3 = { nounwind }
attributes #4 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!0 = !{!1, !3, !4, !6, !7, !9, !10, !12}
!1 = distinct !{!1, !2, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!2 = distinct !{!2, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!3 = distinct !{!3, !2, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!4 = distinct !{!4, !5, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!5 = distinct !{!5, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!6 = distinct !{!6, !5, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!7 = distinct !{!7, !8, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx39Function_28_3cclass_20_27float_27_3e_29: %retptr"}
!8 = distinct !{!8, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx39Function_28_3cclass_20_27float_27_3e_29"}
!9 = distinct !{!9, !8, !"_ZN5numba2np8arrayobj11ol_np_empty12_3clocals_3e4implB2v3B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx39Function_28_3cclass_20_27float_27_3e_29: %excinfo"}
!10 = distinct !{!10, !11, !"_ZN5numba2np8arrayobj11ol_np_zeros12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx48omitted_28default_3d_3cclass_20_27float_27_3e_29: %retptr"}
!11 = distinct !{!11, !"_ZN5numba2np8arrayobj11ol_np_zeros12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx48omitted_28default_3d_3cclass_20_27float_27_3e_29"}
!12 = distinct !{!12, !11, !"_ZN5numba2np8arrayobj11ol_np_zeros12_3clocals_3e4implB2v2B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEx48omitted_28default_3d_3cclass_20_27float_27_3e_29: %excinfo"}
!13 = !{!"branch_weights", i32 1, i32 99}
!14 = !{!15, !17, !18, !20}
!15 = distinct !{!15, !16, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!16 = distinct !{!16, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!17 = distinct !{!17, !16, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!18 = distinct !{!18, !19, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!19 = distinct !{!19, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!20 = distinct !{!20, !19, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!21 = !{!7, !9, !10, !12}
!22 = !{!23, !10, !12}
!23 = distinct !{!23, !24, !"_ZN5numba2np8arrayobj18ol_array_zero_fill12_3clocals_3e4implB2v6B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE: %retptr"}
!24 = distinct !{!24, !"_ZN5numba2np8arrayobj18ol_array_zero_fill12_3clocals_3e4implB2v6B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE"}
!25 = !{!26}
!26 = distinct !{!26, !27}
!27 = distinct !{!27, !"LVerDomain"}
!28 = !{!29}
!29 = distinct !{!29, !27}
!30 = distinct !{!30, !31, !32}
!31 = !{!"llvm.loop.isvectorized", i32 1}
!32 = !{!"llvm.loop.unroll.runtime.disable"}
!33 = distinct !{!33, !31}
!34 = distinct !{!34, !31, !32}
!35 = !{!"branch_weights", i32 61707283, i32 2085776365}
!36 = !{!"branch_weights", i32 127, i32 12545}
!37 = distinct !{!37, !38}
!38 = !{!"llvm.loop.estimated_trip_count", i32 50}
!39 = !{!"branch_weights", i32 42949672, i32 -42949672}
!40 = !{i1 true}
!41 = !{!42, !44, !45, !47}
!42 = distinct !{!42, !43, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!43 = distinct !{!43, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!44 = distinct !{!44, !43, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!45 = distinct !{!45, !46, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!46 = distinct !{!46, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!47 = distinct !{!47, !46, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!48 = !{!49, !51, !52, !54}
!49 = distinct !{!49, !50, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!50 = distinct !{!50, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!51 = distinct !{!51, !50, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!52 = distinct !{!52, !53, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!53 = distinct !{!53, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!54 = distinct !{!54, !53, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!55 = distinct !{!55, !31, !32}
!56 = distinct !{!56, !57}
!57 = !{!"llvm.loop.unroll.disable"}
!58 = distinct !{!58, !31}
!59 = !{!60, !62, !63, !65}
!60 = distinct !{!60, !61, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!61 = distinct !{!61, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!62 = distinct !{!62, !61, !"_ZN5numba2np8arrayobj18_ol_array_allocate12_3clocals_3e4implB2v5B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!63 = distinct !{!63, !64, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %retptr"}
!64 = distinct !{!64, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj"}
!65 = distinct !{!65, !64, !"_ZN5numba2np8arrayobj15_call_allocatorB2v4B42c8tJTC_2fWQA93W1AaAIYBPIqRBFCjDSZRVAJmaQIAEN29typeref_5b_3cclass_20_27numba4core5types8npytypes14Array_27_3e_5dExj: %excinfo"}
!66 = !{!"branch_weights", i32 146201250, i32 2001282398}
!67 = !{!"branch_weights", i32 277993707, i32 1869489941}
!68 = !{!69}
!69 = distinct !{!69, !70, !"_ZN5numba2np9arraymath9array_sum12_3clocals_3e14array_sum_implB3v14B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE27omitted_28default_3dNone_2927omitted_28default_3dNone_29: %retptr"}
!70 = distinct !{!70, !"_ZN5numba2np9arraymath9array_sum12_3clocals_3e14array_sum_implB3v14B42c8tJTIeFIjxB2IKSgI4CrvQClcaMQ5hEEUSJJgA_3dE5ArrayIdLi1E1C7mutable7alignedE27omitted_28default_3dNone_2927omitted_28default_3dNone_29"}
!71 = !{!"branch_weights", i32 542333185, i32 1605150463}
!72 = distinct !{!72, !73, !57}
!73 = !{!"llvm.loop.estimated_trip_count", i32 4}
!74 = !{!"branch_weights", i32 166258294, i32 1981225354}
!75 = distinct !{!75, !76}
!76 = !{!"llvm.loop.estimated_trip_count", i32 12}
!77 = !{!"branch_weights", i32 49, i32 1}

; Numba's result: 3.53957226199
@argument0 = internal global [30 x i8] c"\61\20\6C\61\74\68\65\20\74\75\72\6E\73\20\77\68\61\74\20\69\74\20\69\73\20\67\69\76\65\6E", align 16
@conversion = private constant [6 x i8] c"%.12g\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = alloca double
  %exception = alloca ptr
  %status = call i32 @_ZN8__main__7exampleB2v1B42c8tJTIeFIjxB2IKSgI4CrvQClUaPLJhwEUSBJgA_3dE5ArrayIhLi1E1C7mutable7alignedE(ptr %result, ptr %exception, ptr null, ptr null, i64 30, i64 1, ptr getelementptr (i8, ptr @argument0, i64 0), i64 30, i64 1)
  %value = load double, ptr %result
  call i32 (ptr, ...) @printf(ptr @conversion, double %value)
  ret i32 %status
}

; Every kind of global, constant, attribute, instruction and metadata node, as LLVM 22 prints them.
source_filename = "everything.c"
target datalayout = "e-p:32:32-i64:64"

module asm "first \22line\22"
module asm "second"

%0 = type { i8, %packed }
%packed = type <{ i16, [2 x i8] }>
%"a b" = type opaque

$group = comdat largest

$own = comdat any

@0 = private unnamed_addr constant %0 { i8 -1, %packed <{ i16 2, [2 x i8] c"\\\00" }> }, align 2
@outside = external dllimport global %"a b"
@own = weak_odr hidden thread_local(localexec) addrspace(3) externally_initialized global i65 -18446744073709551616, section "s", partition "p", code_model "small", no_sanitize_address, comdat, align 16, !note !0 #0
@floats = dso_local global { half, bfloat, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF4000000000000, double 0x3FD5555555555555, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@vectors = global { <2 x i8>, <4 x i32>, <2 x ptr>, [2 x i64], [2 x float] } { <2 x i8> <i8 undef, i8 poison>, <4 x i32> splat (i32 7), <2 x ptr> zeroinitializer, [2 x i64] [i64 -9223372036854775808, i64 1], [2 x float] [float 1.000000e+00, float -2.500000e+00] }, !dbg !1
@offset = global i16 trunc (i32 sub (i32 ptrtoint (ptr dso_local_equivalent @f to i32), i32 ptrtoint (ptr no_cfi @f to i32)) to i16)
@signed = global ptr ptrauth (ptr addrspacecast (ptr addrspace(3) @own to ptr), i32 1, i64 2)
@handle = external global target("spirv.Own", float, 1, 2)
@label = global ptr blockaddress(@all, %loop)

@inner = internal alias i8, getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @0, i32 1)

@picked = ifunc void (), ptr @resolver

define linkonce_odr protected fastcc noundef ptr @f() local_unnamed_addr #1 section "t" comdat($group) align 4 gc "g" prefix i32 1 prologue i8 2 personality ptr @1 {
  ret ptr blockaddress(@all, %last)
}

declare !note !0 extern_weak cc777 void @1(ptr byval(%0) align 4 "k"="v", i128 range(i128 -3, 36893488147419103232), ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), float nofpclass(nan pzero sub), ...)

declare ptr @resolver2(i32, i32) #2

define ptr @resolver() {
  ret ptr null
}

define i32 @all(i32 %x, float %f, ptr %p, <2 x i32> %v, ...) {
entry:
  %0 = add nuw nsw i32 %x, -1
  %1 = or disjoint i32 %0, 4
  %2 = ashr exact i32 %1, 2
  %"a b" = fmul nnan arcp float %f, 1.000000e+00
  %3 = fneg fast float %"a b"
  %4 = fcmp ninf ult float %3, %f
  %5 = icmp samesign sge <2 x i32> %v, zeroinitializer
  %6 = select <2 x i1> %5, <2 x i32> %v, <2 x i32> poison
  %7 = zext nneg i32 %2 to i64
  %8 = freeze i64 %7
  %9 = alloca inalloca i8, i64 %8, align 4294967296, addrspace(5)
  %10 = getelementptr nusw { i8, [2 x i32] }, ptr %p, <2 x i32> %6, i32 1, i64 0
  %11 = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store volatile i32 %11, ptr %p, align 1, !nontemporal !40
  store atomic i32 %11, ptr %p release, align 4
  fence syncscope("singlethread") seq_cst
  %12 = cmpxchg weak volatile ptr %p, i32 %x, i32 0 acq_rel monotonic, align 8
  %13 = atomicrmw uinc_wrap ptr %p, i32 3 release, align 4
  %14 = extractvalue { i32, i1 } %12, 1
  %15 = insertvalue { [2 x i1] } undef, i1 %14, 0, 1
  %16 = insertelement <2 x i32> %v, i32 %13, i8 1
  %17 = shufflevector <2 x i32> %16, <2 x i32> %v, <3 x i32> <i32 3, i32 poison, i32 0>
  %18 = extractelement <3 x i32> %17, i64 2
  %19 = va_arg ptr %p, double
  %20 = tail call nsz coldcc noundef float %p(float inreg %f) #3 [ "deopt"(i32 1, i32 %x), "other"(metadata !"text"), "empty"() ]
  %21 = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r"(i32 %x)
  %narrow = trunc nuw i32 %x to i8
  %scalable = add <vscale x 2 x i8> splat (i8 3), zeroinitializer
  switch i32 %18, label %loop [
    i32 1, label %22
    i32 -2, label %last
  ]

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ 1, %22 ]
  %g = phi reassoc float [ 0.000000e+00, %entry ], [ %f, %loop ], [ %f, %22 ]
  %next = add i32 %i, 1
  br i1 %4, label %loop, label %last

22:
  indirectbr ptr blockaddress(@all, %22), [label %22, label %loop]

last:
  %23 = musttail call i32 (i32, float, ptr, <2 x i32>, ...) @all(i32 %x, float %f, ptr blockaddress(@all, %loop), <2 x i32> %v, ...)
  ret i32 %23
}

define void @landing() personality ptr @f {
  invoke fastcc void @f()
          to label %1 unwind label %pad

1:
  callbr void asm "", "!i"()
          to label %done [label %done]

pad:
  %2 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @f]
  resume { ptr, i32 } %2

done:
  unreachable
}

define void @funclets() personality ptr @f {
  invoke void @landing()
          to label %done unwind label %dispatch

dispatch:
  %1 = catchswitch within none [label %handler] unwind label %clean

handler:
  %2 = catchpad within %1 [ptr null, i32 64]
  catchret from %2 to label %done

clean:
  %3 = cleanuppad within none []
  cleanupret from %3 unwind to caller

done:
  ret void
}

define void @described(i32 %x, ptr %p) !dbg !41 {
    #dbg_value(!DIArgList(i32 %x, i32 %later), !44, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 16, DW_ATE_unsigned, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 16), !46)
    #dbg_declare(!0, !44, !DIExpression(), !46)
    #dbg_value(i32 %later, !44, !DIExpression(), !46)
    #dbg_value(i32 %x, !44, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !46)
    #dbg_label(!49, !46)
  %later = add i32 %x, 1, !dbg !46
  store i32 7, ptr %p, align 4, !dbg !46, !DIAssignID !50
    #dbg_assign(i32 7, !44, !DIExpression(), !50, ptr %p, !DIExpression(DW_OP_deref), !46)
  call void @llvm.mystery(metadata i32 %later, metadata i8 1, metadata !"text", metadata !51)
  ret void, !llvm.loop !52
}

declare void @llvm.mystery(metadata, metadata, metadata, metadata)

attributes #0 = { "bss-section"="b" }
attributes #1 = { nounwind memory(read, argmem: readwrite, errnomem: write, target_mem0: none) alignstack=8 uwtable(sync) "flag" }
attributes #2 = { allockind("alloc,zeroed") allocsize(0,1) uwtable vscale_range(1,16) }
attributes #3 = { cold }

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!11}
!nodes = !{!10, !12, !13, !15, !16, !17, !18, !20, !22, !23, !25, !26, !27, !28, !29, !30, !31, !32, !33, !34, !35, !36, !37, !38, !39}

!0 = !{}
!1 = !DIGlobalVariableExpression(var: !2, expr: !DIExpression())
!2 = distinct !DIGlobalVariable(name: "v", linkageName: "_v", scope: !3, file: !4, line: 2, type: !10, isLocal: false, isDefinition: true, align: 32)
!3 = distinct !DICompileUnit(language: DW_LANG_C11, file: !4, producer: "p", isOptimized: true, flags: "-g", runtimeVersion: 2, splitDebugFilename: "s", emissionKind: FullDebug, globals: !5, macros: !6, dwoId: 5, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: None, rangesBaseAddress: true, sysroot: "/", sdk: "k")
!4 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "int x;")
!5 = !{!1}
!6 = !{!7}
!7 = !DIMacroFile(line: 1, file: !4, nodes: !8)
!8 = !{!9}
!9 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "N", value: "1")
!10 = !DIBasicType(name: "int", size: 32, align: 32, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 3, flags: DIFlagBigEndian)
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "p", scope: !13, file: !4, line: 4, baseType: null, size: 32, align: 8, offset: 64, dwarfAddressSpace: 0)
!13 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", file: !4, line: 1, baseType: !10, size: 32, flags: DIFlagEnumClass, elements: !14, runtimeLang: DW_LANG_Rust, identifier: "id", enumKind: DW_APPLE_ENUM_KIND_Closed)
!14 = !{!15, !16, !12}
!15 = !DIEnumerator(name: "low", value: -170141183460469231731687303715884105728)
!16 = !DIEnumerator(name: "high", value: 18446744073709551615, isUnsigned: true)
!17 = !DISubrange(count: -1, lowerBound: 0)
!18 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !19, dataLocation: !DIExpression(DW_OP_push_object_address), rank: 2, bitStride: i32 4)
!19 = !{!17}
!20 = !DISubprogram(name: "m", scope: !13, containingType: !13, virtualIndex: 0, thisAdjustment: -8, flags: DIFlagProtected, spFlags: DISPFlagVirtual, templateParams: !21, thrownTypes: !24)
!21 = !{!22, !23}
!22 = !DITemplateTypeParameter(name: "T", type: !10, defaulted: true)
!23 = !DITemplateValueParameter(name: "N", type: !10, value: i32 -3)
!24 = !{!10}
!25 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!26 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "i", scope: !25, entity: !27, file: !4, line: 9)
!27 = !DIModule(scope: null, name: "m", configMacros: "-DA", includePath: "/i", apinotes: "a", file: !4, line: 2, isDecl: true)
!28 = !DIObjCProperty(name: "p", file: !4, line: 1, setter: "set", getter: "get", attributes: 7, type: !10)
!29 = !DICommonBlock(scope: !25, declaration: !2, name: "c", file: !4, line: 1)
!30 = !DIStringType(name: "s", stringLengthExpression: !DIExpression(DW_OP_constu, 4), size: 32, align: 8, encoding: DW_ATE_ASCII)
!31 = !DIGenericSubrange(count: !2, lowerBound: !2, stride: !DIExpression(DW_OP_push_object_address))
!32 = !DISubrangeType(name: "r", scope: !25, file: !4, line: 2, size: 8, align: 8, baseType: !10, lowerBound: i64 -7, upperBound: i64 23, bias: i64 1)
!33 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -4, denominator: -34)
!34 = !DIFixedPointType(name: "b", size: 32, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!35 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!10, null})
!36 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !12, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1234, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!37 = !DIDerivedType(tag: DW_TAG_member, baseType: !10, size: !2, offset: !DIExpression(DW_OP_constu, 8), flags: DIFlagBitField, extraData: i64 0)
!38 = !{!39}
!39 = !{!38, !"cycle"}
!40 = !{i32 1}
!41 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: null, file: !4, line: 1, type: !42, scopeLine: 2, flags: DIFlagPrototyped | DIFlagNoReturn, spFlags: DISPFlagDefinition, unit: !3, targetFuncName: "g", keyInstructions: true)
!42 = !DISubroutineType(flags: DIFlagLValueReference, cc: DW_CC_LLVM_Swift, types: !43)
!43 = !{null}
!44 = !DILocalVariable(name: "x", arg: 1, scope: !45, file: !4, line: 3, type: !10, flags: DIFlagArtificial, align: 8)
!45 = distinct !DILexicalBlock(scope: !41, file: !4, line: 2, column: 3)
!46 = !DILocation(line: 3, column: 9, scope: !47, inlinedAt: !48, isImplicitCode: true, atomGroup: 4, atomRank: 1)
!47 = !DILexicalBlockFile(scope: !45, file: !4, discriminator: 0)
!48 = distinct !DILocation(line: 0, scope: !41)
!49 = !DILabel(scope: !41, name: "l", file: !4, line: 7, column: 2, isArtificial: true, coroSuspendIdx: 0)
!50 = distinct !DIAssignID()
!51 = !{null, ptr @f, !"\01"}
!52 = distinct !{!52, !46}

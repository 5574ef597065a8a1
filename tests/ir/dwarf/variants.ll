; An enum as rustc describes it: a variant part, whose last variant has the values that no other has.
; RUN: llathe compile -g --export=value %s -o out.wasm
; RUN: llvm-dwarfdump --verify out.wasm
; RUN: llvm-dwarfdump --name=Maybe --show-children out.wasm
; CHECK: DW_TAG_variant_part
; CHECK-NEXT: DW_AT_discr{{.*}}(0x
; CHECK: DW_TAG_member
; CHECK: DW_AT_artificial
; CHECK: DW_TAG_variant
; CHECK-NEXT: DW_AT_discr_value{{.*}}(4294967295)
; CHECK: DW_AT_name{{.*}}"None"
; CHECK: DW_TAG_variant
; CHECK-NOT: DW_AT_discr_value
; CHECK: DW_AT_name{{.*}}"Some"

; Only what the output reaches is described, and nothing without `-g`.
; RUN: llvm-dwarfdump --debug-info out.wasm
; COUNT-0: "unused"
; RUN: llathe compile --export=value %s -o out.wasm
; RUN: call out.wasm WebAssembly.Module.customSections(module, ".debug_info").length
; OUT: 0

; Metadata that lies within itself does not keep the writer from ending.
; RUN: llathe compile -g --export=value %s -o out.wasm
; EDIT: name: "Maybe", => name: "Maybe", scope: !9, templateParams: !{!6},
; EDIT: !{!10, !11} => !{!10, !8, !6, !11}
; RUN: llvm-dwarfdump --debug-info out.wasm
; COUNT-1: DW_TAG_variant_part
@value = global i32 -1, !dbg !3
@unused = global i32 0, !dbg !14

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !1, emissionKind: FullDebug, globals: !{!3, !14})
!1 = !DIFile(filename: "lib.rs", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "value", file: !1, line: 1, type: !6, isDefinition: true)
!5 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "Maybe", size: 32, elements: !{!8})
!7 = !DIDerivedType(tag: DW_TAG_member, scope: !6, baseType: !5, size: 32, flags: DIFlagArtificial)
!8 = distinct !DICompositeType(tag: DW_TAG_variant_part, scope: !6, size: 32, elements: !{!10, !11}, discriminator: !7)
!9 = !DICompositeType(tag: DW_TAG_structure_type, name: "Empty", scope: !6, size: 32, elements: !{})
!10 = !DIDerivedType(tag: DW_TAG_member, name: "None", scope: !8, baseType: !9, size: 32, extraData: i32 -1)
!11 = !DIDerivedType(tag: DW_TAG_member, name: "Some", scope: !8, baseType: !5, size: 32)
!14 = !DIGlobalVariableExpression(var: !15, expr: !DIExpression())
!15 = distinct !DIGlobalVariable(name: "unused", file: !1, line: 2, type: !5, isDefinition: true)

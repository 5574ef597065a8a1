//! Text in LLVM 22's dialect prints as it was read.

use super::{assert_becomes, assert_stays, read};

pub(super) const GLOBALS: &str = r#"
source_filename = "caf\C3\A9.c"
target datalayout = "e-p:32:32-i64:64"
target triple = "wasm32-unknown-wasi"
module asm "first \22line\22"
%0 = type { i8, %packed }
%packed = type <{ i16, [2 x i8] }>
%"a b" = type opaque
$group = comdat largest
$own = comdat any
@0 = private unnamed_addr constant %0 { i8 -1, %packed <{ i16 2, [2 x i8] c"\\\00" }> }, align 2
@outside = external dllimport global %"a b"
@own = weak_odr hidden thread_local(localexec) addrspace(3) externally_initialized global i65 -18446744073709551616, section "s", partition "p", code_model "small", no_sanitize_address, comdat, align 16, !note !0 #0
@floats = dso_local global { half, bfloat, float, float, double, x86_fp80, fp128, ppc_fp128 } { half 0xH3C00, bfloat 0xR3F80, float -2.500000e-01, float 0x7FF4000000000000, double 0x3FD5555555555555, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@vectors = global { <2 x i8>, <4 x i32>, <2 x ptr> } { <2 x i8> <i8 undef, i8 poison>, <4 x i32> splat (i32 7), <2 x ptr> zeroinitializer }
@offset = global i16 trunc (i32 sub (i32 ptrtoint (ptr dso_local_equivalent @f to i32), i32 ptrtoint (ptr no_cfi @f to i32)) to i16)
@signed = global ptr ptrauth (ptr addrspacecast (ptr addrspace(3) @own to ptr), i32 1, i64 2)
@handle = external global target("image", float, 1, 2)
@inner = internal alias i8, getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @0, i32 1)
@picked = ifunc void (), ptr @f
define linkonce_odr protected fastcc noundef ptr @f() local_unnamed_addr #1 section "t" comdat($group) align 4 gc "g" prefix i32 1 prologue i8 2 personality ptr @1 {
ret ptr null
}
declare !note !0 extern_weak cc777 void @1(ptr byval(%0) align 4 "k"="v", i8 range(i8 -3, 4), ptr captures(address, ret: address, provenance) initializes((0, 4), (8, 12)), ...)
attributes #0 = { "bss-section"="b" }
attributes #1 = { nounwind allocsize(0) memory(read, argmem: readwrite) alignstack=8 uwtable(sync) "flag" }
!0 = !{}
"#;

pub(super) const INSTRUCTIONS: &str = r#"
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
%9 = alloca inalloca i8, i64 %8, align 4, addrspace(5)
%10 = getelementptr nusw { i8, [2 x i32] }, ptr %p, <2 x i32> %6, i32 1, i64 0
%11 = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
store volatile i32 %11, ptr %p, align 1, !nontemporal !0
fence syncscope("singlethread") seq_cst
%12 = cmpxchg weak volatile ptr %p, i32 %x, i32 0 acq_rel monotonic, align 8
%13 = atomicrmw uinc_wrap ptr %p, i32 3 release, align 4
%14 = extractvalue { i32, i1 } %12, 1
%15 = insertvalue { [2 x i1] } undef, i1 %14, 0, 1
%16 = insertelement <2 x i32> %v, i32 %13, i8 1
%17 = shufflevector <2 x i32> %16, <2 x i32> %v, <3 x i32> <i32 3, i32 poison, i32 0>
%18 = extractelement <3 x i32> %17, i64 2
%19 = va_arg ptr %p, double
%20 = tail call nsz coldcc noundef float %p(float inreg %f) #0 [ "deopt"(i32 1, i32 %x), "empty"() ]
%21 = call i32 asm sideeffect inteldialect "mov $0, $1", "=r,r"(i32 %x)
switch i32 %18, label %loop [
i32 1, label %22
i32 -2, label %last
]
loop:
%i = phi i32 [ 0, %entry ], [ %next, %loop ], [ 1, %22 ]
%next = add i32 %i, 1
br i1 %4, label %loop, label %last
22:
indirectbr ptr blockaddress(@all, %22), [label %22, label %loop]
last:
%23 = musttail call i32 (i32, float, ptr, <2 x i32>, ...) @all(i32 %x, float %f, ptr blockaddress(@all, %loop), <2 x i32> %v, ...)
ret i32 %23
}
attributes #0 = { cold }
!0 = !{i32 1}
"#;

pub(super) const EXCEPTIONS: &str = r#"
define void @f() personality ptr @f {
invoke void @f()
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
dispatch:
%3 = catchswitch within none [label %handler] unwind label %clean
handler:
%4 = catchpad within %3 [ptr null, i32 64]
catchret from %4 to label %done
clean:
%5 = cleanuppad within none []
cleanupret from %5 unwind to caller
done:
unreachable
}
"#;

pub(super) const DEBUG_INFO: &str = r#"
define void @f(i32 %x, ptr %p) !dbg !2 {
#dbg_value(!DIArgList(i32 %x, i32 %later), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !5)
#dbg_declare(!7, !4, !DIExpression(), !5)
#dbg_assign(i32 7, !4, !DIExpression(), !8, ptr %p, !DIExpression(), !5)
#dbg_label(!9, !5)
%later = add i32 %x, 1, !dbg !5
call void @llvm.mystery(metadata i32 %later, metadata i8 1, metadata !"text", metadata !10)
ret void, !llvm.loop !11
}
declare void @llvm.mystery(metadata, metadata, metadata, metadata)
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true)
!1 = !DIFile(filename: "a!1.c", directory: "")
!2 = distinct !DISubprogram(name: "f", scope: null, flags: DIFlagPrototyped | DIFlagNoReturn, unit: !0, templateParams: !3)
!3 = !DITemplateValueParameter(value: i32 -3, offset: -1, count: 99999999999999999999)
!4 = !DILocalVariable(name: "x", scope: !2)
!5 = !DILocation(line: 3, column: 9, scope: !2, inlinedAt: !6, isImplicitCode: true, atomGroup: 4, atomRank: 1)
!6 = distinct !DILocation(line: 0, scope: !2)
!7 = !{}
!8 = distinct !DIAssignID()
!9 = !DILabel(scope: !2)
!10 = !{null, ptr @f, !"\01"}
!11 = distinct !{!11, !5}
"#;

#[test]
fn globals_types_constants_and_attributes() {
    assert_stays(GLOBALS);
}

#[test]
fn instructions() {
    assert_stays(INSTRUCTIONS);
}

#[test]
fn exceptions() {
    assert_stays(EXCEPTIONS);
}

#[test]
fn debug_records_and_nodes() {
    assert_stays(DEBUG_INFO);
}

#[test]
fn equal_nodes_become_one_but_distinct_ones_and_cycles_stay() {
    assert_becomes(
        "!n = !{!9, !8, !7, !6, !5}  !9 = !{!3}  !8 = !{!2}  !3 = !{i8 1}  !2 = !{i8 1}
         !7 = distinct !{!3}  !6 = !{!5 /* \" */, !3}  !5 = !{!6}",
        "!n = !{!0, !0, !2, !3, !4}\n!0 = !{!1}\n!1 = !{i8 1}\n!2 = distinct !{!1}\n!3 = !{!4, !1}\n!4 = !{!3}",
    );
}

#[test]
fn layout_of_the_text_does_not_matter() {
    assert_becomes(
        "\u{feff}; }\r\n@s = constant [3 x i8] c\"};{\" define i32 @\"größe\"(i32 %\".1\") ; {\r\n{\r\n\"entry\": /* } \" */
         %5 = add i32 %\".1\", u0x10 ; \" }\r\n add i32 %5, s0xF ret i32 %6 uselistorder i32 %5, { 1, 0 } }
         ^0 = module: (path: \"\", hash: (0, 0, 0, 0, 0))",
        "@s = constant [3 x i8] c\"};{\"\ndefine i32 @\"gr\\C3\\B6\\C3\\9Fe\"(i32 %.1) {\nentry:
         %0 = add i32 %.1, 16\n%1 = add i32 %0, -1\nret i32 %1\n}"
            ,
    );
}

#[test]
fn places_point_at_globals_and_instructions() {
    let text = "@g = global i8 0\ndefine void @f() {\n  %x = load i8, ptr @g\n  ret void\n}";
    let module = read(text);
    let function = module.definitions().next().unwrap();
    let places: Vec<_> = function.insts().map(|inst| function.pos(inst).offset()).collect();
    assert_eq!(places, [text.find("%x"), text.find("ret")]);
    assert_eq!(function.global().pos.offset(), text.find("define"));
    assert_eq!(module.source_len, text.len());
}

#[test]
fn numbers_of_every_length() {
    let around = |power: i64| [power - 1, power, power + 1, power / 7 * 6, -power];
    let numbers = (0..19).flat_map(|digits| around(10i64.pow(digits))).chain((0..10_000).map(|n| n * 10_001));
    for number in numbers {
        let text = format!("@g = global i64 {number}, align 8\n");
        let module = read(&text);
        let initializer = module.cx.globals().find_map(|(_, data)| data.definitive_initializer());
        assert_eq!(module.cx.as_i64(initializer.unwrap()), Some(number));
        assert_eq!(module.to_string(), text);
    }
}

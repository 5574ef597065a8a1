//! The bitcode that llathe writes means what its text means, to llathe and to LLVM.

use std::process::Command;

use llathe::text::ReadOptions;
use llathe::{Module, Serial, Session, Source, bitcode};

use super::{fixture, printed};
use crate::support::{Folder, TWICE, wasm_ld};

/// What front ends and passes may write, and LLVM would have written in another way.
const UNUSUAL: &str = r#"
@a = global i32 0
@lanes = global <2 x ptr> splat (ptr @a)
@signed = global ptr ptrauth (ptr @a, i32 0)
@odd = global [2 x i7] [i7 1, i7 -1]

declare void @sized(i32) allocsize(0) vscale_range(2) uwtable(async)

define <vscale x 2 x ptr> @f() !dbg !2 {
  ret <vscale x 2 x ptr> splat (ptr @a), !dbg !DILocation(line: 1, scope: !2)
}

!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}
!llvm.dbg.cu = !{!0}
!nodes = !{!3, !4, !5, !6, !7, !8, !9, !10}
!0 = distinct !DICompileUnit(emissionKind: FullDebug, file: !1, sourceLanguageName: DW_LNAME_C, producer: "")
!1 = !DIFile(directory: "", filename: "a.py", source: "")
!2 = distinct !DISubprogram(file: !1, isLocal: true, isOptimized: true, name: "f", type: !DISubroutineType(types: null), unit: !0)
!3 = !DISubprogram(name: "m", isDefinition: false, virtuality: DW_VIRTUALITY_pure_virtual, flags: DIFlagArtificial | 256)
!4 = !DIGenericSubrange(count: 4, lowerBound: -1, stride: 8)
!5 = !DISubrangeType(name: "r", lowerBound: -7, upperBound: 23)
!6 = distinct !DIGlobalVariable(name: "g", type: !DIBasicType(name: "int", tag: 36))
!7 = !DIEnumerator(name: "e", value: 18446744073709551615)
!8 = !DIEnumerator(name: "z", value: 0, isUnsigned: true)
!9 = !DIMacroFile(type: DW_MACINFO_start_file, file: !1)
!10 = !{!{!9}, !{!DIMacroFile(file: !1, line: 0)}}
"#;

fn text(name: &str) -> String {
    String::from_utf8(fixture(name)).unwrap()
}

#[test]
fn a_module_is_read_back_and_gives_the_same_bytes_wherever_it_came_from() {
    for (source, binary) in [("everything.ll", "everything-22.bc"), ("program.ll", "program-14.bc")] {
        let module: Module = text(source).parse().unwrap();
        let bytes = bitcode::write(&module).unwrap();
        assert_eq!(printed(&bytes), module.to_string());
        for origin in [&bytes, &fixture(binary)] {
            let copy = bitcode::parse(origin, &ReadOptions::default(), &Serial).unwrap();
            assert!(bitcode::write(&copy).unwrap() == bytes, "{source}");
        }
    }
}

#[test]
fn what_text_spells_in_another_way_gives_the_bytes_of_the_usual_one() {
    let bytes = bitcode::write(&UNUSUAL.parse().unwrap()).unwrap();
    let usual = printed(&bytes);
    assert!(usual.contains("spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized"), "{usual}");
    assert!(bitcode::write(&usual.parse().unwrap()).unwrap() == bytes);
}

#[test]
fn llvm_reads_in_it_what_it_reads_in_the_text() {
    let folder = Folder::with(&[("unusual.ll", UNUSUAL), ("everything.ll", &text("everything.ll"))]);
    folder.write("program.ll", fixture("program.ll"));
    let llvm = |tool: &str, arguments: &[&str], input| folder.run(Command::new(tool).args(arguments), input).quiet();
    for input in ["unusual.ll", "everything.ll", "program.ll", "-O2 program.ll"] {
        folder.llathe(&format!("opt {input} -o ours.bc")).quiet();
        llvm("llvm-as", &["-o", "theirs.bc"], folder.llathe(&format!("opt {input}")).quiet().into_bytes());
        // The comments list predecessors in the order of LLVM's use lists.
        let [ours, theirs] = ["ours.bc", "theirs.bc"].map(|name| {
            let shown = llvm("llvm-dis", &[], folder.read(name));
            shown.lines().map(|line| line.split("; preds").next().unwrap().to_owned()).collect::<Vec<_>>()
        });
        assert_eq!(ours, theirs, "{input}");
    }
}

#[test]
fn what_passes_leave_behind_is_written_as_it_is_printed() {
    // A call of an intrinsic that is not declared, and a global that is gone.
    let source = "
        @unused = internal global i8 0
        define i32 @larger(i32 %x, i32 %y) {
          %is = icmp sgt i32 %x, %y
          %it = select i1 %is, i32 %x, i32 %y
          ret i32 %it
        }
        !names = !{!{ptr @unused}}";
    let folder = Folder::with(&[("in.ll", source)]);
    let expected = folder.llathe("opt -O2 in.ll").quiet();
    for part in ["declare i32 @llvm.smax.i32", "!{null}"] {
        assert!(expected.contains(part), "no `{part}` in:\n{expected}");
    }
    folder.llathe("opt -O2 in.ll -o out.bc").quiet();
    assert_eq!(printed(&folder.read("out.bc")), expected);
}

#[test]
fn types_and_values_of_one_name_are_told_apart_as_in_text() {
    let sources =
        [("first", "%T = type { i8 }\n@a = global %T undef"), ("second", "%T = type { i16 }\n@b = global %T undef")];
    let sources = sources.map(|(name, text)| Source::bytes(name, text.as_bytes()));
    let mut module =
        Session::default().load(sources.into_iter().chain([Source::bytes("twice", TWICE.as_bytes())])).unwrap();
    let mut editor = module.edit(module.cx.find_global("twice").unwrap()).unwrap();
    let first = editor.insts().next().unwrap();
    editor.set_name(first, b"sum");
    let expected = module.to_string();
    assert!(expected.contains("%T.1 = type") && expected.contains("ret i32 %sum.1"), "{expected}");
    assert_eq!(printed(&bitcode::write(&module).unwrap()), expected);
}

#[test]
fn what_the_format_has_no_place_for_is_refused_by_name() {
    let cases = [
        ("!n = !{!DIFile(filename: \"a\", colour: 1)}", "the field `colour` of a `!DIFile`"),
        ("!n = !{!DIBasicType(encoding: DW_ATE_nonsense)}", "`DW_ATE_nonsense` as the `encoding` of a `!DIBasicType`"),
        ("!n = !{!DIBasicType(name: 3)}", "`3` as the `name` of a `!DIBasicType`"),
        ("!n = !{!DIEnumerator(value: -1, isUnsigned: true)}", "`-1` as the `value` of a `!DIEnumerator`"),
        ("!n = !{!DIExpression(DW_OP_nonsense)}", "`DW_OP_nonsense` as an operation of a `!DIExpression`"),
        ("declare void @f() allockind(\"nonsense\")", "the attribute `allockind(\"nonsense\")`"),
        ("declare void @f() \"key\"=\"a\\00\"", "the zero byte in the attribute \"key\""),
        ("@a = global i8 0, code_model \"huge\"", "the code model `huge`"),
        ("@a = global i8 0\n@b = alias i8, ptr @a, section \"s\"", "the section of the alias or ifunc `@b`"),
    ];
    for (source, what) in cases {
        let error = bitcode::write(&source.parse().unwrap()).unwrap_err();
        assert_eq!(error.to_string(), format!("bitcode cannot hold {what}"));
    }
    let folder = Folder::with(&[("in.ll", cases[0].0)]);
    folder.llathe("opt in.ll -o out.bc").fails(1, &[cases[0].1]);
    assert_eq!(folder.names(), ["in.ll"]);
}

#[test]
fn the_name_of_the_output_picks_the_format_unless_an_option_does() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    for (options, name, is_bitcode) in
        [("", "a.bc", true), ("", "b.ll", false), ("-S", "c.bc", false), ("-emit-bitcode", "d.o", true)]
    {
        folder.llathe(&format!("opt in.ll {options} -o {name}")).quiet();
        assert_eq!(bitcode::is_bitcode(&folder.read(name)), is_bitcode, "{name}");
    }
    assert!(folder.command("opt in.ll --emit-bitcode").output().unwrap().stdout == folder.read("a.bc"));
    folder.llathe("opt in.ll -S --emit-bitcode").fails(2, &["--emit-bitcode"]);
}

#[test]
fn both_linkers_take_it_without_a_symbol_table() {
    let header = "target datalayout = \"e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20\"
                  target triple = \"wasm32-unknown-unknown\"";
    let folder = Folder::with(&[("in.ll", &format!("{header}\n{TWICE}"))]);
    folder.llathe("opt in.ll -o in.bc").quiet();
    let words = ["in.bc", "--no-entry", "--export=twice", "-o"];
    folder.run(wasm_ld().args(words).arg("theirs.wasm"), "").quiet();
    folder.run(folder.command("ld").args(words).arg("ours.wasm"), "").quiet();
    assert_eq!([folder.call("theirs.wasm twice 21"), folder.call("ours.wasm twice 21")], ["42", "42"]);
}

//! Text in, linked text out.

use super::{LinkError, LinkErrorKind};
use crate::{Module, Serial, verify};

fn try_link(texts: &[&str]) -> Result<Module, LinkError> {
    let read = |text: &&str| text.parse().inspect(|module| verify::module(module, &Serial).unwrap()).unwrap();
    super::modules(texts.iter().map(read).collect())
}

/// Links, verifies, and checks what the printed module has and has not.
#[track_caller]
fn check(texts: &[&str], present: &[&str], absent: &[&str]) -> String {
    let module = try_link(texts).unwrap();
    verify::module(&module, &Serial).unwrap();
    module.definitions().try_for_each(verify::audit).unwrap();
    let text = module.to_string();
    text.parse::<Module>().unwrap();
    present.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in\n{text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "`{part}` in\n{text}"));
    text
}

#[test]
fn the_strongest_claim_wins_in_either_order() {
    let claims = [
        "@x = extern_weak global i8",
        "@x = external global i8",
        "@x = available_externally global i8 1",
        "@x = linkonce global i8 2",
        "@x = weak global i8 3",
        "@x = common global i8 0",
        "@x = common global [9 x i8] zeroinitializer",
        "@x = global i8 4",
    ];
    for (index, strong) in claims.iter().enumerate() {
        for weak in &claims[..index] {
            check(&[weak, strong], &[strong], &[]);
            check(&[strong, weak], &[strong], &[]);
        }
    }
}

#[test]
fn what_any_module_assumes_of_a_name_holds() {
    let texts = ["@x = unnamed_addr global i32 1", "@x = external hidden global i32, align 16"];
    check(&texts, &["@x = hidden global i32 1, align 16"], &["unnamed_addr"]);
    check(&["@x = global i64 1", "@x = external global i8, align 1"], &[], &["align 1"]);
}

#[test]
fn a_local_name_gives_way_to_a_later_public_one() {
    let texts = ["@x = internal global i8 1  @p = global ptr @x", "@x = global i8 2  @x.1 = global i8 3"];
    check(&texts, &["@x.2 = internal global i8 1", "@p = global ptr @x.2", "@x = global i8 2"], &[]);
}

#[test]
fn a_comdat_is_taken_whole_with_its_constructor() {
    let group = |n: u8| {
        format!(
            "$x = comdat any
             @x = linkonce_odr global i8 {n}, comdat
             @y = global i8 {n}, comdat($x)
             @llvm.global_ctors = appending global [1 x {{i32, ptr, ptr}}] [{{i32, ptr, ptr}} {{i32 {n}, ptr @init, ptr @x}}]
             define internal void @init() comdat($x) {{ ret void }}"
        )
    };
    check(&[&group(1), &group(2)], &["@y = global i8 1", "[1 x { i32, ptr, ptr }]", "i32 1, ptr @init,"], &["i8 2"]);
}

#[test]
fn an_alias_keeps_the_definition_that_lost_its_name() {
    let texts = ["@x = weak global i16 1  @a = alias i8, ptr getelementptr (i8, ptr @x, i32 1)", "@x = global i16 2"];
    check(&texts, &["@x = global i16 2", "@x.1 = internal global i16 1", "(i8, ptr @x.1, i32 1)"], &[]);
}

#[test]
fn equal_types_and_metadata_become_one() {
    let module = |name: &str, field: &str| {
        format!(
            "%S = type {{ i32, ptr }}  %T = type {{ {field} }}
             define %S @{name}(ptr byval(%T) %p) {{ %v = load %S, ptr %p, !tbaa !0, !noalias !3  ret %S %v }}
             !0 = !{{!1, !1, i64 0}}  !1 = !{{!\"S\", !2, i64 0}}  !2 = !{{!\"root\"}}
             !3 = !{{!4}}  !4 = distinct !{{!4, !5}}  !5 = distinct !{{!5}}"
        )
    };
    let text = check(&[&module("f", "i8"), &module("g", "i64")], &["%S @g(", "type { i8 }", "type { i64 }"], &["%S."]);
    assert_eq!((text.matches("\"root\"").count(), text.matches("distinct").count()), (1, 4), "{text}");
}

#[test]
fn bodies_keep_their_labels_and_debug_information() {
    let second = r#"
        @target = global ptr blockaddress(@f, %next)
        define void @f(i64 %x) !dbg !2 {
          indirectbr ptr blockaddress(@f, %next), [label %next]
        next:
            #dbg_value(i64 123456789012, !3, !DIExpression(), !4)
          fence syncscope("one") acquire
          ret void, !dbg !4
        }
        !llvm.dbg.cu = !{!0}  !llvm.module.flags = !{!5}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: "b.c", directory: "")
        !2 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
        !3 = !DILocalVariable(name: "v", scope: !2)
        !4 = !DILocation(line: 7, scope: !2)
        !5 = !{i32 2, !"Debug Info Version", i32 3}"#;
    let parts =
        ["ptr blockaddress(@f, %next)", "#dbg_value(i64 123456789012", "syncscope(\"one\")", "line: 7", "\"b.c\""];
    check(&["@other = global [2 x i64] [i64 99999999999, i64 1]", second], &parts, &[]);
}

#[test]
fn module_flags_merge_by_their_behaviour() {
    let flag =
        |behaviour, value| format!("!llvm.module.flags = !{{!0}}  !0 = !{{i32 {behaviour}, !\"x\", i32 {value}}}");
    check(&[&flag(7, 4), &flag(7, 5)], &["!\"x\", i32 5"], &["i32 4"]);
    check(&[&flag(8, 4), &flag(8, 5)], &["!\"x\", i32 4"], &["i32 5"]);
    assert_eq!(try_link(&[&flag(1, 4), &flag(1, 5)]).err().map(|error| error.kind), Some(LinkErrorKind::ModuleFlag));
}

#[test]
fn clashes_are_placed_in_the_joined_text() {
    let texts = ["@a = global i8 0\n", "@x = global i8 1\n", "\n@x = global i8 2"];
    let (error, joined) = (try_link(&texts).err().unwrap(), texts.concat());
    assert_eq!((error.input, error.earlier.offset(), error.pos.offset()), (2, joined.find("@x"), joined.rfind("@x")));
}

#[test]
fn targets_must_agree_where_it_matters() {
    let kind = |texts: &[&str]| try_link(texts).err().map(|error| error.kind);
    let old = "target datalayout = \"e-p:32:32-i64:64-n32:64-S128\"";
    assert_eq!(kind(&["target triple = \"wasm32-unknown-unknown\"", "target triple = \"wasm32-wasip1\"", old]), None);
    assert_eq!(kind(&["", "target triple = \"x86_64-linux\""]), Some(LinkErrorKind::Triple));
    assert_eq!(kind(&[old, "target datalayout = \"e-p:64:64\""]), Some(LinkErrorKind::DataLayout));
    assert_eq!(kind(&[old, "@x = global { i8, i128 } zeroinitializer"]), Some(LinkErrorKind::DataLayout));
}

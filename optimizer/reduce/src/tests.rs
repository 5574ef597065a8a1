use llathe_ir::{Module, Serial};

use crate::Reducer;
use crate::choice::Choice;
use crate::reductions::REDUCTIONS;

/// The reduced text, and how many tries that took.
fn reduce_twins(source: &str, twins: Option<[&str; 2]>, mut keeps: impl FnMut(&str) -> bool) -> (String, usize) {
    let module: Module = source.parse().unwrap();
    let mut reducer = Reducer::new(&module, twins.map(|names| names.map(Into::into)), &Serial).unwrap();
    assert!(keeps(reducer.best().text()), "{}", reducer.best().text());
    let mut tries = 0;
    while let Some(candidate) = reducer.propose() {
        tries += 1;
        if keeps(candidate.text()) {
            reducer.accept(candidate);
        }
    }
    (reducer.best().text().to_owned(), tries)
}

fn keeping(source: &str, parts: &[&str]) -> String {
    reduce_twins(source, None, |text| parts.iter().all(|part| text.contains(part))).0
}

const PROGRAM: &str = r#"
source_filename = "program.c"
target datalayout = "e-p:32:32"
target triple = "wasm32-unknown-wasi"
module asm "nop"
$a_rather_long_name = comdat any
%pair = type { i32, [4 x i64] }
@table = internal constant [3 x ptr] [ptr @leaf, ptr @other, ptr @state], section "tables", align 16
@state = hidden global %pair zeroinitializer
@other = alias i32 (i32), ptr @leaf
@llvm.used = appending global [2 x ptr] [ptr @table, ptr @leaf], section "llvm.metadata"
declare i32 @personality(...)
declare void @sink(ptr, i32 signext) nounwind

define internal fastcc i32 @leaf(i32 noundef %x) noinline {
  %square = mul nuw nsw i32 %x, %x
  ret i32 %square
}

define linkonce_odr i32 @a_rather_long_name(i32 %n, ptr %p) comdat personality ptr @personality !dbg !2 {
entry:
  %slot = alloca i32
  %both = alloca %pair
  store i32 %n, ptr %slot, !dbg !3
  switch i32 %n, label %loop [i32 1, label %call  i32 2, label %call  i32 3, label %done]
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %field = getelementptr inbounds %pair, ptr %both, i32 0, i32 1, i32 %i
  store volatile i64 7, ptr %field, !nontemporal !4
  %limit = load i32, ptr %slot
  %next = add nsw i32 %i, 1
  %share = sdiv i32 %limit, %next
  %more = icmp slt i32 %next, %share
  br i1 %more, label %loop, label %done
call:
  %got = invoke fastcc i32 @leaf(i32 noundef %n) to label %got.it unwind label %pad
got.it:
  tail call void @sink(ptr @state, i32 signext %got) [ "tag"(i32 %n) ]
  br label %done
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
orphan:
  %self = xor i32 %self, 5
  br label %done
done:
  %result = phi i32 [3, %entry], [%next, %loop], [%got, %got.it], [%self, %orphan]
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "by hand")
!1 = !DIFile(filename: "program.c", directory: "")
!2 = distinct !DISubprogram(name: "f", unit: !0, file: !1)
!3 = !DILocation(line: 3, scope: !2)
!4 = !{i32 1}
"#;

#[test]
fn counting_the_places_changes_nothing() {
    let mut module: Module = PROGRAM.parse().unwrap();
    let text = module.to_string();
    REDUCTIONS.iter().for_each(|reduction| reduction.apply(&mut module, &mut Choice::new(0..0, None)));
    assert_eq!(module.to_string(), text);
}

#[test]
fn all_goes_that_nothing_needs() {
    assert_eq!(keeping(PROGRAM, &[]), "");
    assert_eq!(keeping(PROGRAM, &["sdiv"]), "define void @f1() {\n  %1 = sdiv i32 0, 1\n  ret void\n}\n");
    assert_eq!(keeping(PROGRAM, &["mul", "nuw"]), "define void @leaf() {\n  %1 = mul nuw i32 0, 0\n  ret void\n}\n");
    assert_eq!(keeping(PROGRAM, &["module asm"]), "module asm \"nop\"\n");
    assert_eq!(keeping(PROGRAM, &["@sink("]), "declare void @sink()\n");
}

#[test]
fn each_kind_of_thing_can_be_what_stays() {
    let cases = [
        ("invoke", 16),
        ("switch", 7),
        ("phi", 8),
        ("xor", 7),
        ("store volatile", 4),
        ("\"tag\"", 7),
        ("alias", 6),
        ("@llvm.used", 1),
        ("\"tables\"", 1),
        ("!nontemporal", 7),
        ("DILocation", 10),
    ];
    for (part, lines) in cases {
        let text = keeping(PROGRAM, &[part]);
        assert!(text.lines().count() <= lines && !text.contains("producer"), "{part}:\n{text}");
    }
}

#[test]
fn a_struct_becomes_bytes() {
    let text = keeping(PROGRAM, &["getelementptr", "@state ="]);
    assert!(!text.contains("%pair") && text.contains("[40 x i8]") && text.contains("i8, ptr %0, i32 8"), "{text}");
}

#[test]
fn no_candidate_has_undefined_behaviour_written_into_it() {
    for part in ["sdiv", "store volatile", "load", "phi", "invoke", "getelementptr"] {
        reduce_twins(PROGRAM, None, |text| {
            let divides_by_zero = text.lines().any(|line| line.contains("sdiv") && line.ends_with(", 0"));
            let words = [" undef", "poison", "unreachable", ", ptr null, align"];
            assert!(!divides_by_zero && !words.iter().any(|word| text.contains(word)), "{text}");
            text.contains(part)
        });
    }
}

#[test]
fn a_load_keeps_a_store_on_each_path() {
    let source = "define i8 @f(i1 %c) {
          %s = alloca i8  br i1 %c, label %a, label %b
        a: store i8 3, ptr %s  br label %join
        b: store i8 4, ptr %s  br label %join
        join: %v = load volatile i8, ptr %s  ret i8 %v }";
    let slot = ["%s = alloca", "load volatile i8, ptr %s"];
    assert_eq!(keeping(source, &slot).matches("store").count(), 1);
    let has_both_paths =
        |text: &str| text.matches("br label %join").count() == 2 && text.contains("br i1 %c, label %a, label %b");
    let (text, _) =
        reduce_twins(source, None, |text| slot.iter().all(|part| text.contains(part)) && has_both_paths(text));
    assert_eq!(text.matches("store").count(), 2, "{text}");
}

#[test]
fn tries_grow_with_the_logarithm_of_what_is_not_needed() {
    let function = |n| {
        format!(
            "define i32 @f{n}(i32 %x) {{ %y = {} i32 %x, {n}  ret i32 %y }}\n",
            if n == 700 { "xor" } else { "add" }
        )
    };
    let source: String = (0..1000).map(function).collect();
    let (text, tries) = reduce_twins(&source, None, |text| text.contains("xor"));
    assert!(text.lines().count() == 4 && tries < 50, "{tries} tries:\n{text}");
    assert_eq!(reduce_twins(&source, None, |text| text.contains("xor")), (text, tries));
}

#[test]
fn twins_lose_what_they_share_and_keep_their_difference() {
    let function = |name, rewrite| {
        format!(
            "define i32 @{name}(i32 %a, i32 %b, ptr %log) {{
              %sum = add i32 %a, %b
              store i32 %sum, ptr %log
              %r = {rewrite}
              %wide = mul i32 %r, %b
              ret i32 %wide
            }}"
        )
    };
    let helper = "define i32 @helper(i32 %x) { %y = and i32 %x, 7  ret i32 %y }";
    let source = function("src", "srem i32 %sum, 8") + &function("tgt", "call i32 @helper(i32 %sum)") + helper;
    // One side alone could lose its call, or the helper its `and`.
    let (text, _) = reduce_twins(&source, Some(["src", "tgt"]), |text| text.contains("srem i32 %"));
    assert!(
        text.contains("srem i32 %0, 8") && text.contains("@helper(i32 %0)") && text.contains("and i32 %0, 7"),
        "{text}"
    );
    assert!(!text.contains("store") && !text.contains("add") && text.contains("@src(i32 %0"), "{text}");
}

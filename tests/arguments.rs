//! The commands, their options and their spellings.

use crate::support::{Folder, TWICE};

#[test]
fn opt_without_a_pipeline_only_verifies_and_prints() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    assert!(folder.llathe("opt in.ll").quiet().contains(TWICE));
    assert!(folder.llathe_reading("opt", TWICE).quiet().contains(TWICE));
    assert!(folder.llathe_reading("opt -S - -o -", TWICE).quiet().contains(TWICE));
    assert_eq!(folder.llathe("opt -disable-output in.ll").quiet(), "");
}

#[test]
fn options_take_one_dash_or_two() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    for options in
        ["-passes=dce", "--passes dce", "-p function(dce) --S", "-O1 -verify-each", "--O2 -threads=1", "-O0 -Oz"]
    {
        let text = folder.llathe(&format!("opt {options} in.ll")).quiet();
        assert!(text.contains("@twice") && !text.contains("mul"), "{options}: {text}");
    }
}

#[test]
fn wrong_usage_exits_with_2_before_anything_is_read() {
    let folder = Folder::with(&[]);
    for (arguments, part) in [
        ("", "Usage: llathe"),
        ("optimise in.ll", "optimise"),
        ("opt -opaque-pointers in.ll", "opaque-pointers"),
        ("opt -O7 in.ll", "`O7` is not one of"),
        ("opt -O2 -passes=dce in.ll", "cannot be used with"),
        ("opt -passes=dec in.ll", "did you mean `dce`"),
        ("opt -passes=function(dce in.ll", "pipeline"),
        ("opt --threads 0 in.ll", "--threads"),
        ("check --inputs 0 in.ll", "`--inputs`"),
        ("run --max-steps 9 in.ll", "needs `--interpret`"),
        ("compile in.ll", "--output"),
        ("compile -c --export f in.ll -o out.o", "cannot be used with"),
        ("compile --stack-size lots in.ll -o out.wasm", "number of bytes"),
    ] {
        folder.llathe(arguments).fails(2, &[part]);
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn help_and_version_go_to_standard_output() {
    let folder = Folder::with(&[]);
    assert!(folder.llathe("-help").quiet().contains("compile"));
    assert!(folder.llathe("compile --help").quiet().contains("--stack-size"));
    assert_eq!(folder.llathe("--version").quiet().trim(), concat!("llathe ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_listed_pass_runs_or_asks_for_its_parameters() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    let list = folder.llathe("passes").quiet();
    let names: Vec<&str> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"sroa") && names.contains(&"inline"), "{list}");
    for name in names {
        let ended = folder.llathe(&format!("opt -passes={name} in.ll"));
        assert!(ended.out.contains("@twice") || ended.errors.contains("needs the parameter"), "{name}: {ended:?}");
    }
}

#[test]
fn internalize_keeps_the_listed_names() {
    let source = ["a", "b", "c"].map(|name| format!("define void @{name}() {{ ret void }}\n")).concat();
    let arguments = "opt -passes=internalize,globaldce -internalize-public-api-list=a,c";
    let text = Folder::with(&[]).llathe_reading(arguments, &source).quiet();
    assert_eq!(["@a(", "@b(", "@c("].map(|name| text.contains(name)), [true, false, true], "{text}");
}

#[test]
fn statistics_can_be_written_as_json() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    folder.llathe("opt -passes=internalize -stats -stats-json -info-output-file=counts.json in.ll").quiet();
    assert_eq!(folder.read("counts.json"), b"{\n  \"internalize.internalized\": 1\n}\n");
}

#[test]
fn optnone_is_honoured_with_a_note_or_ignored_on_request() {
    let folder = Folder::with(&[("in.ll", &TWICE.replace(") {", ") noinline optnone {"))]);
    let honoured = folder.llathe("opt -O2 in.ll");
    assert!(honoured.code == Some(0) && honoured.out.contains("mul"), "{honoured:?}");
    assert!(honoured.errors.contains("--ignore-optnone"), "{honoured:?}");
    assert!(folder.llathe("opt in.ll").quiet().contains("optnone"));
    assert!(!folder.llathe("opt -O2 --ignore-optnone in.ll").quiet().contains("mul"));
}

//! The command-line flags that print, bisect, time and explain a run.

use serde_json::Value;

use super::CALLS;
use crate::support::Folder;

const WITH_LINES: &str = r#"
    define i32 @f(ptr %p) !dbg !3 {
      store i32 1, ptr %p
      %x = load i32, ptr %p, !dbg !4
      ret i32 %x
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "my file.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
    !4 = !DILocation(line: 7, column: 3, scope: !3)"#;

fn folder() -> Folder {
    Folder::with(&[("in.ll", CALLS), ("lines.ll", WITH_LINES)])
}

/// The standard error of `opt` on `CALLS`.
fn errors(arguments: &str) -> String {
    let ended = folder().llathe(&format!("opt in.ll -disable-output {arguments}"));
    assert_eq!(ended.code, Some(0), "{}", ended.errors);
    ended.errors
}

fn headings(arguments: &str) -> Vec<String> {
    let errors = errors(arguments);
    errors.lines().filter_map(|line| Some(line.strip_prefix("; *** ")?.strip_suffix(" ***")?.to_owned())).collect()
}

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn ir_is_printed_before_after_or_around_passes() {
    let leaf = |flag: &str| headings(&format!("-passes=dce,globaldce -filter-print-funcs=leaf {flag}"));
    let [before, after] = ["IR before dce (step 0) on @leaf", "IR after dce (step 0) on @leaf"];
    assert_eq!(leaf("-print-before=dce"), [before]);
    assert_eq!(leaf("-print-wrap=dce"), [before, after]);
    assert_eq!(leaf("-print-after-all"), [after, "IR after globaldce (step 1) on the module"]);
    assert_eq!([leaf("-print-before-all").len(), leaf("-print-wrap=all").len()], [2, 4]);
    assert!(errors("-passes=dce -print-before=dce").contains("%unused"));
    assert!(!errors("-passes=dce -print-after=dce").contains("%unused"));
    assert!(!errors("-passes=globaldce -print-after-all -filter-print-funcs=leaf").contains("@caller"));
    folder().llathe("opt in.ll -print-after=gnv").fails(2, &["did you mean `gvn`"]);
}

#[test]
fn only_changes_are_printed_as_changes() {
    let expected = ["IR changed by dce (step 0) on @caller", "IR changed by dce (step 0) on @leaf"];
    assert_eq!(headings("-passes=dce,dce,verify -print-changed"), expected);
    let diff = errors("-passes=dce -print-changed=diff");
    assert!(diff.contains("\n-  %unused = mul") && diff.contains("\n   %sum = add"), "{diff}");
}

#[test]
fn the_pipeline_is_printed_with_its_lowering() {
    assert_eq!(
        folder().llathe("opt -passes=dce,inline -print-pipeline-passes").quiet(),
        "function(dce),cgscc(inline)\n"
    );
    let flags = "-vectorize-loops=false -vectorize-slp -interleave-loops=0 -disable-loop-unrolling";
    let printed = folder().llathe(&format!("compile -O0 {flags} in.ll -o out -print-pipeline-passes")).quiet();
    assert_eq!(printed, "coro-early,coro-split,coro-cleanup,wasm-codegen\n");
}

#[test]
fn bisection_skips_all_but_mandatory_passes_after_the_limit() {
    let ended = folder().llathe("opt in.ll -passes=dce,verify -opt-bisect-limit=1");
    assert_eq!(ended.errors, "bisect: running (1) dce on @caller\nbisect: skipping (2) dce on @leaf\n");
    assert!(ended.out.contains("%unused") && !ended.out.contains("%spare"));
    assert!(!errors("-O2 -opt-bisect-limit=-1").contains("skipping"));
    let folder = folder();
    folder.llathe("compile in.ll -o out.wasm -opt-bisect-limit=0");
    assert_eq!(folder.call("out.wasm caller 1"), "8");
}

#[test]
fn times_counts_and_traces_come_as_text_and_json() {
    let table = errors("-passes=dce -time-passes -stats");
    assert!(table.contains(" 2 dce.removed\n") && table.contains(" 0  dce\n"), "{table}");
    let folder = folder();
    let flags = "-stats -time-passes -stats-json -info-output-file=info.json --trace trace.json";
    folder.llathe(&format!("compile in.ll -o out.wasm -passes=dce {flags}")).quiet();
    let (info, trace) = (json(&folder, "info.json"), json(&folder, "trace.json"));
    assert_eq!((&info["dce.removed"], &info["timings"][1]["name"]), (&2.into(), &"wasm-codegen".into()));
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!((events.len(), &events[1]["args"]["function"], &events[1]["ph"]), (3, &"leaf".into(), &"X".into()));
}

#[test]
fn jobs_are_timed_section_by_section() {
    let folder = folder();
    let function =
        |name| format!("define void @f{name}(ptr %p) {{\n{}ret void\n}}\n", "store i8 0, ptr %p\n".repeat(2000));
    folder.write("large.ll", (0..3).map(function).collect::<String>());
    folder.llathe("opt large.ll -disable-output -passes=dce --trace-jobs jobs.json").quiet();
    let sections: Vec<Vec<f64>> = serde_json::from_value(json(&folder, "jobs.json")).unwrap();
    // The pass comes last, with a job for each function.
    assert_eq!(sections.last().map(Vec::len), Some(3));
    assert!(sections.iter().flatten().all(|&seconds| seconds > 0.0), "{sections:?}");
}

#[test]
fn remarks_are_shown_by_kind_and_pass() {
    assert!(errors("-passes=inline -pass-remarks=inl").starts_with("remark: @caller: 'leaf' inlined into 'caller'"));
    assert_eq!(errors("-passes=inline -pass-remarks=gvn -pass-remarks-missed=. -pass-remarks-analysis=."), "");
    assert!(errors("-passes=inline -inline-threshold=-999 -pass-remarks-missed=inline").contains("not inlined"));
    let compiled = folder().llathe("compile lines.ll -o out.wasm -passes=gvn -pass-remarks=gvn");
    assert!(compiled.errors.starts_with("remark: my file.c:7:3: "), "{}", compiled.errors);
    folder().llathe("opt in.ll -pass-remarks=(").fails(2, &["regular expression"]);
}

#[test]
fn remarks_are_saved_as_yaml_or_json() {
    let folder = folder();
    let save = |flags: &str| {
        folder.llathe(&format!("opt lines.ll -passes=gvn -pass-remarks-output=remarks {flags}")).quiet();
        String::from_utf8(folder.read("remarks")).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let start = "--- !Passed Pass: gvn Name: LoadElim DebugLoc: { File: 'my file.c', Line: 7, Column: 3 } Function: f";
    assert!(save("").starts_with(start) && save("").ends_with(" ..."));
    assert_eq!(save("-pass-remarks-filter=inline"), "");
    save("-pass-remarks-format=json");
    assert_eq!(json(&folder, "remarks")[0]["location"]["line"], 7);
}

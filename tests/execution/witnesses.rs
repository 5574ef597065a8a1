//! Wrong rewrites that one random input does not show. The solver's input is run, and shown small.

use super::choices::pair;
use crate::support::Folder;

const DECLARATIONS: &str = "
    declare i32 @number()
    @table = global [4 x i32] zeroinitializer
    @link = global ptr null";
/// Returns true only if `%v` is 123456789, which no constant of the function hints at.
const IS_MAGIC: &str = "%m = mul i32 %v, 77777; %r = icmp eq i32 %m, -1448195803; ret i1 %r";

/// The pair for a narrow and a wide target, each with its layout.
fn modules(head: &str, source: &str, target: &str) -> [(&'static str, String); 2] {
    ["e-p:32:32", "E-p:64:64"].map(|layout| {
        (layout, format!("target datalayout = \"{layout}\"\n{}{DECLARATIONS}", pair(head, source, target)))
    })
}

/// The counterexample's input has to have these lines, or lines that start so.
#[track_caller]
fn refutes(head: &str, source: &str, target: &str, input: &[&str]) {
    for (layout, text) in modules(head, source, target) {
        let ended = Folder::with(&[]).llathe_reading("check --inputs 1", text);
        assert_eq!(ended.code, Some(3), "{layout}: {source}\n{}{}", ended.out, ended.errors);
        for line in input {
            assert!(ended.out.contains(&format!("\n  {line}")), "{layout}: no `{line}` in\n{}", ended.out);
        }
    }
}

/// `start` leads to `%v`, and the rewrite takes that never to be the magic number. The replay has to reach it too.
#[track_caller]
fn finds_magic(params: &str, start: &str, input: &[&str]) {
    let [head, source, target] =
        [format!("i1 @F({params})"), format!("{start}; {IS_MAGIC}"), format!("{start}; ret i1 false")];
    refutes(&head, &source, &target, input);
    for (layout, text) in modules(&head, &source, &target) {
        let folder = Folder::with(&[("in.ll", &text)]);
        let report: serde_json::Value =
            serde_json::from_str(&folder.llathe("check --inputs 1 --json in.ll").out).unwrap();
        let replay = &report["counterexamples"][0]["replay"];
        let words = |name: &str| replay[name].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let mut run = folder.command("run --interpret in.ll --invoke src");
        run.args(words("define").flat_map(|definition| ["--define", definition])).arg("--").args(words("args"));
        assert!(folder.run(&mut run, "").quiet().lines().any(|line| line == "1"), "{layout}: {replay}");
    }
}

#[test]
fn a_value_in_a_lane_a_field_or_a_float() {
    finds_magic("<4 x i32> %x", "%v = extractelement <4 x i32> %x, i32 2", &["%x = [0, 0, 123456789, 0]"]);
    finds_magic("{i8, i32} %x", "%v = extractvalue {i8, i32} %x, 1", &["%x = [0, 123456789]"]);
    finds_magic("float %x", "%v = bitcast float %x to i32", &["%x = 1.6535997e-34"]);
    let sum = "%s = fadd float %x, 1000.25; %r = fcmp oeq float %s, 1234.5; ret i1 %r";
    refutes("i1 @F(float %x)", sum, "ret i1 false", &["%x = 234.2"]);
}

#[test]
fn a_value_that_a_call_returns() {
    let calls = "%u = call i32 @number(); %v = call i32 @number()";
    finds_magic("", calls, &["@number() returns 0\n  @number() returns 123456789"]);
}

#[test]
fn a_value_behind_an_argument() {
    let load = |index| format!("%q = getelementptr inbounds i32, ptr %p, i32 {index}; %v = load i32, ptr %q");
    finds_magic("ptr %p", &load(3), &["%p = object1\n", "object1 has 16 bytes", "object1+12 holds 123456789"]);
    finds_magic("ptr %p", &load(-4), &["%p = object1+16\n", "object1+0 holds 123456789"]);
    let copy = "%s = alloca i64; call void @llvm.memcpy(ptr %s, ptr %p, i32 8, i1 false); %v = load i32, ptr %s";
    finds_magic("ptr %p", copy, &["object1 has 8 bytes", "object1+0 holds 123456789"]);
}

#[test]
fn a_value_in_a_global() {
    finds_magic("", "%v = load i32, ptr getelementptr (i32, ptr @table, i32 2)", &["@table+8 holds 123456789"]);
}

#[test]
fn a_value_behind_pointers_that_are_loaded() {
    let chain =
        "%q = load ptr, ptr %p; %s = getelementptr i8, ptr %q, i32 8; %t = load ptr, ptr %s; %v = load i32, ptr %t";
    finds_magic("ptr %p", chain, &["object2+8 holds object3 ", "object3+0 holds 123456789"]);
    finds_magic("", "%q = load ptr, ptr @link; %v = load i32, ptr %q", &["object2+0 holds 123456789"]);
}

#[test]
fn a_value_in_the_third_iteration() {
    let start = "e:; br label %l; l:; %i = phi i32 [0, %e], [%j, %l]; %q = getelementptr i32, ptr %p, i32 %i
        %v = load i32, ptr %q; %j = add i32 %i, 1; %c = icmp ult i32 %j, %n; br i1 %c, label %l, label %out
        out:; %t = icmp eq i32 %i, 2; br i1 %t, label %third, label %other; other:; ret i1 false; third:";
    finds_magic("ptr %p, i32 %n", start, &["%n = 3", "object1+4 holds 0 ", "object1+8 holds 123456789"]);
}

#[test]
fn pointers_that_overlap() {
    for (params, base, offset, line) in
        [("ptr %p, ptr %q", "%p", 777, "%q = object1+777"), ("ptr %q", "@table", 12, "%q = @table+12")]
    {
        let stores = format!("%s = getelementptr i8, ptr {base}, i32 {offset}; store i8 1, ptr %s; store i8 2, ptr %q");
        let [source, target] = ["%r = load i8, ptr %s; ret i8 %r", "ret i8 1"].map(|end| format!("{stores}; {end}"));
        refutes(&format!("i8 @F({params})"), &source, &target, &[line]);
    }
}

#[test]
fn an_object_that_is_one_byte_too_short() {
    let [source, target] = [776, 777].map(|offset| {
        format!("%q = getelementptr i8, ptr %p, i32 {offset}; %v = load i8, ptr %q; %r = load i8, ptr %p; ret i8 %r")
    });
    refutes("i8 @F(ptr %p)", &source, &target, &["%p = object1\n", "object1 has 777 bytes"]);
}

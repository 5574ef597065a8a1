//! The printouts of the `.dot` passes and the viewers.

use llathe_ir::Serial;
use llathe_passes::{Pipeline, Printout, RunOptions};

use crate::support::parse;

fn printouts(passes: &str, text: &str) -> Vec<Printout> {
    let mut module = parse(text);
    let before = module.to_string();
    let report = Pipeline::parse(passes).unwrap().run(&mut module, &RunOptions::default(), &Serial).unwrap();
    assert_eq!(module.to_string(), before);
    report.printouts
}

#[track_caller]
fn says(passes: &str, text: &str, parts: &[&str]) {
    let said: String = printouts(passes, text).into_iter().map(|printout| printout.text).collect();
    parts.iter().for_each(|part| assert!(said.contains(part), "no `{part}` in\n{said}"));
}

const BRANCHES: &str = "
    declare void @other()
    define i8 @f(i8 %x, ptr %p) {
    entry:
      %slot = alloca i8
      %small = icmp ult i8 %x, 10
      br i1 %small, label %then, label %join
    then:
      %next = add i8 %x, 1
      store i8 %next, ptr %slot
      store i8 %next, ptr %p
      call void @other()
      br label %join
    join:
      ret i8 %x
    }";

#[test]
fn graphs_have_the_right_edges() {
    says("dot-cfg", BRANCHES, &["n0 -> n1 [label=\"true\"]", "n1 -> n2;", "add i8 %x, 1"]);
    says("dot-dom-only", BRANCHES, &["n0 -> n1;", "n0 -> n2;"]);
    says("dot-post-dom-only", BRANCHES, &["n0 [label=\"join:"]);
    says("dot-callgraph", BRANCHES, &["n1 -> n0;"]);
    says("view-dom", BRANCHES, &["<svg", "add i8 %x, 1"]);
    assert!(printouts("view-post-dom-only", BRANCHES)[0].is_picture);
    assert_eq!(printouts("dot-cfg<function=g>", BRANCHES), []);
}

#[test]
fn a_name_stays_inside_its_folder_and_its_quotes() {
    let text = format!(
        r#"define void @"../a/\22<b>\5C"() {{ ret void }}
        define void @"../a/\22<c>\5C"() {{ ret void }}
        define void @{}() {{ ret void }}"#,
        "x".repeat(1000)
    );
    for printout in printouts("dot-cfg,view-dom", &text) {
        let file = printout.file.unwrap();
        assert!(file.len() < 255 && !file.contains(['/', '\\', '"']) && !file.starts_with('.'), "{file}");
    }
    says("dot-cfg", &text, &[r#"@../a/\"<b>\\";"#]);
    says("view-dom", &text, &["&lt;b&gt;"]);
}

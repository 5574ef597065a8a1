//! Runs each `.ll` file under `tests/ir` as a test. `docs/development.md` describes the format.

mod commands;
mod expectation;
mod rules;
mod script;
#[expect(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "../../support.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use llathe_ir::{Serial, verify};
use walkdir::WalkDir;

use script::Script;
use support::Folder;

fn main() -> ExitCode {
    let root = support::example("../tests/ir").canonicalize().unwrap();
    let mut trials = vec![
        Trial::test("harness rejects wrong tests", || Ok(rejects_wrong_tests()?)),
        Trial::test("harness rejects wrong cases of rules", || Ok(rules::rejects_wrong_cases()?)),
    ];
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "ll") {
            let name = path.strip_prefix(&root).unwrap().display().to_string();
            if path.starts_with(root.join("rules")) {
                trials.extend(cases_of_rules(name, &fs::read_to_string(&path).unwrap()));
            } else {
                trials.push(Trial::test(name, move || Ok(run(&path, &fs::read_to_string(&path)?)?)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn cases_of_rules(name: String, text: &str) -> Vec<Trial> {
    let trial = |case: rules::Case| Trial::test(format!("{name}:{} {}", case.line, case.rule), move || Ok(case.run()?));
    match rules::parse(text) {
        Ok(cases) => cases.into_iter().map(trial).collect(),
        Err(why) => vec![Trial::test(name, move || Err(why.into()))],
    }
}

fn run(path: &Path, text: &str) -> Result<(), String> {
    let name = path.file_name().unwrap().to_str().unwrap();
    let script = Script::parse(name, text)?;
    let folder = Folder::with(&script.files);
    for (name, file) in script.files.iter().filter(|file| file.0.ends_with(".ll")) {
        if let Some(module) = file.parse().ok().filter(|module| verify::module(module, &Serial).is_ok()) {
            commands::through_bitcode(&module).map_err(|why| format!("{name}: {why}"))?;
        }
    }
    for step in &script.steps {
        let command = step.command.replace("%s", name);
        let outcome = step.edited(script.files[0].1).and_then(|file| {
            folder.write(name, file);
            let ended = commands::run(&folder, &command, script.validation)?;
            step.expected.compare(&ended, path).map_err(|why| format!("{why}\n{}{}", ended.out, ended.errors))
        });
        outcome.map_err(|why| format!("{}:{}: {command}\n{why}", path.display(), step.line))?;
    }
    Ok(())
}

/// Each kind of expectation has to be able to fail.
fn rejects_wrong_tests() -> Result<(), String> {
    let cases = [
        ("", "expects nothing"),
        ("; CHEKC: a\n; CHECK-DAG: a", "unknown directive"),
        ("; EXIT: 1", "exit code"),
        ("; OUT: one", "standard output"),
        ("; CHECK: two\n; CHECK: one", "no `one`"),
        ("; CHECK: one\n; CHECK-NEXT: three", "no `three`"),
        ("; CHECK: one\n; CHECK-NOT: t{{[w]}}o\n; CHECK: three", "found `t{{[w]}}o`"),
        ("; CHECK-NOT: three", "found `three`"),
        ("; CHECK: one\n; CHECK-SAME: two", "no `two`"),
        ("; CHECK-LABEL: two\n; CHECK-LABEL: one", "no label `one`"),
        ("; CHECK-LABEL: one\n; CHECK: three\n; CHECK-LABEL: two", "after `one`: no `three`"),
        ("; CHECK: three\n; COUNT-1: o", "is 2, not 1"),
        ("; CHECK-LABEL: two\n; COUNT-1: one", "is 0, not 1"),
        ("; COUNT-ALL: one", "unknown directive"),
        ("; CHECK: one\n; RERUN: absent => present", "no `absent` to edit"),
        ("; CHECK: one\n; RUN: cat wrong.ll\n; EDIT: old => new\n; CHECK: {{^old}}\nold", "no `{{^old}}`"),
        ("; CHECK: one\n; VALIDATE: --inputs=few\n; RUN: llathe opt -O1 %s", "`llathe check` fails"),
    ];
    for (lines, wanted) in cases {
        let text = format!("; RUN: cat words\n{lines}\n; FILE: words\none\ntwo\nthree\n");
        let outcome = run(Path::new("wrong.ll"), &text);
        if !outcome.as_ref().is_err_and(|why| why.contains(wanted)) {
            return Err(format!("{text}should fail with `{wanted}`, and gave {outcome:?}"));
        }
    }
    Ok(())
}

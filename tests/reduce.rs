//! `llathe reduce`, and the session's methods under it.

use llathe::ir::{BinOp, Editor, Flags, Op};
use llathe::passes::{Pass, PassContext, PassInfo, PassKind, PassResult};
use llathe::{Options, Reduced, Session, Source};

use crate::support::{Ended, Folder, TWICE};

const WRONG_PASS: &str = include_str!("../web/playground/examples/wrong-pass.ll");
const WRONG_REWRITE: &str = include_str!("../web/playground/examples/wrong-rewrite.ll");
const PRIMES: &str = include_str!("../examples/primes.ll");

/// Asserts that a reduction has come to its end, and gives the result.
#[track_caller]
fn result(folder: &Folder, ended: &Ended) -> String {
    ended.fails(0, &["Reducing while ", "Try 0: ", "Done after try "]);
    String::from_utf8(folder.read("reduced.ll")).unwrap()
}

#[test]
fn a_wrong_rewrite_keeps_its_two_sides() {
    let folder = Folder::with(&[("in.ll", WRONG_REWRITE)]);
    let text = result(&folder, &folder.llathe("reduce in.ll"));
    let function = |name, rewrite| format!("define i32 @{name}(i32 %0) {{\n  %2 = {rewrite}\n  ret i32 %2\n}}\n");
    assert_eq!(text, [function("src", "srem i32 %0, 8"), function("tgt", "and i32 %0, 7")].join("\n"));
    assert_eq!(folder.llathe("check reduced.ll").code, Some(3));
    assert_eq!(folder.read("in.ll"), WRONG_REWRITE.as_bytes());

    folder.llathe("reduce in.ll -o small.bc --threads 1").fails(0, &["Done"]);
    assert!(folder.read("small.bc").starts_with(b"BC") && folder.llathe("opt small.bc").quiet().ends_with(&text));
    folder.llathe("reduce in.ll --max-tries 2").fails(0, &["Stopped after try 2"]);
}

#[test]
fn replace_calls_is_checked_when_it_is_named() {
    let folder = Folder::with(&[("in.ll", WRONG_PASS)]);
    let command = "reduce in.ll -passes=sroa,replace-calls<from=divide;to=shift>,inline";
    folder.llathe(command).fails(1, &["there is nothing to reduce: the pipeline runs"]);
    assert_eq!(folder.names(), ["in.ll"]);
    let text = result(&folder, &folder.llathe(&format!("{command} --only-pass replace-calls --only-function average")));
    assert!(text.contains("sdiv i32 %0, 2") && text.contains("ashr i32 %0, 1") && text.lines().count() <= 16, "{text}");
}

#[test]
fn a_pipeline_keeps_failing_in_the_same_way() {
    let folder = Folder::with(&[("in.ll", WRONG_PASS)]);
    let passes = "-passes=sroa,replace-calls<from=divide;to=average>";
    let text = result(&folder, &folder.llathe(&format!("reduce in.ll {passes}")));
    assert!(!text.contains("define") && !text.contains("shift"), "{text}");
    let [before, after] = ["in.ll", "reduced.ll"].map(|file| folder.llathe(&format!("opt {file} {passes}")).errors);
    assert!(before.contains("cannot stand in") && before == after, "{before}{after}");
}

/// Reduces for a pass that is wrong in two ways: it promises that no `mul` wraps, and takes `sub` for `add`.
fn reduce_for_suspect(source: &str) -> Reduced {
    let run = |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        for inst in ed.insts().collect::<Vec<_>>() {
            match ed.op(inst) {
                Op::Binary(BinOp::Mul) => ed.set_flags(inst, Flags::NUW),
                Op::Binary(BinOp::Sub) => ed.set_op(inst, Op::Binary(BinOp::Add)),
                _ => {}
            }
        }
        Ok(true.into())
    };
    let mut options = Options::default();
    options.pipeline.passes = Some("sroa,suspect,instcombine".into());
    let info = || PassInfo::new("suspect", PassKind::Function, "Is wrong");
    let session =
        Session::new(options).with_passes(move |it| it.register(info(), move |_| Ok(Pass::function(run))).map(drop));
    session.reduce([Source::text("in.ll", source)], &mut |_| Ok(())).unwrap()
}

#[test]
fn a_wrong_pass_keeps_its_symptom() {
    let wraps = "define i32 @wraps(i32 %x) { %a = or i32 %x, -9  %b = mul i32 %a, %a  %c = xor i32 %b, 4  ret i32 %c }";
    let differs = "define i32 @differs(i32 %x) { %a = or i32 %x, 3  %b = sub i32 9, %a  ret i32 %b }";
    for (source, kept, lost) in [([wraps, differs], " mul ", " sub "), ([differs, wraps], " sub ", " mul ")] {
        let Reduced { ir, reason, instructions, is_finished, .. } = reduce_for_suspect(&source.concat());
        assert!(ir.contains(kept) && !ir.contains(lost) && instructions == 2 && is_finished, "{ir}");
        assert_eq!(reason, "`suspect` changes the meaning of a function");
    }
}

#[test]
fn wrong_uses_are_refused_before_anything_is_written() {
    let folder = Folder::with(&[("in.ll", TWICE), ("reduced.ll", TWICE)]);
    let refusals: [(&str, i32, &str); 12] = [
        ("reduced.ll -O2", 2, "would replace the input"),
        ("in.ll -O2 -o -", 2, "cannot be `-`"),
        ("in.ll", 1, "defines no function @src"),
        ("in.ll -O2", 1, "there is nothing to reduce"),
        ("in.ll -passes=dce --only-pass gvn", 2, "`gvn` is not in the pipeline"),
        ("in.ll -O2 --only-function nope", 2, "the input defines no function @nope"),
        ("in.ll --only-function f", 2, "`--only-function` cannot be used"),
        ("in.ll -O2 --keep-going", 2, "`--keep-going` cannot be used"),
        ("in.ll -O2 --timeout 3", 2, "--timeout"),
        ("in.ll --test true -passes=dce", 2, "`--passes` cannot be used"),
        ("in.ll --test true --timeout 0", 2, "expected a number of seconds"),
        ("in.ll --test ./absent", 1, "cannot run the test `./absent`"),
    ];
    for (arguments, code, message) in refusals {
        folder.llathe(&format!("reduce {arguments}")).fails(code, &[message]);
    }
    assert_eq!((folder.names().len(), folder.read("reduced.ll")), (2, TWICE.into()));
}

#[cfg(unix)]
mod with_a_test {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use super::*;

    fn with_script(input: &str, script: &str) -> Folder {
        let folder = Folder::with(&[("in.ll", input), ("script.txt", &format!("#!/bin/sh\n{script}\n"))]);
        // A file that this process has just written may still be open in a child of another test.
        folder.run(Command::new("cp").args(["script.txt", "test.sh"]), "").quiet();
        fs::set_permissions(folder.path("test.sh"), fs::Permissions::from_mode(0o755)).unwrap();
        folder
    }

    fn wait_until(what: &str, holds: impl Fn() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(30), "{what}");
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Whether the process whose id is in the file `sleeper` has ended.
    fn sleeper_is_gone(folder: &Folder) -> bool {
        let id = String::from_utf8(folder.read("sleeper")).unwrap();
        let state = folder.run(Command::new("ps").args(["-o", "stat=", "-p", id.trim()]), "").out;
        state.trim().is_empty() || state.contains('Z')
    }

    #[test]
    fn it_gets_its_arguments_and_then_the_candidate() {
        let folder = with_script(PRIMES, r#"[ "$1" = -as-typed ] && grep -q "$2" "$3""#);
        let text = result(&folder, &folder.llathe("reduce --test test.sh -test-arg -as-typed --test-arg=rem in.ll"));
        assert!(text.contains("rem i32 0, 1") && text.lines().count() == 4, "{text}");
        folder.llathe("reduce --test true in.ll").fails(0, &["warning: the result is empty"]);
        folder.llathe("reduce --test test.sh in.ll -o test.sh").fails(2, &["would replace the input `./test.sh`"]);
    }

    #[test]
    fn one_that_refuses_the_input_is_heard() {
        let folder = with_script(TWICE, "echo no luck; exit 7");
        folder.llathe("reduce --test ./test.sh in.ll").fails(1, &["no luck", "`./test.sh` exits with 7"]);
        assert!(!folder.path("reduced.ll").exists());
    }

    #[test]
    fn one_that_hangs_is_killed_with_its_children() {
        let script = r#"grep -q add "$1" && exit 0; [ -e sleeper ] && exit 1; sleep 100 & echo $! > sleeper; wait"#;
        let folder = with_script(TWICE, script);
        let ended = folder.llathe("reduce --test ./test.sh --timeout 2 in.ll");
        assert!(result(&folder, &ended).contains("add") && ended.errors.contains("out of time on 1 of"), "{ended:?}");
        wait_until("the child lives on", || sleeper_is_gone(&folder));
    }

    #[test]
    fn an_interrupt_leaves_the_best_so_far_and_nothing_else() {
        let script = r#"grep -q mul reduced.ll || [ ! -e reduced.ll ] && exec grep -q add "$1"
            echo "$1" > candidate; sleep 100 & echo $! > id; mv id sleeper; wait"#;
        let folder = with_script(TWICE, script);
        let mut child = folder.command("reduce --test ./test.sh in.ll").stderr(Stdio::null()).spawn().unwrap();
        wait_until("the test does not start", || folder.path("sleeper").exists());
        // A background job of a script ignores SIGINT, but a handler takes it all the same.
        folder.run(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]), "").quiet();
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        let best = folder.llathe("opt reduced.ll").quiet();
        assert!(best.contains("add") && !best.contains("mul"), "{best}");
        assert!(!fs::exists(String::from_utf8(folder.read("candidate")).unwrap().trim()).unwrap());
        wait_until("the child lives on", || sleeper_is_gone(&folder));
    }
}

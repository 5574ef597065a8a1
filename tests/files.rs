//! Reading and writing files as they come on real systems.

use std::process::Stdio;

use crate::support::{Folder, TWICE};

#[test]
fn windows_text_and_names_outside_ascii_are_ordinary() {
    let source = format!("\u{feff}{}", TWICE.replace("@twice", "@\"größe\"").replace('\n', "\r\n"));
    let folder = Folder::with(&[("größe-倍.ll", &source)]);
    folder.llathe("compile größe-倍.ll -o 倍.wasm").quiet();
    assert_eq!(folder.call("倍.wasm größe 21"), "42");

    folder.write("größe-倍.ll", source.replace("ret i32 %sum", "ret i32 %missing"));
    folder.llathe("opt größe-倍.ll").fails(1, &["größe-倍.ll:4:", "ret i32 %missing\n"]);
}

#[test]
fn a_file_can_be_optimized_in_place() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    folder.llathe("opt -O2 in.ll -o in.ll").quiet();
    let text = String::from_utf8(folder.read("in.ll")).unwrap();
    assert!(text.contains("@twice") && !text.contains("mul"), "{text}");
    assert_eq!(folder.names(), ["in.ll"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    for arguments in ["opt in.ll", "passes", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    use std::os::unix::fs::FileTypeExt;
    let folder = Folder::with(&[("in.ll", TWICE)]);
    let pipe = folder.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
    folder.llathe("opt in.ll -o pipe").quiet();
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap().contains(TWICE));
}

#[cfg(unix)]
#[test]
fn replacing_a_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("in.ll", TWICE), ("real", "old")]);
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    std::fs::set_permissions(folder.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.llathe("opt in.ll -o link").quiet();
    folder.llathe("opt in.ll -o new").quiet();
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.read("real"), folder.read("new"));
    assert_eq!((mode("real"), mode("new")), (0o640, mode("in.ll")));
}

#[test]
fn an_empty_file_that_is_held_open_gets_the_output() {
    let folder = Folder::with(&[("in.ll", TWICE), ("counts.json", "")]);
    let held = std::fs::File::open(folder.path("counts.json")).unwrap();
    folder.llathe("opt -passes=dce -stats -stats-json -info-output-file=counts.json -disable-output in.ll").quiet();
    assert!(std::io::read_to_string(held).unwrap().contains("dce."));
}

#[test]
fn a_command_that_cannot_write_one_file_changes_none() {
    let folder = Folder::with(&[("in.ll", TWICE), ("out.wasm.map", "old"), ("empty", "")]);
    std::fs::create_dir(folder.path("out.wasm")).unwrap();
    let reports = "--trace trace.json -stats -info-output-file=empty -pass-remarks-output=remarks -passes=dot-cfg";
    // A name that is too long fails only at the rename, when the other files are already in place.
    for output in ["out.wasm", "absent/out.wasm", &"n".repeat(300)] {
        folder.llathe(&format!("compile --source-map in.ll {reports} -o {output}")).fails(1, &["cannot write"]);
        folder.llathe(&format!("opt in.ll {reports} --trace out.wasm.map -o {output}")).fails(1, &["cannot write"]);
        assert_eq!(folder.names(), ["empty", "in.ll", "out.wasm", "out.wasm.map"]);
        assert_eq!((folder.read("out.wasm.map"), folder.read("empty")), (b"old".into(), vec![]));
    }
}

#[test]
fn a_program_that_traps_or_a_check_that_falls_short_leaves_no_report() {
    let source = "define void @main() {\n%dead = add i8 1, 2\ncall void @llvm.trap()\nret void\n}
        define void @f() {\n%dead = add i8 1, 2\ncall void asm sideeffect \"\", \"\"()\nret void\n}";
    let folder = Folder::with(&[("in.ll", source)]);
    assert_eq!(folder.llathe("run --interpret in.ll --trace trace.json").code, Some(134));
    assert_eq!(
        folder.llathe("check -passes=dce in.ll --proof-steps 0 --min-checked 100 --trace trace.json").code,
        Some(1)
    );
    assert_eq!(folder.names(), ["in.ll"]);
    folder.llathe("check -passes=dce in.ll --trace trace.json").quiet();
    assert_eq!(folder.names(), ["in.ll", "trace.json"]);
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::with(&[("in.ll", TWICE), ("other.map", ""), ("callgraph.dot", TWICE)]);
    std::os::unix::fs::symlink("in.ll", folder.path("soft")).unwrap();
    std::os::unix::fs::symlink("new", folder.path("dangling")).unwrap();
    std::fs::hard_link(folder.path("in.ll"), folder.path("hard")).unwrap();
    let names = folder.names();
    for arguments in [
        "compile in.ll -o in.ll",
        "compile other.map in.ll -o ./in.ll",
        "compile in.ll -o soft",
        "compile soft -o hard",
        "compile in.ll other.map --source-map -o other",
        "opt in.ll --trace in.ll",
        "opt callgraph.dot -passes=dot-callgraph",
        "run in.ll --invoke twice -pass-remarks-output=soft -- 1",
        "check -O1 in.ll -stats -info-output-file=in.ll",
    ] {
        folder.llathe(arguments).fails(2, &["would replace the input"]);
    }
    folder.llathe("opt in.ll -o new --trace dangling").fails(2, &["would replace the other output"]);
    let redirected = std::fs::File::open(folder.path("in.ll")).unwrap();
    assert_eq!(folder.command("compile - -o in.ll").stdin(redirected).output().unwrap().status.code(), Some(2));
    assert_eq!((folder.names(), folder.read("in.ll")), (names, TWICE.into()));
    folder.llathe("opt in.ll -o /dev/null --trace /dev/null").quiet();
}

#[cfg(unix)]
#[test]
fn a_write_that_stops_halfway_leaves_what_was_there() {
    use std::os::unix::fs::PermissionsExt;
    let large = format!("@text = constant [9000 x i8] c\"{}\"", "x".repeat(9000));
    let old = "old".repeat(2000);
    let folder = Folder::with(&[("in.ll", &large), ("full", &old), ("short", "old"), ("empty", "")]);
    for mode in [0o555, 0o755] {
        std::fs::set_permissions(folder.path(""), PermissionsExt::from_mode(mode)).unwrap();
        for output in ["full", "short", "empty", "new"] {
            let script = format!("ulimit -f 2; exec \"$0\" opt in.ll -o {output}");
            let mut shell = std::process::Command::new("sh");
            folder.run(shell.args(["-c", &script, env!("CARGO_BIN_EXE_llathe")]), "").fails(1, &["cannot write"]);
        }
        assert_eq!(folder.names(), ["empty", "full", "in.ll", "short"]);
        assert_eq!(["full", "short", "empty"].map(|name| folder.read(name)), [old.as_bytes(), b"old", b""]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_is_lost_is_an_error() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    let full = || std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    for arguments in [
        "opt in.ll --trace trace.json",
        "compile in.ll -o -",
        "check -O1 in.ll",
        "run in.ll --invoke twice -- 1",
        "run in.ll --interpret --invoke twice -- 1",
        "passes",
        "--version",
    ] {
        assert_eq!(folder.command(arguments).stdout(full()).output().unwrap().status.code(), Some(1), "{arguments}");
    }
    for report in ["-stats", "-print-after-all", "-time-passes"] {
        let status = folder.command(&format!("opt -passes=dce in.ll -o out.ll {report}")).stderr(full()).status();
        assert_eq!(status.unwrap().code(), Some(1), "{report}");
    }
    assert_eq!(folder.names(), ["in.ll"]);
}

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

//! The command with a terminal for its standard error or output.
#![cfg(unix)]

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use rustix::pty::{self, OpenptFlags};

use crate::support::{Folder, TWICE};

/// The side that shows what is written, and the side that a program writes to.
fn terminal() -> (File, File) {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let terminal = File::options().write(true).open(pty::ptsname(&screen, []).unwrap().to_str().unwrap()).unwrap();
    (screen.into(), terminal)
}

#[test]
fn bitcode_is_not_written_to_a_terminal() {
    let folder = Folder::with(&[("in.ll", TWICE)]);
    for output in ["-", "/dev/stdout"] {
        let (_screen, terminal) = terminal();
        let ended = folder.command("opt in.ll --emit-bitcode -o").arg(output).stdout(terminal).output().unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert!(
            String::from_utf8_lossy(&ended.stderr).contains("bitcode is binary, and standard output is a terminal")
        );
    }
}

#[test]
fn a_long_command_shows_progress_and_clears_it() {
    let (mut screen, terminal) = terminal();
    let mut child = Command::new(env!("CARGO_BIN_EXE_llathe"))
        .args(["opt", "-O2"])
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(terminal)
        .spawn()
        .unwrap();

    // It is kept waiting for its input until the line has been seen.
    let mut shown = Vec::new();
    while !shown.ends_with(b"tasks done") {
        let mut byte = [0];
        screen.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    child.stdin.take().unwrap().write_all(TWICE.as_bytes()).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && String::from_utf8_lossy(&ended.stdout).contains("@twice"));
    // Linux reports the end of a terminal as an error.
    _ = screen.read_to_end(&mut shown);
    assert!(shown.ends_with(b"\x1b[2K"), "{:?}", String::from_utf8_lossy(&shown));
}

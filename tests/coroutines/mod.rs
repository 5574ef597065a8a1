//! C++20 coroutines as clang emits them. The expected output is that of the program compiled natively.

use std::process::Command;

use crate::support::{Folder, program};

const OUTPUT: &str = "\
fibonacci 0 1 1 2 3 5 8 13
walk 1 3 7 9 10 12
tree 4 6 5 7
scopes 0 1 outer 2 inner outer 3 inner outer 4 inner outer
aligned 7 8
many 1969431946
tasks 20 1
eager 0 gone 0 10 gone 1 2 20 gone 30 gone 3 gone 4
placed 7 1 0
";
const EXCEPTIONS: &str = "\
recovers guard 1 0 10 guard 2 10 20 guard 8 120
throws 1 unwound 7 1 promise 9
";
const LAST_LINE: &str = "frames 0\n";

/// A folder whose `in.ll` is what clang makes of the program with these flags.
fn folder(flags: &str) -> Folder {
    let folder = Folder::with(&[("in.cpp", include_str!("program.cpp"))]);
    let usual = "--target=wasm32 -std=c++20 -DLLATHE -w -Xclang -disable-llvm-passes -S -emit-llvm in.cpp";
    folder.run(Command::new("clang++").args(usual.split(' ')).args(flags.split(' ')), "").quiet();
    folder
}

/// What `out.wasm` prints in Node.
fn output_in_node(folder: &Folder) -> String {
    folder.script(
        "let printed = '';
         const env = {
           putchar: (code) => (printed += String.fromCharCode(code), code),
           malloc: (size) => (heap += (size + 15) & ~15) - ((size + 15) & ~15),
           free: () => {},
         };
         const { exports } = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync('out.wasm')), { env });
         let heap = exports.memory.grow(1) << 16;
         exports.__main_void();
         console.log(printed);",
    )
}

#[test]
fn they_run_compiled_and_interpreted() {
    for flags in ["-O0 -g", "-O2"] {
        let folder = folder(&format!("{flags} -fno-exceptions"));
        for command in ["run --ignore-optnone", "run -O0", "run --interpret"] {
            let printed = folder.llathe(&format!("{command} -verify-each in.ll")).quiet();
            assert_eq!(printed, [OUTPUT, LAST_LINE].concat(), "{flags}, {command}");
        }
    }
}

#[test]
fn exceptions_are_caught_in_them_and_leave_them() {
    let folder = folder("-O2 -fwasm-exceptions");
    folder.write("runtime.ll", program("exception_runtime.ll"));
    for level in ["-O0", "-O2"] {
        folder.llathe(&format!("compile {level} -verify-each in.ll runtime.ll -o out.wasm")).quiet();
        assert_eq!(output_in_node(&folder).trim_end(), [OUTPUT, EXCEPTIONS, LAST_LINE].concat().trim_end(), "{level}");
    }
}

#[test]
fn symmetric_transfer_takes_no_stack_with_tail_calls() {
    let folder = folder("-O0 -fno-exceptions -DTRANSFERS=2000 -mtail-call");
    assert_eq!(folder.llathe("run -O0 --stack-size=4K in.ll").quiet(), [OUTPUT, LAST_LINE].concat());
    let split = folder.llathe("opt -O0 in.ll").quiet();
    assert!(split.contains("musttail call fastcc void"), "{split}");
}

#[test]
fn llvm_accepts_the_debug_information_of_the_parts() {
    let folder = folder("-O2 -g -fwasm-exceptions");
    for level in ["-O0", "-O2"] {
        folder.llathe(&format!("opt {level} in.ll -o out.ll")).quiet();
        folder.run(Command::new("llvm-as").arg("out.ll"), "").quiet();
    }
}

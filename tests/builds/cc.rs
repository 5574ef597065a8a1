//! `llathe cc` takes clang's command line.

use super::{command, succeed, text, wat};
use crate::support::Folder;

const MAIN: &str = r#"#include <stdio.h>
#include "twice.h"
int main(void) { printf("%d\n", twice(START)); return 3; }"#;
const HEADER: &str = "int twice(int);";
/// Nothing defines `add`, so it has to be inlined at every level.
const TWICE: &str = "inline __attribute__((always_inline)) int add(int a, int b) { return a + b; }
int twice(int x) { int sum = 0; for (int i = 0; i < 2; i++) sum = add(sum, x); return sum; }";

fn sources() -> Folder {
    Folder::with(&[("main.c", MAIN), ("twice.h", HEADER), ("lib/twice.c", TWICE)])
}

#[track_caller]
fn assert_runs(folder: &Folder, module: &str) {
    let ended = folder.llathe(&format!("run {module}"));
    assert_eq!((ended.code, &*ended.out), (Some(3), "42\n"), "{}", ended.errors);
}

#[test]
fn compiles_and_links_several_sources_at_every_level() {
    let folder = sources();
    for flags in ["", "-O1 -g", "-O2 -fPIC -msimd128", "-O3 -flto", "-Os -flto=thin -g", "-Oz -Wl,--strip-all"] {
        folder.llathe(&format!("cc -Wall -Werror -DSTART=21 {flags} main.c lib/twice.c -lm -o app.wasm")).quiet();
        assert_runs(&folder, "app.wasm");
    }
    assert_eq!(folder.names(), ["app.wasm", "lib", "main.c", "twice.h"]);
}

#[test]
fn objects_are_llathe_s_and_follow_the_level() {
    let folder = sources();
    folder.llathe("cc -c -DSTART=21 main.c lib/twice.c").quiet();
    assert!(wat(&folder, "twice.o").contains("loop"));
    folder.llathe("cc -O2 -c lib/twice.c").quiet();
    let object = wat(&folder, "twice.o");
    assert!(!object.contains("loop") && !object.contains("clang"), "{object}");
    folder.llathe("cc main.o twice.o").quiet();
    assert_runs(&folder, "a.out");
    assert!(folder.llathe("cc -O2 -S -emit-llvm lib/twice.c -o -").quiet().contains("shl"));
}

#[test]
fn dependencies_are_listed_as_clang_lists_them() {
    let folder = sources();
    for flags in ["-MMD -c -o lib/x.obj", "-MMD -MP -c", "-MD -MT goal -MF lib/x.d -c", "-Wp,-MMD,lib/x.d -c -o y.o"] {
        let lists = ["llathe cc", "clang"].map(|driver| {
            succeed(&folder, &format!("{driver} --target=wasm32-wasi -w -DSTART=1 main.c {flags}"));
            let name = ["lib/x.d", "main.d"].into_iter().find(|name| folder.path(name).exists()).unwrap();
            (name, text(&folder, name), std::fs::remove_file(folder.path(name)).unwrap())
        });
        assert_eq!(lists[0], lists[1], "{flags}");
    }
}

#[test]
fn sources_come_from_standard_input_and_response_files() {
    let folder = sources();
    folder.write("in ner.rsp", "'-DSTART=20 + 1'\r\n-x c - -x none");
    folder.write("outer.rsp", "\"@in ner.rsp\" lib/twice.c -o app.wasm");
    folder.llathe_reading("cc @outer.rsp", MAIN).quiet();
    assert_runs(&folder, "app.wasm");
    folder.write("outer.rsp", "@outer.rsp");
    folder.llathe("cc @outer.rsp").fails(1, &["name each other"]);
}

#[test]
fn what_needs_no_code_is_left_to_clang() {
    let folder = sources();
    assert!(folder.llathe("cc -E -DSTART=21 main.c").quiet().contains("twice(21)"));
    assert!(folder.llathe("c++ --version").quiet().contains("Target: wasm32-unknown-wasip1"));
    assert!(folder.llathe("cc -Wl,--version").quiet().contains("LLD"));
    folder.write(
        "twice.S",
        ".globl twice\ntwice:\n.functype twice (i32) -> (i32)\nlocal.get 0\ni32.const N\ni32.mul\nend_function",
    );
    folder.llathe("cc -DN=2 -DSTART=21 main.c twice.S -o app.wasm").quiet();
    assert_runs(&folder, "app.wasm");
}

#[test]
fn clang_s_diagnostics_and_exit_code_come_as_they_are() {
    let folder =
        Folder::with(&[("warns.c", "int f(void) { int unused; return 0; }"), ("fails.c", "int g(void) { return x; }")]);
    let [theirs, ours] = ["clang", "llathe-cc"]
        .map(|driver| folder.run(command(driver).args(["--target=wasm32", "-Wall", "-c", "fails.c", "warns.c"]), ""));
    assert_eq!((ours.code, &ours.errors), (Some(1), &theirs.errors));
    assert_eq!(folder.names(), ["fails.c", "warns.c", "warns.o"]);
    folder.llathe("cc --no-such-flag warns.o").fails(1, &["unknown argument", "--no-such-flag"]);
    folder.llathe("cc warns.o -Wl,--export=absent").fails(1, &["absent"]);
}

#[test]
fn what_only_llvm_could_do_is_refused_by_name() {
    let folder = sources();
    for flag in ["-S", "-gsplit-dwarf", "-mllvm -polly", "-Rpass=inline"] {
        folder.llathe(&format!("cc -c {flag} lib/twice.c")).fails(1, &[flag]);
    }
    folder.llathe("cc --target=x86_64-linux-gnu -c lib/twice.c").fails(1, &["wasm32", "x86_64-linux-gnu"]);
    folder.llathe("cc -c lib/twice.c -o ./lib/twice.c").fails(1, &["overwrite", "lib/twice.c"]);
    assert_eq!(folder.names(), ["lib", "main.c", "twice.h"]);
}

#[test]
fn a_missing_clang_or_c_library_says_what_to_install() {
    let folder = sources();
    folder.run(folder.command("cc -c main.c").env("PATH", ""), "").fails(1, &["no `clang`", "apt-get install clang"]);
    folder.run(folder.command("cc -c main.c").env("LLATHE_CLANG", "/no/clang"), "").fails(1, &["/no/clang"]);
    folder.llathe("cc --sysroot=lib -c main.c").fails(1, &["'stdio.h' file not found", "wasi-libc", "wasi-sdk"]);
}

#[test]
fn exceptions_and_threads_follow_their_flags() {
    let catches = "void risky(); int safe() { try { risky(); } catch (...) { return 1; } return 0; }";
    let folder = Folder::with(&[("catches.cpp", catches), ("data.c", "_Thread_local int mine = 1;")]);
    folder.llathe("c++ -O2 -fwasm-exceptions -c catches.cpp").quiet();
    assert!(wat(&folder, "catches.o").contains("try "));
    folder.llathe("c++ -O2 -fwasm-exceptions -mllvm -wasm-use-legacy-eh=false -c catches.cpp").quiet();
    assert!(wat(&folder, "catches.o").contains("try_table"));
    folder.llathe("cc -pthread -c data.c").quiet();
    folder.wasm_ld("data.o --no-entry --shared-memory --export=__tls_size --no-gc-sections -o data.wasm");
    assert!(wat(&folder, "data.wasm").contains(".tdata"));
}

#[test]
fn a_reactor_is_compiled_and_linked_at_once() {
    let folder = sources();
    folder.llathe("cc -O2 -mexec-model=reactor lib/twice.c -Wl,--export=twice -o lib.wasm").quiet();
    assert_eq!(folder.list("exports", "lib.wasm"), "_initialize memory twice");
}

#[test]
fn other_files_are_named_after_the_object() {
    let folder = Folder::with(&[("part.cppm", "export module part; export int one() { return 1; }"), ("out/kept", "")]);
    folder.llathe("c++ -std=c++20 -fmodule-output -ftime-trace -MJ entry -c part.cppm -o out/x.o").quiet();
    assert_eq!(folder.names(), ["entry", "out", "part.cppm"]);
    assert!(["o", "pcm", "json"].iter().all(|extension| folder.path(&format!("out/x.{extension}")).is_file()));
    assert!(text(&folder, "entry").contains(r#""output": "out/x.o""#));
}

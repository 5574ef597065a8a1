//! C++ exceptions and `setjmp`, in both encodings. The expected results are those of the programs compiled natively.

use crate::support::{Folder, program};

const ENCODINGS: [&str; 2] = ["legacy", "standard"];
const THROWERS: [&str; 2] = ["exceptions.ll", "exception_runtime.ll"];
const SCENARIOS: &str = "[0, 1, 2, 3, 4, 5, 6, 7, 8].map((which) => `${scenario(which)}:${events()}`).join(' ')";
const EVENTS: &str = "0:fb.ac 7:fbac -2:fba2c~ 7:fbac 0:fb.ac -7:ffio -7:ffh~ 369140: 6000:";

fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    names.iter().for_each(|name| folder.write(name, program(name)));
    folder
}

/// The value of a JavaScript expression on the exports of `out.wasm`. `from_host` calls `host`, which can be replaced.
fn evaluate(folder: &Folder, expression: &str) -> String {
    folder.script(&format!(
        "let host = () => {{}};
         const module = new WebAssembly.Module(fs.readFileSync('out.wasm'));
         const {{ exports }} = new WebAssembly.Instance(module, {{ env: {{ from_host: () => host() }} }});
         const events = () => Buffer.from(exports.memory.buffer, exports.noted(), 256).toString().split('\\0')[0];
         const thrown = (call) => {{ try {{ call(); }} catch (error) {{ return error; }} }};
         with (exports) console.log(String({expression}));"
    ))
}

#[test]
fn destructors_run_and_the_right_clause_catches() {
    let folder = folder_with(&THROWERS);
    for encoding in ENCODINGS {
        for level in ["-O0", "-O1", "-O2", "-O3", "-Oz"] {
            let inputs = THROWERS.join(" ");
            folder
                .llathe(&format!("compile {level} -verify-each --exceptions={encoding} {inputs} -o out.wasm"))
                .quiet();
            assert_eq!(evaluate(&folder, SCENARIOS), EVENTS, "{encoding} {level}");
        }
    }
}

#[test]
fn objects_throw_to_each_other() {
    let folder = folder_with(&THROWERS);
    for encoding in ENCODINGS {
        for name in THROWERS {
            folder.llathe(&format!("compile -c --exceptions={encoding} {name} -o {name}.o")).quiet();
        }
        let exports = "--no-entry --import-undefined --export=scenario --export=noted";
        folder.wasm_ld(&format!("exceptions.ll.o exception_runtime.ll.o {exports} -o out.wasm"));
        assert_eq!(evaluate(&folder, SCENARIOS), EVENTS, "{encoding}");
    }
}

#[test]
fn an_exception_of_the_host_passes_the_clauses_unchanged() {
    let folder = folder_with(&THROWERS);
    for encoding in ENCODINGS {
        folder.llathe(&format!("compile --exceptions={encoding} {} -o out.wasm", THROWERS.join(" "))).quiet();
        let expression = "(host = () => { throw host; }, [thrown(() => scenario(4)) === host, events()])";
        assert_eq!(evaluate(&folder, expression), "true,fbac", "{encoding}");
    }
}

#[test]
fn longjmp_returns_to_the_right_setjmp() {
    let names = ["jumps.ll", "jump_through_try.ll", "exception_runtime.ll"];
    let folder = folder_with(&names);
    let calls = "[...[0, -5, 9].map(returned), repeated(2000), nested(0, 5, 3), nested(0, 5, 0),
        ...[0, 1, 2, 3, 6, 7].map(branches), ...[0, 1, 2].map(either)].join(' ')";
    for encoding in ENCODINGS {
        for level in ["-O0", "-O2"] {
            folder.llathe(&format!("compile {level} --exceptions={encoding} {} -o out.wasm", names.join(" "))).quiet();
            assert_eq!(
                evaluate(&folder, calls),
                "100 105 999 2000 23 50 -1 3 100 9 300 350 1 11 31",
                "{encoding} {level}"
            );
        }
    }
}

#[test]
fn without_the_feature_nothing_is_caught_or_thrown() {
    let folder = folder_with(&["jumps.ll", "exceptions.ll", "exception_runtime.ll"]);
    let compile = |rest: &str| folder.llathe(&format!("compile -mattr=-exception-handling {rest}"));
    compile("-c exceptions.ll -o out.o").quiet();
    compile("jumps.ll -o out.wasm").quiet();
    assert_eq!(folder.list("imports", "out.wasm"), "longjmp setjmp");
    compile("exception_runtime.ll -o out.wasm").fails(1, &["exception_runtime.ll:", "+exception-handling"]);
}

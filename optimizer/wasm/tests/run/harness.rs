//! Compiles IR text and runs the result under Node.

use std::io::Write;
use std::process::{Command, Stdio};

use llathe_ir::Serial;
use llathe_wasm::{Error, Options, Output};
use wasmparser::{Parser, Payload};

/// Compiles a module, which must be valid IR. The code generator validates what it writes in a debug build.
pub fn try_compile(ir: &str, options: &Options) -> Result<Vec<u8>, Error> {
    let module: llathe_ir::Module = ir.parse().unwrap_or_else(|error| panic!("{error:?}\n{ir}"));
    llathe_ir::verify::module(&module, &Serial).unwrap_or_else(|error| panic!("{error:?}\n{ir}"));
    llathe_wasm::compile(module, options, &Serial).map(|compiled| compiled.wasm)
}

/// A finished module that exports every external function.
pub fn module(ir: &str) -> Vec<u8> {
    try_compile(ir, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

/// Like [`module`], in the ABI that returns several values.
pub fn multivalue_module(ir: &str) -> Vec<u8> {
    let mut options = Options::default();
    options.multivalue_abi = true;
    try_compile(ir, &options).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

/// A relocatable object.
pub fn object(ir: &str) -> Vec<u8> {
    let mut options = Options::default();
    options.output = Output::Object;
    try_compile(ir, &options).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

/// The message with which a finished module is refused.
pub fn refusal(ir: &str) -> String {
    try_compile(ir, &Options::default()).expect_err("the module should be refused").to_string()
}

/// The contents of a custom section, with their offset in the file.
pub fn custom_section<'a>(wasm: &'a [u8], name: &str) -> Option<(&'a [u8], usize)> {
    Parser::new(0).parse_all(wasm).find_map(|payload| match payload.expect("the module parses") {
        Payload::CustomSection(section) if section.name() == name => Some((section.data(), section.data_offset())),
        _ => None,
    })
}

/// The names of the instructions in all bodies, such as `I32Add`.
pub fn instructions(wasm: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CodeSectionEntry(body) = payload.expect("the module parses") {
            for operator in body.get_operators_reader().expect("the body parses") {
                let text = format!("{:?}", operator.expect("the instruction parses"));
                names.push(text.split(' ').next().unwrap_or_default().to_owned());
            }
        }
    }
    names
}

/// Evaluates JavaScript expressions in turn on one instance, and returns each result as text, or `trap`.
///
/// The exports are in scope by name. Every imported function records its name and arguments in the array `calls`
/// and returns its first argument. An object runs too, unlinked, with the memory, table and stack that it imports.
pub fn run(wasm: &[u8], expressions: &[impl AsRef<str>]) -> Vec<String> {
    let hex: String = wasm.iter().map(|byte| format!("{byte:02x}")).collect();
    let steps: String =
        expressions.iter().map(|expression| format!("show(() => ({}));\n", expression.as_ref())).collect();
    let script = format!("{}\nwith (instantiate('{hex}')) {{\n{steps}}}", include_str!("harness.js"));
    let mut node = Command::new("node")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("Node is installed");
    node.stdin.take().expect("it is piped").write_all(script.as_bytes()).expect("Node reads the script");
    let output = node.wait_with_output().expect("Node ends");
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{}",
        complaint.lines().filter(|line| line.len() < 300).collect::<Vec<_>>().join("\n")
    );
    String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect()
}

/// Asserts that each expression, evaluated as by [`run`], gives the text beside it.
#[track_caller]
pub fn check_wasm(wasm: &[u8], cases: &[(impl AsRef<str>, impl ToString)]) {
    let expressions: Vec<&str> = cases.iter().map(|(expression, _)| expression.as_ref()).collect();
    let results = run(wasm, &expressions);
    assert_eq!(results.len(), cases.len());
    for ((expression, expected), result) in cases.iter().zip(results) {
        assert_eq!(result, expected.to_string(), "{}", expression.as_ref());
    }
}

/// Like [`check_wasm`], on the finished module of `ir`.
#[track_caller]
pub fn check(ir: &str, cases: &[(impl AsRef<str>, impl ToString)]) {
    check_wasm(&module(ir), cases);
}

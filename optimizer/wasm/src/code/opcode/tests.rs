//! Holds the table to `wasmparser` and `wasmprinter`.

use wasm_encoder::{CodeSection, Function, FunctionSection, MemorySection, MemoryType, Module, TypeSection};
use wasmparser::{Parser, ValidPayload, Validator, WasmFeatures};

use super::*;

fn all() -> impl Iterator<Item = Opcode> {
    (0..COUNT as u16).map(Opcode).filter(|opcode| !opcode.info().name.is_empty())
}

/// A module whose function is `unreachable`, which stands for any operands, and then the instruction.
fn module_with(opcode: Opcode, immediate: &[u8]) -> Vec<u8> {
    let result = opcode.result().map(ValType::encoded);
    let (mut types, mut function, mut module) = (TypeSection::new(), Function::new([]), Module::new());
    types.ty().function([], result);
    function.raw([UNREACHABLE.bytes(), opcode.bytes(), immediate, END.bytes()].concat());
    let memory = MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
    module.section(&types).section(FunctionSection::new().function(0)).section(MemorySection::new().memory(memory));
    module.section(CodeSection::new().function(&function));
    module.finish()
}

/// What the instruction pops and pushes, if the module is valid.
fn arity(wasm: &[u8], features: WasmFeatures) -> Option<(u32, u32)> {
    let mut validator = Validator::new_with_features(features);
    Parser::new(0).parse_all(wasm).find_map(|payload| {
        let ValidPayload::Func(function, body) = validator.payload(&payload.ok()?).ok()? else { return None };
        let mut function = function.into_validator(Default::default());
        function.validate(&body).ok()?;
        body.get_operators_reader().ok()?.into_iter().nth(1)?.ok()?.operator_arity(&function)
    })
}

#[test]
fn each_computation_has_its_name_arity_result_and_feature() {
    let is_control = |opcode| [UNREACHABLE, ELSE, END, RETURN, SELECT, THROW_REF, CATCH_ALL].contains(&opcode);
    for opcode in all().filter(|&opcode| !is_control(opcode)) {
        // An atomic access has to state its size as its alignment, so each is tried.
        let immediates: Vec<Vec<u8>> = match opcode.immediate() {
            Immediate::Own => continue,
            Immediate::Zeros(_) => vec![vec![]],
            Immediate::Lane => vec![vec![0]],
            Immediate::Vector => vec![vec![0; 16]],
            Immediate::Memory => (0..4).map(|align| vec![align, 0]).collect(),
            Immediate::MemoryAndLane => vec![vec![0; 3]],
        };
        let mut modules = immediates.iter().map(|immediate| module_with(opcode, immediate));
        let wasm = modules.find(|wasm| arity(wasm, WasmFeatures::all()).is_some());
        let wasm = wasm.unwrap_or_else(|| panic!("{opcode} is not valid"));
        let text = wasmprinter::print_bytes(&wasm).unwrap();
        assert!(text.split_whitespace().any(|word| word == opcode.info().name), "{opcode} is not in {text}");

        let needed = opcode.feature().names().fold(WasmFeatures::MVP, |set, name| set | crate::output::feature(name));
        let base = if opcode.feature() == Features::RELAXED_SIMD { WasmFeatures::SIMD } else { WasmFeatures::MVP };
        assert_eq!(arity(&wasm, base | needed), Some((opcode.pops() as u32, opcode.pushes() as u32)), "{opcode}");
        assert_eq!(arity(&wasm, base).is_some(), opcode.feature().is_empty(), "{opcode}");
    }
}

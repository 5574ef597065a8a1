//! Checks the operands and immediates of one instruction. The table of opcodes does not have their types and ranges.

use wasm_encoder::{CodeSection, FunctionSection, MemorySection, MemoryType, Module, TypeSection};
use wasmparser::{Validator, WasmFeatures};

use crate::ValType;
use crate::code::{self, Op};

/// Whether `op`, which names no symbol, turns these operands into this result. `vector` is its immediate, if it has one.
pub(crate) fn accepts(op: Op, vector: [u8; 16], operands: &[ValType], result: Option<ValType>) -> bool {
    let ops: Vec<Op> = (0..operands.len() as u32).map(Op::Get).chain([op]).collect();
    let (mut types, mut module) = (TypeSection::new(), Module::new());
    types.ty().function(operands.iter().map(|ty| ty.encoded()), result.map(ValType::encoded));
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    module.section(&types).section(FunctionSection::new().function(0)).section(MemorySection::new().memory(memory));
    module.section(CodeSection::new().raw(&code::encode(&[], &ops, &[vector]).bytes));
    Validator::new_with_features(WasmFeatures::default()).validate_all(module.as_slice()).is_ok()
}

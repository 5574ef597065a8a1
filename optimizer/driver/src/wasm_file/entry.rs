//! Adds to a linked module what [`Entry`] adds to IR: one function that starts the program and gives its exit code.

use llathe_ir::FloatKind;
use llathe_libc::{ERRNO_EXPORT, Entry, pointer_size, read_float};
use llathe_wasm::SOURCE_TARGET_SECTION;
use walrus::ir::{MemArg, StoreKind, Value};
use walrus::{
    ConstExpr, DataKind, ElementItems, ElementKind, Export, ExportItem, FunctionBuilder, FunctionId, InstrSeqBuilder,
    MemoryId, Module, RefType, ValType,
};

use crate::Error;
use crate::options::{ProgramOptions, Spelling};

const PAGE: u64 = 1 << 16;
const HEAP_BASE: &str = "__heap_base";

pub(super) fn add(module: &mut Module, options: &ProgramOptions, spell: Spelling) -> Result<(), Error> {
    let export = |name: &str| module.exports.get_func(name).ok();
    let command = export("_start").filter(|_| options.invoke.is_none());
    let callee = match &options.invoke {
        Some(name) => export(name).ok_or(&**name),
        None => command.or_else(|| Entry::MAINS.into_iter().find_map(export)).ok_or("_start` or `main"),
    };
    let callee = callee.map_err(|name| {
        Error::input(format!("the module exports no function `{name}`"))
            .with_help(format!("`{}` runs any function that the module exports", spell("invoke")))
    })?;
    // A command runs its own constructors and destructors.
    let hook = |name: &str| export(name).filter(|&id| command.is_none() && id != callee && is_thunk(module, id));
    let (initialize, finalize) = (hook("_initialize").or_else(|| hook("__wasm_call_ctors")), hook("__wasm_call_dtors"));

    let own_memory = module.memories.iter().next().map(walrus::Memory::id);
    let memory = own_memory.unwrap_or_else(|| module.memories.add_local(false, false, 0, None, None));
    let mut builder = FunctionBuilder::new(&mut module.types, &[], &[ValType::I32]);
    let code = &mut builder.func_body();
    // A start function could not reach memory through an import, as the host has no exports yet.
    module.start.take().into_iter().chain(initialize).for_each(|id| _ = code.call(id));
    let mut start = Start { module, memory, callee, has_grown: false };
    match &options.invoke {
        Some(name) => start.invoke(code, name, &options.args),
        None => start.main(code, &options.args),
    }?;
    finalize.into_iter().for_each(|id| _ = code.call(id));
    let entry = builder.finish(Vec::new(), &mut start.module.funcs);
    start.export(entry);
    Ok(())
}

fn is_thunk(module: &Module, function: FunctionId) -> bool {
    module.types.params_results(module.funcs.get(function).ty()) == (&[][..], &[][..])
}

struct Start<'m> {
    module: &'m mut Module,
    memory: MemoryId,
    callee: FunctionId,
    has_grown: bool,
}

impl Start<'_> {
    fn signature(&self) -> (Vec<ValType>, Vec<ValType>) {
        let (params, results) = self.module.types.params_results(self.module.funcs.get(self.callee).ty());
        (params.to_vec(), results.to_vec())
    }

    fn main(&mut self, code: &mut InstrSeqBuilder<'_>, words: &[String]) -> Result<(), Error> {
        let (params, results) = self.signature();
        match params[..] {
            [] => {}
            [ValType::I32, ValType::I32] => _ = code.i32_const(words.len() as i32 + 1).i32_const(self.argv(words)?),
            _ => return Err(Error::input("`main` has other parameters than `argc` and `argv`")),
        }
        match results[..] {
            [] => code.call(self.callee).i32_const(0),
            [ValType::I32] => code.call(self.callee),
            _ => return Err(Error::input("`main` has another result than an exit code")),
        };
        Ok(())
    }

    /// The address of the list of arguments, which is followed by their texts.
    fn argv(&mut self, words: &[String]) -> Result<i32, Error> {
        let section = self.module.customs.iter().find(|(_, section)| section.name() == SOURCE_TARGET_SECTION);
        let triple = section.map(|(_, section)| section.data(&Default::default())).unwrap_or_default();
        let word = pointer_size(&String::from_utf8_lossy(&triple)) as usize;
        let words: Vec<&str> = [Entry::PROGRAM].into_iter().chain(words.iter().map(String::as_str)).collect();
        let mut bytes = vec![0; word * (words.len() + 1)];
        let address = self.reserve(bytes.len() + words.iter().map(|text| text.len() + 1).sum::<usize>())?;
        for (index, text) in words.into_iter().enumerate() {
            let pointer = address as u32 + bytes.len() as u32;
            bytes[word * index..][..4].copy_from_slice(&pointer.to_le_bytes());
            bytes.extend(text.bytes().chain([0]));
        }
        let offset = ConstExpr::Value(Value::I32(address));
        self.module.data.add(DataKind::Active { memory: self.memory, offset }, bytes);
        Ok(address)
    }

    fn invoke(&mut self, code: &mut InstrSeqBuilder<'_>, name: &str, words: &[String]) -> Result<(), Error> {
        let (params, results) = self.signature();
        if params.len() != words.len() {
            let (types, count) = (params.iter().map(ValType::to_string).collect::<Vec<_>>().join(", "), words.len());
            return Err(Error::usage(format!("`{name}` takes ({types}), but the number of arguments is {count}")));
        }
        for (ty, word) in params.into_iter().zip(words) {
            let unfit = || Error::usage(format!("`{word}` is not a value of the type `{ty}`"));
            code.const_(number(ty, word).ok_or_else(unfit)?);
        }
        code.call(self.callee);
        let locals: Vec<_> = results.iter().map(|&ty| self.module.locals.add(ty)).collect();
        locals.iter().rev().for_each(|&local| _ = code.local_set(local));
        let ty = self.module.types.add(&[ValType::I32; 3], &[]);
        let (printer, slot) = (self.module.add_import_func("env", Entry::PRINT, ty).0, self.reserve(16)?);
        for (index, (&ty, local)) in results.iter().zip(locals).enumerate() {
            let (kind, width) = match ty {
                ValType::I32 => (StoreKind::I32 { atomic: false }, 32),
                ValType::I64 => (StoreKind::I64 { atomic: false }, 64),
                ValType::F32 => (StoreKind::F32, -32),
                ValType::F64 => (StoreKind::F64, -64),
                ValType::V128 => (StoreKind::V128, 128),
                ValType::Ref(_) => return Err(Error::usage(format!("`{name}` gives a reference, which has no text"))),
            };
            let after = if index + 1 == results.len() { b'\n' } else { b' ' };
            code.i32_const(slot).local_get(local).store(self.memory, kind, MemArg { align: 1, offset: 0 });
            code.i32_const(slot).i32_const(width).i32_const(after.into()).call(printer);
        }
        code.i32_const(0);
        Ok(())
    }

    /// The address of new bytes at the end of memory, past which the C library's heap then starts.
    fn reserve(&mut self, size: usize) -> Result<i32, Error> {
        let (memory, pages) = (self.module.memories.get_mut(self.memory), (size as u64).div_ceil(PAGE));
        let address = memory.initial * PAGE;
        if memory.initial + pages >= PAGE {
            return Err(Error::input("the module's memory has no room for the arguments"));
        }
        memory.initial += pages;
        memory.maximum = memory.maximum.map(|most| PAGE.min(most + pages));
        self.has_grown = true;
        Ok(address as i32)
    }

    /// Leaves the module with just the exports that a host looks for.
    fn export(self, entry: FunctionId) {
        let Self { module, memory, has_grown, .. } = self;
        let is_kept = |export: &Export| match export.item {
            ExportItem::Global(_) => export.name == HEAP_BASE && !has_grown,
            _ => export.name == ERRNO_EXPORT,
        };
        let dropped: Vec<_> = module.exports.iter().filter(|it| !is_kept(it)).map(|it| (it.id(), it.item)).collect();
        for (id, item) in dropped {
            module.exports.delete(id);
            // Being exported may be all that lets `ref.func` name a function.
            if let ExportItem::Function(function) = item {
                module.elements.add(ElementKind::Declared, ElementItems::Functions(vec![function]));
            }
        }
        if !module.exports.iter().any(|it| it.name == HEAP_BASE) {
            let end = (module.memories.get(memory).initial * PAGE).min(u32::MAX.into());
            let base = module.globals.add_local(ValType::I32, false, false, ConstExpr::Value(Value::I32(end as i32)));
            module.exports.add(HEAP_BASE, base);
        }
        if let Some(table) = module.tables.iter().find(|table| table.element_ty == RefType::FUNCREF) {
            module.exports.add("__indirect_function_table", table.id());
        }
        module.exports.add("memory", memory);
        module.exports.add(Entry::NAME, entry);
    }
}

fn number(ty: ValType, word: &str) -> Option<Value> {
    let float = |kind| Some(read_float(&llathe_ir::Module::default().cx, kind, word)?.bits);
    Some(match ty {
        ValType::I32 => Value::I32(Entry::integer(32, word)?.to_u64()? as i32),
        ValType::I64 => Value::I64(Entry::integer(64, word)?.to_u64()? as i64),
        ValType::F32 => Value::F32(f32::from_bits(float(FloatKind::Float)? as u32)),
        ValType::F64 => Value::F64(f64::from_bits(float(FloatKind::Double)? as u64)),
        ValType::V128 | ValType::Ref(_) => return None,
    })
}

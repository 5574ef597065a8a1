//! Has walrus write a finished or side module, and adds the debug information for where the code has then gone.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use walrus::{CodeTransform, FunctionId, IdsToIndices};
use wasm_encoder::Section;
use wasmparser::BinaryReader;

use super::dwarf::{self, Target};
use super::sections::{Marks, Numbering, custom_section};
use super::variables::{Entry, Variables};
use super::{Lowered, source_map};
use crate::code::{LinkerGlobal, SymbolId, opcode};
use crate::{Error, Options};

/// The name of a last section without contents, which is cut off again. Only a section is told where the code went.
const OBSERVER: &str = "moves";

#[derive(Debug)]
struct Observer(Arc<OnceLock<Moves>>);

#[derive(Debug)]
struct Moves {
    /// The old and the new offset of each instruction that is left, in order.
    instructions: Vec<(u32, u32)>,
    bodies: FxHashMap<FunctionId, std::ops::Range<usize>>,
    code_start: u32,
}

impl walrus::CustomSection for Observer {
    fn name(&self) -> &str {
        OBSERVER
    }

    fn data(&self, _: &IdsToIndices) -> Cow<'_, [u8]> {
        Cow::Borrowed(&[])
    }

    fn apply_code_transform(&mut self, transform: &CodeTransform) {
        self.0.get_or_init(|| Moves {
            instructions: transform.instruction_map.iter().map(|(from, to)| (from.data(), *to as u32)).collect(),
            bodies: transform.function_ranges.iter().cloned().collect(),
            code_start: transform.code_section_start as u32,
        });
    }
}

/// What a module was made from.
pub(super) struct Bare<'a> {
    pub lowered: &'a Lowered,
    pub numbering: &'a Numbering<'a>,
    pub variables: &'a Variables<'a>,
    /// The bytes that walrus read, and the id that it gave each function in them.
    pub bytes: &'a [u8],
    pub functions: &'a [FunctionId],
    pub marks: Vec<Marks>,
    /// The symbols that are kept, in order, and the address of one in memory.
    pub symbols: &'a [SymbolId],
    pub address: &'a dyn Fn(SymbolId) -> u32,
}

/// The bytes of `module`, with `first` as its first section.
pub(super) fn emit(
    mut module: walrus::Module,
    first: &[u8],
    mut bare: Bare,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    const HEADER: usize = 8;
    let moves = Arc::new(OnceLock::new());
    if bare.lowered.source.is_some() {
        module.customs.add(Observer(moves.clone()));
    }
    let mut bytes = module.emit_wasm();
    let mut tail = Vec::new();
    if let (Some(moves), Some(source)) = (moves.get(), &bare.lowered.source) {
        custom_section(OBSERVER, &[]).append_to(&mut tail);
        assert!(bytes.ends_with(&tail), "walrus writes custom sections last, in their order");
        bytes.truncate(bytes.len() - std::mem::take(&mut tail).len());

        let mut globals = FxHashMap::default();
        let old_marks = std::mem::take(&mut bare.marks).into_iter();
        let marks: Vec<Marks> =
            old_marks.filter_map(|marks| moves.follow(marks, &bare, &bytes, &mut globals)).collect();
        if options.debug_info {
            let starts: FxHashMap<SymbolId, u32> =
                marks.iter().map(|it| (it.id, it.start - moves.code_start)).collect();
            let value = |target| match target {
                Target::Code(id) => starts[&id],
                Target::Data(id) => (bare.address)(id),
                Target::Global(global) => bare.global_index(global, &globals),
                Target::Section(_) => 0,
            };
            let is_relative = options.output == crate::Output::SideModule;
            for mut section in dwarf::write(source, bare.lowered, bare.symbols, &marks, is_relative)? {
                section.apply(value);
                custom_section(section.id.name(), &section.bytes).append_to(&mut tail);
            }
        }
        if let Some(url) = &options.source_map {
            let starts = moves.bodies.values().map(|body| body.start);
            source_map::append(&source.cx, bare.lowered, url, starts, &marks, first.len(), &mut tail);
        }
    }
    if !first.is_empty() {
        bytes.splice(HEADER..HEADER, first.iter().copied());
    }
    bytes.extend(tail);
    Ok(bytes)
}

impl Bare<'_> {
    /// A global that no code names has only stayed in a side module, where it has its old index.
    fn global_index(&self, global: LinkerGlobal, moved: &FxHashMap<u32, u32>) -> u32 {
        let old = self.variables.index(Entry::Linker(global));
        moved.get(&old).copied().unwrap_or(old)
    }
}

impl Moves {
    /// The marks of a function in the new `bytes`, if it is left. Adds to the new index of each global that it reads.
    fn follow(&self, old: Marks, bare: &Bare, bytes: &[u8], globals: &mut FxHashMap<u32, u32>) -> Option<Marks> {
        let body = self.bodies.get(&bare.functions[bare.numbering.function(old.id) as usize])?;
        let position = |offset: u32| self.instructions.partition_point(|&(from, _)| from < old.start + offset);
        let own = position(0)..position(*old.runs.last()?);
        let mut locals = FxHashMap::default();
        for &(from, to) in &self.instructions[own.clone()] {
            let (old, new) = (&bare.bytes[from as usize..], &bytes[to as usize..]);
            let indices = match &old[..1] {
                code if code == opcode::LOCAL_GET.bytes() || code == opcode::LOCAL_TEE.bytes() => &mut locals,
                code if code == opcode::GLOBAL_GET.bytes() => &mut *globals,
                _ => continue,
            };
            let [old, new] = [old, new].map(|code| BinaryReader::new(&code[1..], 0).read_var_u32().ok());
            indices.extend(old.zip(new));
        }
        let parameters = bare.lowered.symbol(old.id).function()?.signature.params.len() as u32;
        locals.extend((0..parameters).map(|index| (index, index)));
        // Code that cannot be reached is gone, so a run there is empty.
        let moved = |&offset: &u32| match position(offset) {
            index if index < own.end => self.instructions[index].1 - body.start as u32,
            _ => body.len() as u32,
        };
        Some(Marks {
            id: old.id,
            start: body.start as u32,
            runs: old.runs.iter().map(moved).collect(),
            locals: Some(locals),
        })
    }
}

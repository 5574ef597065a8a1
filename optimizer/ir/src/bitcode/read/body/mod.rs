//! Function bodies: the frame around each instruction, and the blocks inside a function's block.
//!
//! Blocks and instructions get their ids in the order in which the text reader gives them, so passes see the same body.

mod calls;
mod debug;
mod instructions;
mod memory;
mod operands;
mod terminators;

use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::blocks::{BlockReader, Entry, Span};
use super::constants::ConstantReader;
use super::error::{at, entry, fail, missing, unknown};
use super::fields::Fields;
use super::metadata::{Loader, MetadataBlock};
use super::tables::Tables;
use super::types::wrong_type;
use super::values::{BlockReference, Typed, ValueTable};
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::inst::{BLOCK_ADDRESS_USERS, BUNDLE, DECLARE_BLOCKS};
use crate::bitcode::format::codes::names::{BLOCK_NAME, VALUE_NAME};
use crate::read::Parsed;
use crate::read::bodies::{Operands, Upgrades};
use crate::read::expressions::{RETIRED, expand_retired};
use crate::verify::Typing;
use crate::{
    Attachments, Block, Body, CallInfoId, Context, DebugRecord, Editor, Flags, Global, Inst, Md, Op, SourcePos, Symbol,
    Type, Value,
};

/// A little less than clang and rustc write for one instruction, and for one operand.
const BITS_PER_INST: usize = 48;
const BITS_PER_OPERAND: usize = 28;
/// No record of LLVM's is shorter, which limits how many values and blocks a body can have.
const LEAST_RECORD_BITS: usize = 4;

/// What one thread keeps from body to body.
#[derive(Default)]
pub(super) struct Scratch {
    fields: Vec<u64>,
    /// The parameters, constants and results. A result that has only been used so far is an unplaced instruction.
    locals: ValueTable,
    /// The blocks that have been mentioned, by their numbers.
    blocks: Vec<PackedOption<Block>>,
    /// Each instruction of the file; none for a call that has become a debug record.
    insts: Vec<PackedOption<Inst>>,
    metadata: Loader,
    /// The details of calls without bundles, by their attributes, convention, type and number of arguments.
    calls: FxHashMap<(u64, u64, Type, usize), CallInfoId>,
    /// Lists of one attachment that is the module's, by its kind and node.
    attachments: FxHashMap<[u64; 2], Attachments>,
}

pub(super) struct ReadBody {
    pub body: Box<Body>,
    /// Those of the function itself.
    pub attachments: Attachments,
    pub block_references: Vec<BlockReference>,
}

struct BodyReader<'r, 'm> {
    cx: &'m Context,
    tables: &'r Tables<'r>,
    typing: &'r mut Typing<'m>,
    scratch: &'r mut Scratch,
    editor: Editor<'r>,
    result: Type,
    /// The number of the next result, and one that no value of this body can reach.
    next_value: u32,
    value_bound: u64,
    /// The block that is being filled, and how many have been started.
    block: Option<Block>,
    started_blocks: usize,
    /// The function's metadata, and where that is until something needs it.
    metadata: MetadataBlock<'r>,
    unread_metadata: Option<Span>,
    attachments: Attachments,
    upgrades: Upgrades,
    /// The bundles of the next call, and their operands.
    bundles: Vec<(Symbol, u32)>,
    bundle_operands: Vec<Value>,
    /// The call of a debug intrinsic that waits for its location.
    debug_call: Option<DebugRecord>,
    last_location: Option<Md>,
    /// The operands and flags of the instruction that is being read.
    operands: Operands,
    flags: Flags,
}

impl Tables<'_> {
    pub fn read_body<'m>(
        &self,
        cx: &'m Context,
        id: Global,
        span: Span,
        scratch: &mut Scratch,
        typing: &mut Typing<'m>,
    ) -> Parsed<ReadBody> {
        let signature = cx.signature(cx.global(id).value_type);
        let mut body = Box::new(Body::new(&signature.params));
        let mut entries = std::mem::take(&mut scratch.locals.entries);
        entries.clear();
        entries.extend(signature.params.iter().zip(0..).map(|(&ty, index)| Typed { value: Value::param(index), ty }));
        let first_value = self.values.entries.len() + entries.len();
        scratch.locals = ValueTable { entries, ..ValueTable::default() };
        scratch.blocks.clear();
        scratch.insts.clear();
        scratch.metadata.reset();
        let mut fields = std::mem::take(&mut scratch.fields);
        let mut reader = BodyReader {
            cx,
            tables: self,
            typing,
            scratch,
            editor: Editor::new(cx, id, &mut body),
            result: signature.result,
            next_value: first_value as u32,
            value_bound: (first_value + span.len() / LEAST_RECORD_BITS) as u64,
            block: None,
            started_blocks: 0,
            metadata: MetadataBlock::empty(self.metadata.end()),
            unread_metadata: None,
            attachments: Attachments::NONE,
            upgrades: Upgrades::default(),
            bundles: Vec::new(),
            bundle_operands: Vec::new(),
            debug_call: None,
            last_location: None,
            operands: Operands::new(),
            flags: Flags::empty(),
        };
        reader.editor.reserve(span.len() / BITS_PER_INST, span.len() / BITS_PER_OPERAND);
        let mut block = self.enter(span);
        reader.read(&mut block, &mut fields).map_err(at(block.offset()))?;
        let attachments = reader.attachments;
        scratch.fields = fields;
        Ok(ReadBody { body, attachments, block_references: std::mem::take(&mut scratch.locals.block_references) })
    }
}

impl BodyReader<'_, '_> {
    fn read(&mut self, block: &mut BlockReader, fields: &mut Vec<u64>) -> Parsed<()> {
        loop {
            match block.next(fields)? {
                Entry::Record(code) => self.record(code, Fields(fields), block)?,
                Entry::Block(span) => self.inner_block(span, fields)?,
                Entry::End => return self.finish(),
            }
        }
    }

    #[inline(always)]
    fn record(&mut self, code: u64, mut fields: Fields, reader: &BlockReader) -> Parsed<()> {
        self.operands.clear();
        self.flags = Flags::empty();
        if let Some((op, ty)) = self.instruction(code, &mut fields, reader)? {
            self.append(op, ty, reader.offset())?;
        }
        fields.finish()
    }

    /// A record that is no instruction.
    fn other_record(&mut self, code: u64, fields: &mut Fields, reader: &BlockReader) -> Parsed<()> {
        match code {
            DECLARE_BLOCKS => {
                let count = fields.next()?;
                if !self.scratch.blocks.is_empty() || count > (reader.remaining() / LEAST_RECORD_BITS) as u64 {
                    return fail("the number of blocks is wrong");
                }
                self.scratch.blocks.resize(count as usize, None.into());
            }
            BLOCK_ADDRESS_USERS => _ = fields.rest(),
            BUNDLE => self.bundle(fields)?,
            _ => self.debug_information(code, fields)?,
        }
        Ok(())
    }

    /// The block that the next instruction goes into.
    #[inline(always)]
    fn current_block(&mut self) -> Parsed<Block> {
        self.block.map_or_else(|| self.start_block(), Ok)
    }

    #[inline(never)]
    fn start_block(&mut self) -> Parsed<Block> {
        let block = self.numbered_block(self.started_blocks as u64)?;
        self.editor.append_block(block);
        self.started_blocks += 1;
        Ok(*self.block.insert(block))
    }

    #[inline(always)]
    fn append(&mut self, op: Op, ty: Type, offset: usize) -> Parsed<()> {
        let block = self.current_block()?;
        let inst = self.editor.push(block, op, ty, self.flags, SourcePos::at(offset), &self.operands);
        self.scratch.insts.push(inst.into());
        if op.is_terminator() {
            self.block = None;
        }
        if ty == Type::VOID { Ok(()) } else { self.define(Typed { value: inst.into(), ty }) }
    }

    #[inline(always)]
    fn define(&mut self, result: Typed) -> Parsed<()> {
        let index = self.next_value as usize - self.tables.values.entries.len();
        self.next_value += 1;
        let entries = &mut self.scratch.locals.entries;
        let Some(entry) = entries.get_mut(index) else {
            entries.push(result);
            return Ok(());
        };
        let earlier = std::mem::replace(entry, result);
        if earlier.ty == result.ty {
            self.editor.replace_all_uses(earlier.value, result.value);
        } else if !earlier.is_none() {
            return wrong_type(self.cx, result.ty, earlier.ty);
        }
        Ok(())
    }

    fn inner_block(&mut self, span: Span, fields: &mut Vec<u64>) -> Parsed<()> {
        let tables = self.tables;
        let is_early = self.started_blocks == 0 && self.editor.inst_id_bound() == 0;
        match span.id {
            id::CONSTANTS if is_early => {
                let locals = &mut self.scratch.locals;
                ConstantReader::new(self.cx, &tables.types, &tables.values, locals).read(tables.enter(span), fields)?;
                self.next_value = (tables.values.entries.len() + locals.entries.len()) as u32;
            }
            id::METADATA if is_early && self.unread_metadata.is_none() => self.unread_metadata = Some(span),
            id::CONSTANTS | id::METADATA => return fail("constants or metadata stand among the instructions"),
            id::ATTACHMENTS => self.read_attachments(tables.enter(span), fields)?,
            id::VALUE_NAMES if !tables.options.discard_names => self.read_names(tables.enter(span), fields)?,
            id::VALUE_NAMES | id::USE_LISTS => {}
            id => return unknown("block", id),
        }
        Ok(())
    }

    fn read_names(&mut self, mut block: BlockReader, fields: &mut Vec<u64>) -> Parsed<()> {
        let mut name = Vec::new();
        while let Some(code) = block.record(fields)? {
            let value = match (code, fields.first()) {
                (VALUE_NAME, Some(&number)) => Ok(self.values().get(number).value),
                (BLOCK_NAME, Some(&number)) => self.numbered_block(number).map(Value::from),
                _ => unknown("record of a name:", code),
            };
            let value = value.map_err(at(block.offset()))?;
            name.clear();
            name.extend(fields[1..].iter().map(|&byte| byte as u8));
            if value.is_const() || name.contains(&0) {
                return fail("a name is malformed, or belongs to no value").map_err(at(block.offset()));
            }
            self.editor.set_name(value, &name);
        }
        Ok(())
    }

    /// Instruction `number` of the file, unless it has become a debug record.
    fn numbered_inst(&self, number: u64) -> Parsed<Option<Inst>> {
        entry(&self.scratch.insts, "instruction", number).map(|inst| inst.expand())
    }

    fn finish(&mut self) -> Parsed<()> {
        let used = (self.tables.values.entries.len() + self.scratch.locals.entries.len()) as u64;
        if self.block.is_some() || self.started_blocks != self.scratch.blocks.len().max(1) || !self.bundles.is_empty() {
            return fail("the body ends before its last block does");
        } else if used > self.next_value.into() {
            return missing("value", used - 1);
        }
        self.upgrades.finish(&mut self.editor);
        let has_retired = self.tables.values.has_retired || self.scratch.locals.has_retired;
        if has_retired && !expand_retired(&mut self.editor) { fail(RETIRED) } else { Ok(()) }
    }
}

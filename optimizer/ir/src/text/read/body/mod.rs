//! Function bodies: blocks, local names and the frame around each instruction.
//!
//! A value that is used before its definition is an unplaced instruction until then.

mod calls;
mod debug_records;
mod instructions;
mod labels;
mod memory;
mod terminators;

use std::ops::{Deref, DerefMut};

pub(super) use calls::{CallKey, UndeclaredCall};
use labels::BlockNames;

use super::globals::Parameter;
use super::metadata::AttachmentList;
use super::names::{Counter, Name, NameTable};
use super::parser::Parser;
use super::typing::{OperandReader, Operands};
use super::{Parsed, error_at};
use crate::read::bodies::Upgrades;
use crate::read::expressions::expand_retired;
use crate::text::type_to_string;
use crate::{Block, Body, Editor, Flags, FunctionType, Global, Inst, Op, SourcePos, Symbol, Type, Value};

/// A little less than the text that clang and rustc write for one instruction, and for one operand.
const BYTES_PER_INST: usize = 48;
const BYTES_PER_OPERAND: usize = 28;

#[derive(Clone, Copy)]
struct Local {
    value: Value,
    ty: Type,
    is_defined: bool,
}

/// Buffers that one thread keeps from body to body.
#[derive(Default)]
pub(super) struct BodyScratch<'a> {
    locals: NameTable<'a, Local>,
    /// Where each name that was used before its definition first stood.
    forward_uses: Vec<usize>,
    call: CallKey,
}

pub(super) struct ReadBody {
    pub body: Box<Body>,
    pub blocks: BlockNames,
    pub undeclared_calls: Vec<UndeclaredCall>,
}

struct BodyParser<'p, 'a, 'm> {
    parser: &'p mut Parser<'a, 'm>,
    editor: Editor<'p>,
    scratch: &'p mut BodyScratch<'a>,
    signature: &'p FunctionType,
    counter: Counter,
    /// How many names are used but not defined yet.
    undefined: usize,
    blocks: BlockNames,
    undeclared_calls: Vec<UndeclaredCall>,
    upgrades: Upgrades,
    /// The operands and flags of the instruction that is being read.
    operands: Operands,
    flags: Flags,
}

impl<'a, 'm> Deref for BodyParser<'_, 'a, 'm> {
    type Target = Parser<'a, 'm>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.parser
    }
}

impl DerefMut for BodyParser<'_, '_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.parser
    }
}

impl<'a, 'm> OperandReader<'a, 'm> for BodyParser<'_, 'a, 'm> {
    const REPEATS_TYPE: bool = false;

    #[inline]
    fn value(&mut self, ty: Type) -> Parsed<Value> {
        if self.peek() != b'%' {
            return self.constant(ty);
        }
        if let Some((number, len)) = self.peek_short_number()
            && let Some(local) = self.scratch.locals.get_dense(number)
            && local.ty == ty
        {
            self.advance(len);
            return Ok(local.value);
        }
        self.local(ty)
    }

    #[inline(always)]
    fn operands(&mut self) -> &mut Operands {
        &mut self.operands
    }
}

impl<'a> Parser<'a, '_> {
    /// `{ … }`, in an item of `len` bytes.
    pub(super) fn body(
        &mut self,
        id: Global,
        signature: &FunctionType,
        params: Vec<Parameter<'a>>,
        len: usize,
        scratch: &mut BodyScratch<'a>,
    ) -> Parsed<ReadBody> {
        let mut body = Box::new(Body::new(&signature.params));
        scratch.locals.reset(len / 4);
        scratch.forward_uses.clear();
        let mut reader = BodyParser {
            editor: Editor::new(self.cx, id, &mut body),
            parser: self,
            scratch,
            signature,
            counter: Counter::default(),
            undefined: 0,
            blocks: BlockNames::default(),
            undeclared_calls: Vec::new(),
            upgrades: Upgrades::default(),
            operands: Operands::new(),
            flags: Flags::empty(),
        };
        reader.editor.reserve(len / BYTES_PER_INST, len / BYTES_PER_OPERAND);
        for ((param, &ty), index) in params.into_iter().zip(&signature.params).zip(0..) {
            reader.define(param.name, param.at, Value::param(index), ty)?;
        }
        reader.read_blocks()?;
        reader.check_forward_uses()?;
        reader.upgrades.finish(&mut reader.editor);
        if reader.retired_expression.is_some() && expand_retired(&mut reader.editor) {
            reader.retired_expression = None;
        }
        reader.refuse_retired_expression()?;
        let BodyParser { blocks, undeclared_calls, .. } = reader;
        Ok(ReadBody { body, blocks, undeclared_calls })
    }
}

impl<'a> BodyParser<'_, 'a, '_> {
    fn read_blocks(&mut self) -> Parsed<()> {
        self.expect(b'{')?;
        loop {
            let block = self.block_start()?;
            while !self.statement(block)? {}
            while self.eat_word("uselistorder") {
                self.typed_value()?;
                self.expect(b',')?;
                self.expect(b'{')?;
                self.list(b'}', |parser| parser.number::<u32>())?;
            }
            if self.eat(b'}') {
                return Ok(());
            }
        }
    }

    /// Reads a debug record or an instruction, and tells whether that ends the block.
    #[inline(always)]
    fn statement(&mut self, block: Block) -> Parsed<bool> {
        let at = self.pos;
        let name = match self.peek() {
            b'%' => Some(self.result_name()?),
            b'#' => return self.debug_record(block).map(|()| false),
            _ => None,
        };
        self.operands.clear();
        self.flags = Flags::empty();
        let Some((op, ty)) = self.instruction(block)? else { return Ok(false) };
        let inst = self.editor.push(block, op, ty, self.flags, SourcePos::at(at), &self.operands);
        if self.peek() == b',' {
            self.attach_metadata(inst)?;
        }
        if ty != Type::VOID {
            self.define(name, at, inst.into(), ty)?;
        } else if name.is_some() {
            return error_at(at, "this instruction has no result to name");
        }
        Ok(op.is_terminator())
    }

    /// `%name =`
    #[inline(always)]
    fn result_name(&mut self) -> Parsed<Name<'a>> {
        if let Some((number, len)) = self.peek_short_number()
            && self.rest()[len..].starts_with(b" = ")
        {
            self.advance(len + 3);
            return Ok(Name::Number(number));
        }
        let name = self.name()?;
        self.expect(b'=')?;
        Ok(name)
    }

    #[inline(never)]
    fn attach_metadata(&mut self, inst: Inst) -> Parsed<()> {
        if let Some(attachments) = self.lone_type_tag()? {
            self.editor.set_attachments(inst, attachments);
            return Ok(());
        }
        let mut list = AttachmentList::new();
        while self.eat(b',') {
            match self.attachment()? {
                Some((Symbol::DBG, loc)) => self.editor.set_loc(inst, Some(loc)),
                Some((kind, node)) => match list.iter_mut().find(|entry| entry.0 == kind) {
                    Some(entry) => entry.1 = node,
                    None => list.push((kind, node)),
                },
                None => {}
            }
        }
        if !list.is_empty() {
            let attachments = self.intern_attachments(&list);
            self.editor.set_attachments(inst, attachments);
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, stated: Option<Name<'a>>, at: usize, value: Value, ty: Type) -> Parsed<()> {
        let name = self.counter.assign(stated, at)?;
        self.keep_name(value, &name);
        match self.scratch.locals.insert(&name, Local { value, ty, is_defined: true }) {
            None => Ok(()),
            Some(earlier) => self.replace_forward_use(at, &name, earlier, value, ty),
        }
    }

    #[inline(never)]
    fn replace_forward_use(&mut self, at: usize, name: &Name, earlier: Local, value: Value, ty: Type) -> Parsed<()> {
        if ty == Type::LABEL {
            return error_at(at, format!("`%{name}` is already a label"));
        }
        self.settle_forward_use(at, name, earlier, ty)?;
        self.editor.replace_all_uses(earlier.value, value);
        Ok(())
    }

    #[inline(always)]
    fn keep_name(&mut self, value: Value, name: &Name) {
        if let Name::Text(text) = name
            && !self.scope.options.discard_names
        {
            self.editor.set_name(value, text);
        }
    }

    /// Checks the definition of a name that has come before.
    fn settle_forward_use(&mut self, at: usize, name: &Name, earlier: Local, ty: Type) -> Parsed<()> {
        if earlier.is_defined {
            return error_at(at, format!("`%{name}` is defined twice"));
        } else if earlier.ty != ty {
            return self.conflicting_types(at, name, ty, earlier.ty);
        }
        self.undefined -= 1;
        Ok(())
    }

    #[inline(never)]
    fn local(&mut self, ty: Type) -> Parsed<Value> {
        let at = self.pos;
        let name = self.name()?;
        match self.scratch.locals.get(&name) {
            Some(local) if local.ty == ty => Ok(local.value),
            Some(local) => self.conflicting_types(at, &name, local.ty, ty),
            None => Ok(self.forward_use(at, name, ty)),
        }
    }

    fn forward_use(&mut self, at: usize, name: Name<'a>, ty: Type) -> Value {
        let value = match ty {
            Type::LABEL => self.editor.create_block().into(),
            _ => self.editor.create(Op::Freeze, ty, &[]).into(),
        };
        self.scratch.locals.insert(&name, Local { value, ty, is_defined: false });
        self.scratch.forward_uses.push(at);
        self.undefined += 1;
        value
    }

    #[cold]
    fn conflicting_types<T>(&self, at: usize, name: &Name, actual: Type, used: Type) -> Parsed<T> {
        let [actual, used] = [actual, used].map(|ty| type_to_string(self.cx, ty));
        error_at(at, format!("`%{name}` has the type `{actual}`, but is used as `{used}`"))
    }

    fn check_forward_uses(&self) -> Parsed<()> {
        for &at in self.scratch.forward_uses.iter().take_while(|_| self.undefined > 0) {
            let name = super::cursor::Cursor { source: self.source, pos: at }.name()?;
            if self.scratch.locals.get(&name).is_some_and(|local| !local.is_defined) {
                return error_at(at, format!("`%{name}` is not defined in this function"));
            }
        }
        Ok(())
    }
}

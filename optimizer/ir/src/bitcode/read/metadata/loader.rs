//! Reads a node and all that it reaches, in an order that lets nodes be interned by content.
//!
//! A distinct node gets its id when it is met, and its content after the walk that met it. So the walk only goes through
//! other nodes, and of a cycle of those one gets its id beforehand.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::words::Words;
use super::{Item, MetadataBlock, code};
use crate::bitcode::read::error::{at, fail};
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::tables::Tables;
use crate::bitcode::read::values::{ValueTable, Values};
use crate::read::Parsed;
use crate::{Context, Md, MdOperand};

/// What the numbers in one block mean.
#[derive(Clone, Copy)]
pub(in crate::bitcode::read) struct Scope<'r> {
    pub cx: &'r Context,
    pub tables: &'r Tables<'r>,
    pub block: &'r MetadataBlock<'r>,
    /// The values of the function, if the block is a function's.
    pub locals: &'r ValueTable,
}

/// A node whose record has been read, and that waits for its operands.
#[derive(Clone)]
struct Open {
    number: u64,
    code: u64,
    /// Where its fields are in [`Loader::arena`].
    fields: Range<usize>,
    offset: usize,
}

#[derive(Clone, Copy)]
enum State {
    /// The walk is inside it.
    Open,
    /// It has its id; `None` is discarded debug information.
    Known(Option<MdOperand>),
}

enum Step {
    Visit(u64),
    Finish(Open),
}

/// The entries of one block that have been asked for.
#[derive(Default)]
pub(in crate::bitcode::read) struct Loader {
    states: FxHashMap<u64, State>,
    /// What the module's loader, which takes a lock, has answered.
    outer: FxHashMap<u64, Option<MdOperand>>,
    steps: Vec<Step>,
    /// The distinct nodes that wait for their content.
    distinct: Vec<Open>,
    record: Vec<u64>,
    arena: Vec<u64>,
    words: Words,
}

impl Loader {
    /// Forgets its block, to serve that of another function.
    pub fn reset(&mut self) {
        if !self.states.is_empty() {
            self.states = FxHashMap::default();
        }
    }

    /// The entry of a number; `None` if it is discarded debug information.
    #[inline]
    pub fn operand(&mut self, scope: Scope, number: u64) -> Parsed<Option<MdOperand>> {
        if number < scope.block.first {
            return self.outer_operand(scope, number);
        } else if let Some(&State::Known(operand)) = self.states.get(&number) {
            return Ok(operand);
        }
        self.load(scope, number)
    }

    /// The node of a number; `None` if it is discarded debug information.
    #[inline]
    pub fn node(&mut self, scope: Scope, number: u64) -> Parsed<Option<Md>> {
        self.operand(scope, number)?.map(as_node).transpose()
    }

    /// If the entry of a number is a value or a list of values, gives its code and fills in `fields`. Only a function
    /// can tell what such an entry means.
    pub fn local_record(&self, scope: Scope, number: u64, fields: &mut Vec<u64>) -> Parsed<Option<u64>> {
        if number < scope.block.first {
            return Ok(None);
        }
        Ok(match scope.block.item(number, fields)? {
            Item::Record(code @ (code::VALUE | code::ARG_LIST), _) => Some(code),
            _ => None,
        })
    }

    fn outer_operand(&mut self, scope: Scope, number: u64) -> Parsed<Option<MdOperand>> {
        if let Some(&operand) = self.outer.get(&number) {
            return Ok(operand);
        }
        let outer = Scope { block: &scope.tables.metadata, locals: &ValueTable::default(), ..scope };
        let operand = scope.tables.nodes.lock().expect("no job panics").operand(outer, number)?;
        self.outer.insert(number, operand);
        Ok(operand)
    }

    #[inline(never)]
    fn load(&mut self, scope: Scope, root: u64) -> Parsed<Option<MdOperand>> {
        // After an error all is forgotten, so that whoever else reaches the fault finds it too.
        self.walk(scope, root).inspect_err(|_| *self = Self::default())?;
        self.arena.clear();
        self.operand(scope, root)
    }

    fn walk(&mut self, scope: Scope, root: u64) -> Parsed<()> {
        self.visit(scope, root)?;
        while let Some(step) = self.steps.pop().or_else(|| self.distinct.pop().map(Step::Finish)) {
            match step {
                Step::Visit(number) if self.states.contains_key(&number) => {}
                Step::Visit(number) => self.visit(scope, number)?,
                Step::Finish(open) => self.finish(scope, &open).map_err(at(open.offset))?,
            }
        }
        Ok(())
    }

    fn visit(&mut self, scope: Scope, number: u64) -> Parsed<()> {
        let cx = scope.cx;
        let state = match scope.block.item(number, &mut self.record)? {
            Item::String(text) => State::Known(Some(MdOperand::String(cx.symbol(text)))),
            Item::Record(code::VALUE, offset) => {
                let value = Fields(&self.record)
                    .take(2)
                    .and_then(|fields| Values(&scope.tables.values, scope.locals).lasting_constant(cx, fields[1]));
                State::Known(Some(MdOperand::Value(value.map_err(at(offset))?.value)))
            }
            Item::Record(code, offset) => match self.is_distinct(scope, code) {
                None => State::Known(None),
                Some(is_distinct) => {
                    let start = self.arena.len();
                    self.arena.extend(&self.record);
                    // An empty range would not keep the arena from shrinking below it.
                    let fields = if self.record.is_empty() { 0..0 } else { start..self.arena.len() };
                    let open = Open { number, code, fields, offset };
                    if is_distinct {
                        self.distinct.push(open);
                        State::Known(Some(MdOperand::Node(cx.reserve_md())))
                    } else {
                        self.steps.push(Step::Finish(open));
                        State::Open
                    }
                }
            },
        };
        self.states.insert(number, state);
        Ok(())
    }

    /// Whether the node in `record` is distinct; `None` if it is discarded.
    fn is_distinct(&self, scope: Scope, code: u64) -> Option<bool> {
        match code {
            code::TUPLE | code::DISTINCT_TUPLE => Some(code == code::DISTINCT_TUPLE),
            _ if scope.tables.options.discard_debug_info => None,
            _ => Some(has_distinct_bit(code, &self.record)),
        }
    }

    /// Makes a node, or if some operands have not been visited, comes back to it after them.
    fn finish(&mut self, scope: Scope, open: &Open) -> Parsed<()> {
        let cx = scope.cx;
        self.steps.push(Step::Finish(open.clone()));
        let height = self.steps.len();
        let (mut words, arena) = (std::mem::take(&mut self.words), std::mem::take(&mut self.arena));
        let fields = &arena[open.fields.clone()];
        let is_distinct =
            open.code == code::DISTINCT_TUPLE || open.code != code::TUPLE && has_distinct_bit(open.code, fields);
        let node = super::nodes::build(cx, &mut words, open.code, fields, &mut |number| self.reference(scope, number));
        (self.words, self.arena) = (words, arena);
        let Some(node) = node?.filter(|_| self.steps.len() == height) else { return Ok(()) };
        self.steps.pop();
        if open.fields.end == self.arena.len() {
            self.arena.truncate(open.fields.start);
        }
        match self.states.get_mut(&open.number).expect("it has been visited") {
            &mut State::Known(Some(MdOperand::Node(reserved))) => cx.define_md(reserved, node, is_distinct),
            state => *state = State::Known(Some(MdOperand::Node(cx.intern_md(node)))),
        }
        Ok(())
    }

    /// An operand of the node that is being made.
    fn reference(&mut self, scope: Scope, number: u64) -> Parsed<Reference> {
        let known = |operand: Option<MdOperand>| operand.map_or(Reference::Discarded, Reference::Known);
        if number < scope.block.first {
            return self.outer_operand(scope, number).map(known);
        }
        Ok(match self.states.get_mut(&number) {
            Some(&mut State::Known(operand)) => known(operand),
            Some(open) => {
                let reserved = MdOperand::Node(scope.cx.reserve_md());
                *open = State::Known(Some(reserved));
                Reference::Known(reserved)
            }
            None if number >= scope.block.end() => return crate::bitcode::read::error::missing("metadata", number),
            None => {
                self.steps.push(Step::Visit(number));
                Reference::Later
            }
        })
    }
}

/// What a node refers to.
pub(super) enum Reference {
    Known(MdOperand),
    Discarded,
    /// It has not been visited, so the node will be made again.
    Later,
}

/// Whether the record of a specialized node says that it is distinct. An expression never is.
fn has_distinct_bit(code: u64, fields: &[u64]) -> bool {
    code != code::EXPRESSION && fields.first().is_some_and(|traits| traits & 1 != 0)
}

pub(super) fn as_node(operand: MdOperand) -> Parsed<Md> {
    operand.as_node().map_or_else(|| fail("expected a metadata node, not a string or a value"), Ok)
}

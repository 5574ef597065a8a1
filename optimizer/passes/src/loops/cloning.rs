//! Clones of a loop's blocks, for rotating, unswitching and unrolling.

use llathe_ir::{AttrKind, Block, Editor, Function, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::alias::is_scope_list;
use crate::simplify::simplify;

/// What a call weighs, in instructions.
const CALL_SIZE: usize = 4;

/// About how many instructions a copy of `blocks` adds, if they can be copied and that is at most `limit`.
pub(crate) fn size_of_copy(f: Function<'_>, blocks: &[Block], limit: usize) -> Option<usize> {
    let mut total = 0;
    for &block in blocks {
        if f.is_address_taken(block) || blocks.len() > limit.saturating_add(2) {
            return None;
        }
        for inst in f.block_insts(block) {
            total += size_of(f, inst).filter(|&size| total + size <= limit)?;
        }
    }
    Some(total)
}

fn size_of(f: Function<'_>, inst: Inst) -> Option<usize> {
    match f.op(inst) {
        _ if f.result_type(inst) == Type::TOKEN => None,
        Op::IndirectBr | Op::CallBr(_) | Op::Alloca { .. } => None,
        Op::Phi | Op::Br | Op::Freeze => Some(0),
        Op::Gep(_) if f.operands(inst)[1..].iter().all(|index| index.is_const()) => Some(0),
        Op::Switch => Some(f.operands(inst).len() / 2),
        _ => match (f.intrinsic(inst), f.call(inst)) {
            (Some(id), _) if id.is_marker() => Some(0),
            (Some(id), _) if id.is_pure() => Some(1),
            (_, Some(call)) => {
                let is_unique = [AttrKind::Convergent, AttrKind::NoDuplicate].iter().any(|&kind| call.has_attr(kind));
                (!is_unique).then_some(CALL_SIZE)
            }
            _ => Some(1),
        },
    }
}

/// Whether `noalias` scopes begin in these blocks. Such scopes say nothing about two different iterations.
pub(crate) fn declares_scopes(f: Function<'_>, blocks: &[Block]) -> bool {
    let mut insts = blocks.iter().flat_map(|&block| f.body().block_insts(block));
    insts.any(|inst| f.intrinsic(inst) == Some(Intrinsic::NoAliasScopeDecl))
}

pub(crate) fn drop_scopes(ed: &mut Editor<'_>, inst: Inst) {
    let rest = ed.cx.map_attachments(ed.attachments(inst), |kind, node| (!is_scope_list(kind)).then_some(node));
    ed.set_attachments(inst, rest);
}

/// One copy of some blocks. What is not copied stands for itself.
#[derive(Default)]
pub(crate) struct ClonedBlocks {
    values: FxHashMap<Value, Value>,
    is_literal: bool,
}

impl ClonedBlocks {
    /// A copy that folds nothing. A phi that still lacks its backedge would pass for its first value.
    pub(crate) fn literal() -> Self {
        Self { is_literal: true, ..Self::default() }
    }

    pub(crate) fn value(&self, original: Value) -> Value {
        if original.is_const() { original } else { self.values.get(&original).copied().unwrap_or(original) }
    }

    pub(crate) fn block(&self, original: Block) -> Block {
        self.value(original.into()).as_block().expect("a block is copied to a block")
    }

    /// Makes `value` stand for `original`, which is then not copied.
    pub(crate) fn bind(&mut self, original: Inst, value: Value) {
        self.values.insert(original.into(), value);
    }

    /// Copies `blocks` to after `last`, folding what the bound values decide. Each block comes after its dominators.
    ///
    /// Phis in blocks outside get entries for the new edges. Copied phis keep their entries for edges from outside.
    pub(crate) fn copy(&mut self, ed: &mut Editor<'_>, blocks: &[Block], mut last: Block) {
        for &block in blocks {
            last = ed.add_block_after(last);
            ed.inherit_name(last, block);
            self.values.insert(block.into(), last.into());
        }
        let keeps_scopes = !declares_scopes(ed.view(), blocks);
        let mut phis = Vec::new();
        for &block in blocks {
            let mut cursor = ed.first_inst(block);
            while let Some(inst) = cursor {
                cursor = ed.next_inst(inst);
                if ed.op(inst) != Op::Phi {
                    self.append(ed, self.block(block), inst, keeps_scopes);
                } else if !self.values.contains_key(&inst.into()) {
                    let phi = ed.duplicate(inst);
                    ed.append(self.block(block), phi);
                    self.bind(inst, phi.into());
                    phis.push(phi);
                }
            }
        }
        phis.into_iter().for_each(|phi| self.map_operands(ed, phi));
        for &block in blocks {
            let outside: Vec<Block> = ed.successors(block).filter(|&to| self.block(to) == to).collect();
            outside.into_iter().for_each(|to| self.add_incoming(ed, to, block, self.block(block)));
        }
    }

    /// Gives the phis of `to` an entry for an edge from `pred`, which is a copy of the edge from `like`.
    pub(crate) fn add_incoming(&self, ed: &mut Editor<'_>, to: Block, like: Block, pred: Block) {
        ed.for_each_phi(to, |ed, phi| {
            let value = ed.incoming_from(phi, like).expect("a phi has an entry for each edge");
            ed.add_incoming(phi, self.value(value), pred);
        });
    }

    /// Copies an instruction, which is no phi, to the end of `block`.
    pub(crate) fn append(&mut self, ed: &mut Editor<'_>, block: Block, inst: Inst, keeps_scopes: bool) {
        if ed.has_debug_records() {
            for mut record in ed.debug_records(inst).collect::<Vec<_>>() {
                record.map_values(|value| self.value(value));
                ed.append_debug_record(block, record);
            }
        }
        let copy = ed.duplicate(inst);
        self.map_operands(ed, copy);
        ed.append(block, copy);
        if !keeps_scopes {
            drop_scopes(ed, copy);
        }
        let known = (!self.is_literal && ed.is_dead(copy)).then(|| simplify(ed.view(), copy)).flatten();
        known.iter().for_each(|_| ed.erase(copy));
        self.bind(inst, known.unwrap_or(copy.into()));
    }

    fn map_operands(&self, ed: &mut Editor<'_>, inst: Inst) {
        for index in 0..ed.operands(inst).len() {
            ed.set_operand(inst, index, self.value(ed.operand(inst, index)));
        }
    }
}

//! The function that a transform is writing. It starts as a copy of the old one, so old handles mean the same in both.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Action, TransformError};
use crate::text::{inst_to_string, type_to_string};
use crate::{Block, Body, Builder, Editor, Function, Inst, Op, Value, ValueKind};

/// A hook's access to the old function and to the new one.
pub struct Rebuilder<'a> {
    pub(super) old: Function<'a>,
    pub(super) ed: Editor<'a>,
    /// The old instruction whose hook is running.
    inst: Inst,
    /// The block that output goes to. While this is the old block, output goes before `inst`.
    current: Block,
    /// The last block in the layout of those that the old block has become.
    last: Block,
    /// The old block that each added block is part of.
    pub(super) origins: SecondaryMap<Block, PackedOption<Block>>,
    /// The instructions that were left out, in order, each with its replacement.
    pub(super) dropped: Vec<(Inst, Option<Value>)>,
    pub(super) incoming: FxHashMap<(Inst, Block), Value>,
    /// The first misuse, which is reported when all hooks have run.
    pub(super) error: Option<TransformError>,
}

impl<'a> Rebuilder<'a> {
    /// The function as it was before the transform.
    pub fn old(&self) -> Function<'a> {
        self.old
    }

    /// A builder that emits at the current point, with the debug location of the old instruction.
    pub fn emit(&mut self) -> Builder<'_, 'a> {
        if self.is_in_place() {
            return self.ed.before(self.inst);
        }
        self.bring_debug_records();
        self.ed.at_end(self.current).like(self.inst)
    }

    /// Emits a copy of the old instruction. A hook that wants to emit more after it calls this, and then names the
    /// copy as the replacement.
    pub fn emit_copy(&mut self) -> Inst {
        let (old, inst) = (self.old, self.inst);
        let mut builder = self.emit();
        let copy = builder.emit(old.op(inst), old.result_type(inst), old.flags(inst), old.operands(inst));
        builder.ed.set_attachments(copy, old.attachments(inst));
        copy
    }

    /// Adds an empty block, which counts as part of the old block that is being rebuilt.
    pub fn add_block(&mut self) -> Block {
        self.last = self.ed.add_block_after(self.last);
        self.origins[self.last] = self.old.block_of(self.inst).into();
        self.last
    }

    /// Sends what follows, up to the end of the old block, to the end of a block from [`add_block`](Self::add_block).
    pub fn continue_in(&mut self, block: Block) {
        if self.origins[block].is_some() {
            self.current = block;
        } else {
            self.error.get_or_insert(TransformError::NotAnAddedBlock);
        }
    }

    /// Gives an old or new phi its value on the edges from the current block.
    pub fn set_incoming(&mut self, phi: Inst, value: Value) {
        let is_phi = self.knows(phi.into()) && self.ed.op(phi) == Op::Phi;
        if is_phi && self.knows(value) && self.ed.type_of(value) == self.ed.result_type(phi) {
            self.incoming.insert((phi, self.current), value);
        } else {
            self.fail(|inst| TransformError::BadIncoming { inst });
        }
    }

    pub(super) fn new(old: Function<'a>, copy: &'a mut Body) -> Self {
        Self {
            old,
            ed: Editor::new(old.cx, old.id, copy),
            inst: Inst::new(0),
            current: old.entry(),
            last: old.entry(),
            origins: SecondaryMap::new(),
            dropped: Vec::new(),
            incoming: FxHashMap::default(),
            error: None,
        }
    }

    pub(super) fn start_block(&mut self, block: Block) {
        (self.current, self.last) = (block, block);
    }

    pub(super) fn start_instruction(&mut self, inst: Inst) {
        self.inst = inst;
    }

    pub(super) fn apply(&mut self, action: Action) {
        let inst = self.inst;
        self.bring_debug_records();
        match action {
            Action::Remove => self.leave_out(None),
            Action::Replace(value) if value != inst.into() => {
                if !self.knows(value) {
                    self.fail(|inst| TransformError::UnknownReplacement { inst });
                } else if self.ed.type_of(value) != self.old.result_type(inst) {
                    let (cx, ty) = (self.old.cx, self.ed.type_of(value));
                    self.fail(|inst| TransformError::ReplacementType { inst, found: type_to_string(cx, ty) });
                } else {
                    self.leave_out(Some(value));
                }
            }
            _ if self.is_in_place() => {}
            _ => {
                self.ed.detach(inst);
                self.ed.append(self.current, inst);
            }
        }
    }

    fn leave_out(&mut self, replacement: Option<Value>) {
        self.ed.detach(self.inst);
        self.dropped.push((self.inst, replacement));
    }

    fn is_in_place(&self) -> bool {
        self.origins[self.current].is_none()
    }

    /// Moves the records that stand before the old instruction to where its output goes.
    fn bring_debug_records(&mut self) {
        if !self.is_in_place() && self.ed.has_debug_records() {
            for record in self.ed.take_unresolved_debug_records(self.inst) {
                self.ed.append_debug_record(self.current, record);
            }
        }
    }

    /// Whether `value` is a constant, or was or is part of the function.
    fn knows(&self, value: Value) -> bool {
        match value.kind() {
            ValueKind::Inst(inst) => self.old.is_placed(inst) || self.ed.is_placed(inst),
            ValueKind::Param(index) => (index as usize) < self.old.param_count(),
            ValueKind::Block(_) => false,
            ValueKind::Const => value.as_global().is_none_or(|id| self.old.cx.has_global(id)),
        }
    }

    fn fail(&mut self, error: impl FnOnce(String) -> TransformError) {
        if self.error.is_none() {
            self.error = Some(error(self.describe(self.inst)));
        }
    }

    /// An old instruction as it printed, or a new one by its kind.
    pub(super) fn describe(&self, inst: Inst) -> String {
        if self.old.is_placed(inst) {
            return inst_to_string(self.old, inst).trim().to_owned();
        }
        format!("{} (new)", self.ed.op(inst).keyword())
    }
}

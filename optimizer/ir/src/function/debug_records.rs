//! Debug records (`#dbg_value` and its like), which stand before an instruction without being instructions.
//!
//! They are no uses, so they never change what a pass does. Instead, a replaced value leaves a forwarding entry
//! that a record follows when it is read, and a value that was erased without one reads as poison.

use std::collections::LinkedList;
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Body, Editor, FunctionRef};
use crate::{Block, Inst, Md, Op, Type, Value};

/// How many replacements of one value are followed before it counts as lost.
const FORWARDING_LIMIT: usize = 256;
/// How many records one edit may add to say that variables are unknown.
const MOST_FORGOTTEN: usize = 1 << 16;
/// How many of a block's first records are searched for one that makes such a record needless.
const MOST_COMPARED: usize = 256;

/// Which record, with what only that kind has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugRecordKind {
    /// `#dbg_value`
    Value,
    /// `#dbg_declare`
    Declare,
    /// `#dbg_declare_value`
    DeclareValue,
    /// `#dbg_assign`
    Assign {
        /// The `DIAssignID`.
        id: Md,
        /// The address that is assigned to.
        address: Value,
        /// The expression on that address.
        address_expression: Md,
    },
    /// `#dbg_label`
    Label,
}

/// A statement about a source variable or label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// Which record.
    pub kind: DebugRecordKind,
    /// The values that describe the variable. A location written as `!{}` is a constant of type `metadata`.
    pub values: SmallVec<[Value; 2]>,
    /// Whether the values are written as a `!DIArgList`.
    pub is_list: bool,
    /// The `DILocalVariable` or `DILabel`.
    pub variable: Md,
    /// The `DIExpression`; a label has none.
    pub expression: Option<Md>,
    /// The `DILocation`.
    pub loc: Md,
}

impl DebugRecord {
    /// Replaces each value, the address of an assignment included.
    pub fn map_values(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.values.iter_mut().for_each(|value| *value = map(*value));
        if let DebugRecordKind::Assign { address, .. } = &mut self.kind {
            *address = map(*address);
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct DebugRecords {
    /// The records before each instruction. Those keyed by a block wait for the next instruction to be appended.
    lists: FxHashMap<Value, LinkedList<DebugRecord>>,
    forwarded: FxHashMap<Inst, Value>,
}

impl DebugRecords {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    #[inline]
    pub(super) fn forward(&mut self, old: Inst, new: Value) {
        if !self.is_empty() {
            self.forwarded.insert(old, new);
        }
    }

    /// Makes records read `old` as `fallback`, unless it has been replaced already.
    pub(super) fn lose(&mut self, old: Inst, fallback: impl FnOnce() -> Value) {
        if !self.is_empty() {
            self.forwarded.entry(old).or_insert_with(fallback);
        }
    }

    /// Moves the records of `from` to the front of those of `to`.
    #[inline]
    pub(super) fn hand_over(&mut self, from: Value, to: Value) {
        if !self.is_empty()
            && let Some(mut records) = self.lists.remove(&from)
        {
            let list = self.lists.entry(to).or_default();
            records.append(list);
            *list = records;
        }
    }

    pub(super) fn discard(&mut self, block: Block) {
        self.lists.remove(&block.into());
    }

    pub(super) fn map_values(&mut self, map: impl Fn(Value) -> Value) {
        self.lists.values_mut().flatten().for_each(|record| record.map_values(&map));
        self.forwarded.values_mut().for_each(|value| *value = map(*value));
    }
}

impl Body {
    /// Whether the body has any debug record.
    #[inline]
    pub fn has_debug_records(&self) -> bool {
        !self.debug.is_empty()
    }
}

impl<B: Deref<Target = Body>> FunctionRef<'_, B> {
    /// The records that stand before `inst`, in order, with their values as they are now.
    pub fn debug_records(&self, inst: Inst) -> impl Iterator<Item = DebugRecord> {
        self.debug.lists.get(&inst.into()).into_iter().flatten().map(|record| self.resolve_record(record.clone()))
    }

    /// Whether `value` is a phi that takes poison on some edge. A pass may have put that in place of a value that only a
    /// record would have read, so the phi does not say what a variable holds.
    pub(super) fn merges_poison(&self, value: Value) -> bool {
        let phi = value.as_inst().filter(|&inst| self.op(inst) == Op::Phi);
        phi.is_some_and(|phi| self.operands(phi).iter().step_by(2).any(|&input| self.cx.is_poison(input)))
    }

    fn resolve_record(&self, mut record: DebugRecord) -> DebugRecord {
        record.map_values(|value| {
            let replacement = |value: &Value| self.debug.forwarded.get(&value.as_inst()?).copied();
            let exists = |&value: &Value| match value.as_inst() {
                // A call that was rewritten into a branch is still placed, but gives nothing.
                Some(inst) => self.is_placed(inst) && self.result_type(inst) != Type::VOID,
                None => true,
            };
            let chain = || std::iter::successors(Some(value), replacement).take(FORWARDING_LIMIT);
            // Such a call has lost its type too, but what replaced it has not.
            let ty = || chain().map(|it| self.type_of(it)).find(|&ty| ty != Type::VOID).unwrap_or(Type::PTR);
            match chain().find(exists) {
                Some(address) if address.as_global().is_some_and(|id| !self.cx.has_global(id)) => {
                    self.cx.poison(Type::PTR)
                }
                current => current.unwrap_or_else(|| self.cx.poison(ty())),
            }
        });
        record
    }
}

impl Editor<'_> {
    /// Adds a record just before `inst`, which is no phi or exception pad.
    pub fn add_debug_record(&mut self, inst: Inst, record: DebugRecord) {
        self.body.debug.lists.entry(inst.into()).or_default().push_back(record);
        self.body.edits += 1;
    }

    /// Adds a record at the end of an unfinished block. It will stand before the next instruction appended.
    pub fn append_debug_record(&mut self, block: Block, record: DebugRecord) {
        self.body.debug.lists.entry(block.into()).or_default().push_back(record);
        self.body.edits += 1;
    }

    /// Says that the variables to which the blocks `from` give values are unknown on entry to each of `to`. That is for
    /// code that runs without those records: they would otherwise seem to keep the values that they had before.
    pub fn forget_variables(&mut self, from: &[Block], to: &[Block]) {
        if self.has_debug_records() {
            let holders = from.iter().flat_map(|&block| self.block_insts(block).map(Value::from).chain([block.into()]));
            let points: Vec<Inst> = to.iter().filter_map(|&block| self.insertion_point(block)).collect();
            self.forget(&holders.collect::<Vec<_>>(), &points, false);
        }
    }

    /// Likewise for the records before the instructions `from`, as of `point`.
    pub fn forget_variables_of(&mut self, from: &[Inst], point: Inst) {
        if self.has_debug_records() {
            self.forget(&from.iter().map(|&inst| inst.into()).collect::<Vec<_>>(), &[point], true);
        }
    }

    /// The records that are at a point already count as later, unless this `overrides_own`.
    fn forget(&mut self, holders: &[Value], points: &[Inst], overrides_own: bool) {
        let cx = self.cx;
        let identity = |record: &DebugRecord| {
            (record.variable, cx.md_location(record.loc).map(|it| it.inlined_at), record.expression)
        };
        let (lists, mut seen) = (&mut self.body.debug.lists, FxHashSet::default());
        let records = holders.iter().filter_map(|holder| lists.get(holder)).flatten();
        let mut lost: Vec<_> =
            records.filter(|it| it.kind == DebugRecordKind::Value && seen.insert(identity(it))).cloned().collect();
        lost.iter_mut().for_each(|record| record.map_values(|_| cx.poison(Type::I1)));
        for &point in points.iter().take(MOST_FORGOTTEN.checked_div(lost.len()).map_or(0, |count| count.max(1))) {
            let list = lists.entry(point.into()).or_default();
            if overrides_own {
                list.extend(lost.iter().cloned());
            } else {
                let own: FxHashSet<_> = list.iter().take(MOST_COMPARED).map(identity).collect();
                lost.iter().rev().filter(|it| !own.contains(&identity(it))).for_each(|it| list.push_front(it.clone()));
            }
        }
    }

    /// Removes and returns the records before `inst`.
    pub fn take_debug_records(&mut self, inst: Inst) -> Vec<DebugRecord> {
        let records = self.body.debug.lists.remove(&inst.into()).unwrap_or_default();
        self.body.edits += u64::from(!records.is_empty());
        records.into_iter().map(|record| self.resolve_record(record)).collect()
    }

    /// Removes and returns the records before `inst`, still naming values that may yet be replaced.
    pub(crate) fn take_unresolved_debug_records(&mut self, inst: Inst) -> LinkedList<DebugRecord> {
        self.body.debug.lists.remove(&inst.into()).unwrap_or_default()
    }

    /// Replaces each value that the records in `block` name.
    pub fn map_debug_values(&mut self, block: Block, map: impl Fn(&Self, Value) -> Value) {
        let mut next = self.first_inst(block).filter(|_| self.has_debug_records());
        while let Some(inst) = next {
            for mut record in self.take_debug_records(inst) {
                record.map_values(|value| map(self, value));
                self.add_debug_record(inst, record);
            }
            next = self.next_inst(inst);
        }
    }

    /// Removes every record.
    pub fn clear_debug_records(&mut self) {
        self.body.edits += u64::from(self.has_debug_records());
        self.body.debug = DebugRecords::default();
    }
}

//! Turns what the hooks wrote into a whole function, or says why it is none.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Rebuilder, TransformError};
use crate::text::value_to_string;
use crate::{Block, Inst, Op, Sort, Value, verify};

type Patched = Result<(), TransformError>;

impl Rebuilder<'_> {
    /// Says whether the new function differs from the old.
    pub(super) fn finish(mut self) -> Result<bool, TransformError> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        if self.ed.edit_count() == self.old.edit_count() && self.incoming.is_empty() {
            return Ok(false);
        }
        self.dropped.iter().for_each(|&(inst, _)| self.ed.truncate_operands(inst, 0));
        let blocks: Vec<Block> = self.ed.blocks().collect();
        for &block in &blocks {
            self.finish_block(block)?;
        }
        for &block in &blocks {
            self.patch_phis(block)?;
        }
        self.patch_operands()?;
        verify::function(self.ed.view())?;
        Ok(self.ed.edit_count() != self.old.edit_count())
    }

    fn finish_block(&mut self, block: Block) -> Patched {
        let Some(last) = self.ed.last_inst(block) else {
            if block == self.old.entry() || !self.ed.is_unused(block) || self.ed.is_address_taken(block) {
                return Err(TransformError::EmptyBlockInUse { block: self.describe_block(block) });
            }
            self.ed.remove_block(block);
            return Ok(());
        };
        if self.ed.block_insts(block).find(|&inst| self.ed.op(inst).is_terminator()) != Some(last) {
            return Err(TransformError::BadTerminator { block: self.describe_block(block) });
        }
        self.hoist_phis_and_pad(block);
        Ok(())
    }

    /// Hooks emit where their instruction stood, which may be among the phis or before the exception pad.
    fn hoist_phis_and_pad(&mut self, block: Block) {
        let ed = &mut self.ed;
        let leads = |op: Op| op == Op::Phi || op.is_pad() && !op.is_terminator();
        let Some(last) = ed.block_insts_reversed(block).find(|&inst| leads(ed.op(inst))) else { return };
        let next = ed.next_inst(last).expect("the block has a terminator");
        let head = ed.block_insts(block).take_while(|&inst| inst != next);
        let mut late: Vec<Inst> = head.skip_while(|&inst| ed.op(inst) == Op::Phi).collect();
        if late.len() > 1 {
            late.retain(|&inst| ed.op(inst) != Op::Phi);
            late.sort_on(|&inst| !ed.op(inst).is_pad());
            // No debug record may stand before a pad, so those of `next` must stay with it.
            let records = ed.take_unresolved_debug_records(next);
            late.into_iter().for_each(|inst| ed.move_before(next, inst));
            records.into_iter().for_each(|record| ed.add_debug_record(next, record));
        }
    }

    /// Gives each phi of `block` one entry for each edge that now leads there.
    fn patch_phis(&mut self, block: Block) -> Patched {
        if !self.ed.has_phis(block) {
            return Ok(());
        }
        let mut preds: Vec<Block> = self.ed.predecessors(block).collect();
        preds.sort_values();
        for phi in self.ed.phis(block).collect::<Vec<_>>() {
            let mut entries: Vec<(Value, Block)> = self.ed.incoming(phi).collect();
            entries.sort_on(|entry| entry.1);
            let stated = |from| entries.binary_search_by_key(&from, |entry| entry.1).ok().map(|at| entries[at].0);
            let value_from = |from| self.incoming.get(&(phi, from)).copied().or_else(|| stated(from));
            let entry = |&from: &Block| match value_from(from).or_else(|| value_from(self.origin(from))) {
                Some(value) => Ok((value, from)),
                None => {
                    Err(TransformError::MissingIncoming { phi: self.describe(phi), from: self.describe_block(from) })
                }
            };
            let wanted = preds.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
            if wanted != entries {
                self.ed.truncate_operands(phi, 0);
                wanted.into_iter().for_each(|(value, from)| self.ed.add_incoming(phi, value, from));
                if preds.is_empty() {
                    self.ed.detach(phi);
                    self.dropped.push((phi, Some(self.ed.cx.poison(self.ed.result_type(phi)))));
                }
            }
        }
        Ok(())
    }

    fn patch_operands(&mut self) -> Patched {
        let mut replacements: FxHashMap<Value, Value> =
            self.dropped.iter().filter_map(|&(inst, value)| Some((inst.into(), value?))).collect();
        let mut on_a_path = SecondaryMap::<Inst, bool>::new();
        let mut path = Vec::new();
        for &(inst, _) in self.dropped.iter().filter(|entry| entry.1.is_some()) {
            let mut end = Value::from(inst);
            while let Some((step, &next)) = end.as_inst().zip(replacements.get(&end)) {
                if std::mem::replace(&mut on_a_path[step], true) {
                    return Err(TransformError::ReplacementCycle { inst: self.describe(step) });
                }
                path.push(step);
                end = next;
            }
            for step in path.drain(..) {
                on_a_path[step] = false;
                replacements.insert(step.into(), end);
            }
            if end.as_inst().is_some_and(|new| new.index() >= self.old.inst_id_bound()) {
                self.ed.inherit_name(end, inst);
            }
            self.ed.replace_all_uses(inst, end);
        }
        match self.dropped.iter().find_map(|&(inst, _)| Some((inst, self.ed.users(inst).min()?))) {
            Some((removed, user)) => {
                Err(TransformError::UseOfRemoved { removed: self.describe(removed), user: self.describe(user) })
            }
            None => Ok(()),
        }
    }

    /// The old block that `block` is, or is part of.
    fn origin(&self, block: Block) -> Block {
        self.origins[block].expand().unwrap_or(block)
    }

    fn describe_block(&self, block: Block) -> String {
        let origin = self.origin(block);
        if !self.old.has_block(origin) {
            return "(new)".to_owned();
        }
        let name = value_to_string(self.old, origin.into());
        if origin == block { name } else { format!("{name} (new part)") }
    }
}

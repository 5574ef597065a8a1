//! Editing blocks, edges and phis.

use smallvec::SmallVec;

use super::Editor;
use super::body::BlockData;
use crate::{Attachments, Block, Inst, Op, Sort, Symbol, Type, Value};

impl Editor<'_> {
    /// Makes a block that is not part of the function yet, so that it can be named before it is placed.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        self.body.blocks.push(BlockData::default())
    }

    /// Puts an unplaced block last.
    pub fn append_block(&mut self, block: Block) {
        self.body.place_block(block, self.body.last_block.expand());
    }

    /// Puts a block right after `prev`, or first, moving it if it is placed.
    pub fn move_block_after(&mut self, prev: Option<Block>, block: Block) {
        if self.has_block(block) {
            self.body.unplace_block(block);
        }
        self.body.place_block(block, prev);
    }

    /// Adds an empty block at the end.
    pub fn add_block(&mut self) -> Block {
        let block = self.create_block();
        self.append_block(block);
        block
    }

    /// Adds an empty block right after `prev`.
    pub fn add_block_after(&mut self, prev: Block) -> Block {
        let block = self.create_block();
        self.body.place_block(block, Some(prev));
        block
    }

    /// Lets `blockaddress` name `block` by `label`.
    pub fn add_label(&mut self, label: Symbol, block: Block) {
        self.body.labels.push((label, block));
        self.body.blocks[block].address_taken = true;
    }

    /// Gives a label to each of these blocks that has none. The labels end up in the order of the blocks' ids, so that
    /// generated code does not depend on where the input first names them.
    pub(crate) fn add_labels(&mut self, labels: Vec<(Symbol, Block)>) {
        for (label, block) in labels {
            if !self.is_address_taken(block) {
                self.add_label(label, block);
            }
        }
        self.body.labels.sort_on(|entry| entry.1);
    }

    /// Removes an empty block that nothing branches to.
    pub fn remove_block(&mut self, block: Block) {
        assert!(self.first_inst(block).is_none() && self.is_unused(block), "{block} is still in use");
        assert!(!self.is_address_taken(block), "{block} has its address taken");
        self.body.debug.discard(block);
        self.body.unplace_block(block);
    }

    /// Deletes blocks that only each other can reach. Phis elsewhere lose their entries for them, and any other
    /// use of their values becomes poison. A block whose address is taken stays, with only `unreachable` in it.
    pub fn delete_blocks(&mut self, blocks: &[Block]) {
        let mut targets: Vec<Block> = blocks.iter().flat_map(|&block| self.successors(block)).collect();
        targets.sort_values();
        targets.dedup();
        if self.has_debug_records() {
            let mut sorted = blocks.to_vec();
            sorted.sort_values();
            let others: Vec<Block> =
                targets.iter().copied().filter(|target| sorted.binary_search(target).is_err()).collect();
            self.forget_variables(blocks, &others);
        }
        for &block in blocks {
            while let Some(inst) = self.last_inst(block) {
                self.discard(inst);
            }
            self.body.debug.discard(block);
        }
        for target in targets {
            self.retain_incoming(target, |ed, pred| ed.first_inst(pred).is_some());
        }
        for &block in blocks {
            if self.is_address_taken(block) {
                self.at_end(block).unreachable();
            } else {
                self.remove_block(block);
            }
        }
    }

    /// Erases an instruction that never runs, whatever still uses it.
    fn discard(&mut self, inst: Inst) {
        if !self.is_unused(inst) {
            let ty = self.result_type(inst);
            self.replace_all_uses(inst, if ty == Type::TOKEN { self.cx.zero(ty) } else { self.cx.poison(ty) });
        }
        self.erase(inst);
    }

    /// Replaces `first`, which is no phi, and the rest of its block with `unreachable`.
    pub fn cut_block_at(&mut self, first: Inst) {
        let (block, loc) = (self.block_of(first), self.loc(first));
        self.drop_edges(block, None);
        while self.is_placed(first) {
            self.discard(self.terminator(block));
        }
        let end = self.at_end(block).unreachable();
        self.set_loc(end, loc);
    }

    /// Replaces the terminator of `block`, whose result is unused, with a `br` to `target`, one of its successors.
    pub fn fold_to_branch(&mut self, block: Block, target: Block) {
        self.drop_edges(block, Some(target));
        let terminator = self.terminator(block);
        let inputs: SmallVec<[Inst; 2]> = self.operand_insts(terminator).collect();
        self.rewrite(terminator, Op::Br, &[target.into()]);
        self.set_result_type(terminator, Type::VOID);
        self.set_name(terminator, b"");
        let loop_hints = self.attachment(terminator, Symbol::LOOP);
        self.set_attachments(terminator, Attachments::NONE);
        self.set_attachment(terminator, Symbol::LOOP, loop_hints);
        inputs.into_iter().for_each(|input| self.erase_if_dead(input));
    }

    /// Removes the phi entries of the edges out of `block`, but for one edge to `kept`.
    fn drop_edges(&mut self, block: Block, mut kept: Option<Block>) {
        let targets: SmallVec<[Block; 4]> = self.successors(block).collect();
        for target in targets {
            if kept.take_if(|kept| *kept == target).is_none() {
                self.remove_incoming_edge(target, block);
            }
        }
    }

    /// Adds a phi with no entries at the start of a block.
    pub fn add_phi(&mut self, block: Block, ty: Type) -> Inst {
        let phi = self.create(Op::Phi, ty, &[]);
        self.prepend(block, phi);
        phi
    }

    /// Adds an entry to a phi.
    #[inline]
    pub fn add_incoming(&mut self, phi: Inst, value: Value, pred: Block) {
        self.push_operands(phi, &[value, pred.into()]);
    }

    /// Removes the pair of operands at `index` from a phi or switch, by moving the last pair there.
    pub fn swap_remove_pair(&mut self, inst: Inst, index: usize) {
        let last = self.operands(inst).len() - 2;
        self.set_operand(inst, index, self.operand(inst, last));
        self.set_operand(inst, index + 1, self.operand(inst, last + 1));
        self.truncate_operands(inst, last);
    }

    /// Calls `edit` on each phi of `block`. It may erase the phi that it is given.
    pub fn for_each_phi(&mut self, block: Block, mut edit: impl FnMut(&mut Self, Inst)) {
        let mut cursor = self.first_inst(block);
        while let Some(phi) = cursor.filter(|&inst| self.op(inst) == Op::Phi) {
            cursor = self.next_inst(phi);
            edit(self, phi);
        }
    }

    /// Removes one entry for `pred` from each phi of `block`.
    pub fn remove_incoming_edge(&mut self, block: Block, pred: Block) {
        self.for_each_phi(block, |ed, phi| {
            let position = ed.incoming(phi).rposition(|entry| entry.1 == pred);
            ed.swap_remove_pair(phi, 2 * position.expect("a phi has an entry for each edge"));
        });
    }

    /// Keeps, in the phis of `block`, only the entries whose origin `keep` accepts.
    pub fn retain_incoming(&mut self, block: Block, keep: impl Fn(&Self, Block) -> bool) {
        self.for_each_phi(block, |ed, phi| {
            for index in (0..ed.operands(phi).len()).step_by(2).rev() {
                if !keep(ed, ed.block_operand(phi, index + 1)) {
                    ed.swap_remove_pair(phi, index);
                }
            }
        });
    }

    /// Gives the phis of `block` an entry for a new edge from `pred`, with the values that they take from `like`.
    pub fn copy_incoming_edge(&mut self, block: Block, like: Block, pred: Block) {
        self.for_each_phi(block, |ed, phi| {
            ed.add_incoming(phi, ed.incoming_from(phi, like).expect("a phi has an entry for each edge"), pred);
        });
    }

    /// Makes the phis of `block` name `new` wherever they named `old`.
    pub fn rename_incoming(&mut self, block: Block, old: Block, new: Block) {
        self.for_each_phi(block, |ed, phi| {
            for index in (1..ed.operands(phi).len()).step_by(2) {
                if ed.operand(phi, index) == old.into() {
                    ed.set_operand(phi, index, new);
                }
            }
        });
    }

    /// Moves `first` and the rest of its block to the end of `to`, whose successors' phis then name `to`.
    pub fn move_tail(&mut self, first: Inst, to: Block) {
        let from = self.block_of(first);
        self.body.debug.hand_over(to.into(), first.into());
        self.body.splice_tail(first, to);
        let mut targets: SmallVec<[Block; 4]> = self.successors(to).filter(|&target| self.has_phis(target)).collect();
        targets.sort_values();
        targets.dedup();
        for target in targets {
            self.rename_incoming(target, from, to);
        }
    }

    /// Moves `first`, which is no phi, and the rest of its block to a new block, and branches there.
    pub fn split_block(&mut self, first: Inst) -> Block {
        let head = self.block_of(first);
        let tail = self.add_block_after(head);
        self.move_tail(first, tail);
        self.at_end(head).like(first).br(tail);
        tail
    }

    /// Puts a new block on the edge that operand `index` of `terminator` is. The target must be no exception pad.
    pub fn split_edge(&mut self, terminator: Inst, index: usize) -> Block {
        let (from, to) = (self.block_of(terminator), self.block_operand(terminator, index));
        let middle = self.add_block_after(from);
        self.at_end(middle).like(terminator).br(to);
        self.set_operand(terminator, index, middle);
        self.for_each_phi(to, |ed, phi| {
            let position = ed.incoming(phi).position(|entry| entry.1 == from);
            ed.set_operand(phi, 2 * position.expect("a phi has an entry for each edge") + 1, middle);
        });
        middle
    }

    /// Joins `block` to its only predecessor, which ends in a `br` to it.
    pub fn merge_into_predecessor(&mut self, block: Block) {
        let pred = self.single_predecessor(block).expect("the block has one incoming edge");
        assert!(pred != block && self.op(self.terminator(pred)) == Op::Br);
        self.for_each_phi(block, |ed, phi| {
            // Only unreachable code can feed a phi with itself.
            let value = Some(ed.operand(phi, 0)).filter(|&value| value != phi.into());
            ed.replace(phi, value.unwrap_or_else(|| ed.cx.poison(ed.result_type(phi))));
        });
        self.erase(self.terminator(pred));
        self.move_tail(self.first_non_phi(block), pred);
        self.remove_block(block);
    }

    /// Turns an `invoke` into a `call` and a branch to its normal target.
    pub fn invoke_to_call(&mut self, invoke: Inst) {
        let Op::Invoke(info) = self.op(invoke) else { panic!("{invoke} is not an invoke") };
        let (block, len) = (self.block_of(invoke), self.operands(invoke).len() - 2);
        let (normal, unwind) = (self.block_operand(invoke, len), self.block_operand(invoke, len + 1));
        self.remove_incoming_edge(unwind, block);
        self.truncate_operands(invoke, len);
        self.set_op(invoke, Op::Call(info));
        self.set_attachment(invoke, Symbol::PROF, None);
        self.at_end(block).like(invoke).br(normal);
    }

    /// Turns a `call` into an `invoke` that unwinds to `unwind`, and returns the new block that holds the rest.
    /// The caller adds the entries to the phis of `unwind`.
    pub fn call_to_invoke(&mut self, call: Inst, unwind: Block) -> Block {
        let Op::Call(info) = self.op(call) else { panic!("{call} is not a call") };
        let normal = self.add_block_after(self.block_of(call));
        self.move_tail(self.next_inst(call).expect("the block is finished"), normal);
        let info = self.cx.intern_call_info(crate::CallInfo { tail: None, ..self.cx.call_info(info).clone() });
        self.set_op(call, Op::Invoke(info));
        self.set_flags(call, crate::Flags::empty());
        self.set_attachment(call, Symbol::PROF, None);
        self.push_operands(call, &[Value::from(normal), unwind.into()]);
        normal
    }
}

//! The order in which illegal instructions are lowered, and the clean-up after them.
//!
//! An instruction is lowered after its illegal operands, so the parts of a value are final when they are recorded. Phis
//! break the cycles: they get their parts at once and their operands last. An instruction of illegal type stays until
//! the end, as the name under which its users find its parts.

use cranelift_entity::EntityRef;
use llathe_ir::{Const, Inst, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lowering::{Lowering, Values};
use super::{Legalized, scan, shape};
use crate::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Pending,
    /// Its operands are being lowered.
    Waiting,
    Done,
}

#[derive(Default)]
struct Work {
    /// The instructions that are replaced but still in place.
    replaced: Vec<Inst>,
    /// Each illegal phi, with the phis that replace it.
    phis: Vec<(Inst, Values)>,
    checked_types: FxHashSet<Type>,
}

impl Lowering<'_, '_> {
    pub fn run(self, illegal: &[Inst]) -> Result<Legalized, Error> {
        let first_new = self.f().inst_id_bound();
        self.lower_parameters();
        let mut work = Work::default();
        let mut progress = vec![Progress::Done; first_new];
        for inst in illegal {
            progress[inst.index()] = Progress::Pending;
        }
        let mut stack: Vec<Inst> = illegal.iter().rev().copied().collect();
        while let Some(&inst) = stack.last().filter(|_| self.error.get().is_none()) {
            match progress[inst.index()] {
                Progress::Pending => {
                    progress[inst.index()] = Progress::Waiting;
                    self.push_operands(inst, &progress, &mut stack);
                }
                Progress::Waiting => {
                    progress[inst.index()] = Progress::Done;
                    self.lower_inst(inst, &mut work);
                }
                Progress::Done => drop(stack.pop()),
            }
        }
        for (phi, leaves) in &work.phis {
            self.fill_phi(*phi, leaves);
        }
        if let Some(error) = self.error.get() {
            return Err(error.clone());
        }
        self.clean_up(&work.replaced, first_new);
        Ok(self.output.into_inner())
    }

    fn push_operands(&self, inst: Inst, progress: &[Progress], stack: &mut Vec<Inst>) {
        let mut ed = self.ed();
        if ed.op(inst) == Op::Phi {
            return;
        }
        for index in 0..ed.operands(inst).len() {
            let Some(operand) = ed.operand(inst, index).as_inst() else { continue };
            match progress.get(operand.index()) {
                Some(Progress::Pending) => stack.push(operand),
                // Only code that never runs has a cycle without a phi.
                Some(Progress::Waiting) => {
                    let poison = self.cx.poison(ed.result_type(operand));
                    ed.set_operand(inst, index, poison);
                }
                _ => {}
            }
        }
    }

    fn lower_inst(&self, inst: Inst, work: &mut Work) {
        let (op, ty) = (self.f().op(inst), self.f().result_type(inst));
        let operands = Values::from_slice(self.f().operands(inst));
        self.point.set(inst);
        self.flags.set(self.f().flags(inst));
        if !self.check_types(op, ty, &operands, &mut work.checked_types) {
            return;
        }
        let result = match op {
            Op::Phi => {
                let block = self.f().block_of(inst);
                let (value, leaves) = self.add_phis(block, ty);
                work.phis.push((inst, leaves));
                value
            }
            Op::Call(_) => self.apply(ty, || self.lower_any_call(inst, ty)),
            Op::InsertValue if self.update_in_place(inst, &operands) => return work.replaced.push(inst),
            _ => self.emit(op, ty, &operands),
        };
        self.point.set(inst);
        if !shape::is_legal(ty) {
            self.alias(inst.into(), result);
            work.replaced.push(inst);
        } else if ty == Type::VOID {
            self.ed().erase(inst);
        } else {
            self.ed().replace(inst, result);
        }
    }

    /// Whether all types of an instruction can be lowered. Rules rely on it.
    fn check_types(&self, op: Op, ty: Type, operands: &[Value], checked: &mut FxHashSet<Type>) -> bool {
        let types = operands.iter().map(|&operand| self.type_of(operand)).chain([ty]);
        for ty in types.filter(|&ty| !shape::is_legal(ty) && ty != Type::LABEL) {
            let informs_intrinsic = matches!(ty, Type::METADATA | Type::TOKEN) && matches!(op, Op::Call(_));
            if !informs_intrinsic
                && checked.insert(ty)
                && let Err(message) = shape::check(self.cx, ty)
            {
                self.fail(Type::VOID, message);
                return false;
            }
        }
        true
    }

    fn lower_any_call(&self, inst: Inst, ty: Type) -> Value {
        let (callee, args) = {
            let f = self.f();
            let call = f.call(inst).expect("the instruction is a call");
            (call.callee, Values::from_slice(call.args))
        };
        if let Some(id) = callee.as_intrinsic() {
            self.intrinsic(id, ty, &args)
        } else if let Some(name) = scan::intrinsic_name(self.cx, callee) {
            self.named_intrinsic(&String::from_utf8_lossy(name), ty, &args)
        } else if let Some(Const::Asm(assembly)) = self.cx.constant(callee) {
            self.lower_assembly(assembly, ty, &args)
        } else {
            self.lower_call(inst, ty, callee, &args)
        }
    }

    fn fill_phi(&self, phi: Inst, phis: &[Value]) {
        let incoming: Vec<_> = self.f().incoming(phi).collect();
        // Edges from one block must agree on their values, also where a constant takes instructions to build.
        let mut by_origin = FxHashMap::default();
        for (value, origin) in incoming {
            if self.error.get().is_some() {
                return;
            }
            self.point.set(self.f().terminator(origin));
            let leaves = by_origin.entry(origin).or_insert_with(|| self.leaves(value));
            // Building them may have split the block.
            let origin = self.f().block_of(self.point.get());
            self.add_incoming(phis, leaves, origin);
        }
    }

    /// Erases what was replaced, and the new instructions that nothing turned out to need.
    fn clean_up(&self, replaced: &[Inst], first_new: usize) {
        let mut ed = self.ed();
        replaced.iter().for_each(|&inst| ed.truncate_operands(inst, 0));
        replaced.iter().for_each(|&inst| ed.erase(inst));
        ed.insts_since(first_new).rev().for_each(|inst| ed.erase_if_dead(inst));
    }
}

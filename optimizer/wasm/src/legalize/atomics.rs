//! Atomic operations. WebAssembly's are all sequentially consistent, so the orderings make no difference.
//!
//! Without the feature `atomics` there is one thread, and they are ordinary loads and stores.

use llathe_ir::{Access, AtomicOrdering, BinOp, IntPredicate, Intrinsic, Op, RmwOp, Type, Value};

use super::lowering::{Lowering, Values};
use crate::Features;
use crate::code::opcode::{self, Family, Opcode};
use crate::target_op::TargetOp;

fn single_instruction(op: RmwOp) -> Option<Family> {
    Some(match op {
        RmwOp::Add => opcode::ATOMIC_ADD,
        RmwOp::Sub => opcode::ATOMIC_SUB,
        RmwOp::And => opcode::ATOMIC_AND,
        RmwOp::Or => opcode::ATOMIC_OR,
        RmwOp::Xor => opcode::ATOMIC_XOR,
        RmwOp::Xchg => opcode::ATOMIC_XCHG,
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    /// Lowers an atomic load or store, `atomicrmw`, `cmpxchg` or `fence`.
    pub fn lower_atomic(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if !self.features.contains(Features::ATOMICS) {
            self.output.borrow_mut().assumes_one_thread = true;
            return self.for_one_thread(op, ty, operands);
        }
        match (op, operands) {
            (Op::Load(access), &[pointer]) => self.atomic_access(opcode::ATOMIC_LOAD, ty, access, pointer, &[]),
            (Op::Store(access), &[value, pointer]) => {
                self.atomic_access(opcode::ATOMIC_STORE, self.type_of(value), access, pointer, &[value])
            }
            (Op::AtomicRmw(op, access), &[pointer, value]) => match single_instruction(op) {
                Some(family) => self.atomic_access(family, ty, access, pointer, &[value]),
                None => self.modify_in_loop(op, pointer, value, access),
            },
            (Op::CmpXchg { access, .. }, &[pointer, expected, new]) => {
                let old =
                    self.atomic_access(opcode::ATOMIC_CMPXCHG, self.type_of(new), access, pointer, &[expected, new]);
                self.join(ty, [old, self.icmp(IntPredicate::Eq, old, expected)])
            }
            _ => self.atomic_instruction(opcode::ATOMIC_FENCE, 0, Type::VOID, &[]),
        }
    }

    fn for_one_thread(&self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match (op, operands) {
            (Op::Load(access), &[pointer]) => self.lower_load(ty, pointer, access),
            (Op::Store(access), &[value, pointer]) => self.lower_store(value, pointer, access),
            (Op::AtomicRmw(op, access), &[pointer, value]) => {
                let old = self.load_piece(ty, pointer, 0, access);
                self.store_piece(self.modified(op, old, value), pointer, 0, access);
                old
            }
            // A failure writes the old value back, which no other thread is there to see.
            (Op::CmpXchg { access, .. }, &[pointer, expected, new]) => {
                let old = self.load_piece(self.type_of(new), pointer, 0, access);
                let matches = self.icmp(IntPredicate::Eq, old, expected);
                self.store_piece(self.select(matches, new, old), pointer, 0, access);
                self.join(ty, [old, matches])
            }
            _ => self.nothing(),
        }
    }

    fn atomic_instruction(&self, opcode: Opcode, size_log2: u32, ty: Type, operands: &[Value]) -> Value {
        self.emit_legal(TargetOp::Instruction(opcode, size_log2).into(), ty, operands)
    }

    /// One instruction on the bits of a `ty`. Gives what was in memory, unless it is a store.
    fn atomic_access(&self, family: Family, ty: Type, access: Access, pointer: Value, values: &[Value]) -> Value {
        let width = self.cx.size_in_bits(ty).unwrap_or(0) as u32;
        let Some(opcode) = family.at(width).filter(|_| access.align.bytes() * 8 >= width.into()) else {
            return self.fail(ty, "an atomic operation needs 1, 2, 4 or 8 bytes that are aligned to their size");
        };
        let (bits, register) = (Type::int(width), Type::int(width.max(32)));
        let operand = |&value: &Value| self.resize(self.bitcast(self.bits_of(value), bits), register, false);
        let operands: Values = [pointer].into_iter().chain(values.iter().map(operand)).collect();
        let result = if opcode.pushes() == 0 { Type::VOID } else { register };
        let old = self.atomic_instruction(opcode, (width / 8).ilog2(), result, &operands);
        if opcode.pushes() == 0 {
            return old;
        }
        self.with_bits(ty, self.bitcast(self.resize(old, bits, false), self.int_type(ty, self.width(ty))))
    }

    /// Tries until no other thread has come between the read and the write.
    fn modify_in_loop(&self, op: RmwOp, pointer: Value, value: Value, access: Access) -> Value {
        let (ty, point) = (self.type_of(value), self.point.get());
        let (_, _, latch) = self.open_loop(point);
        self.point.set(latch);
        let bits = Type::int(self.cx.size_in_bits(ty).unwrap_or(1) as u32);
        let expected = self.atomic_access(opcode::ATOMIC_LOAD, bits, access, pointer, &[]);
        let old = self.bitcast(expected, ty);
        let found = self.atomic_access(
            opcode::ATOMIC_CMPXCHG,
            bits,
            access,
            pointer,
            &[expected, self.modified(op, old, value)],
        );
        let again = self.icmp(IntPredicate::Ne, found, expected);
        self.ed().set_operand(latch, 0, again);
        self.point.set(point);
        old
    }

    /// `memory.atomic.notify`, `wait32` or `wait64`, if the arguments are those that it takes.
    pub fn synchronize(&self, opcode: Opcode, args: &[Value]) -> Option<Value> {
        let is_wide = opcode == opcode::ATOMIC_WAIT.1;
        let wanted = [Type::PTR, if is_wide { Type::I64 } else { Type::I32 }, Type::I64];
        let fits = args.iter().map(|&arg| self.type_of(arg)).eq(wanted.into_iter().take(opcode.pops()));
        fits.then(|| self.atomic_instruction(opcode, 2 + u32::from(is_wide), Type::I32, args))
    }

    /// Changes memory, and gives a byte that says whether the new value meets the condition with x86's number.
    pub fn atomic_flag(&self, op: RmwOp, args: &[Value]) -> Option<Value> {
        let &[pointer, value, condition] = args else { return None };
        let ty = Some(self.type_of(value)).filter(|ty| ty.is_int() && self.type_of(pointer) == Type::PTR)?;
        let predicate = match self.cx.as_u64(condition)? {
            4 => IntPredicate::Eq,
            5 => IntPredicate::Ne,
            8 => IntPredicate::Slt,
            9 => IntPredicate::Sge,
            _ => return None,
        };
        let access = Access { ordering: Some(AtomicOrdering::SeqCst), ..Access::plain(self.cx.abi_align(ty)) };
        let old = self.lower_atomic(Op::AtomicRmw(op, access), ty, &[pointer, value]);
        Some(self.resize(self.test(predicate, self.modified(op, old, value), 0), Type::I8, false))
    }

    /// What `atomicrmw` writes.
    fn modified(&self, op: RmwOp, old: Value, value: Value) -> Value {
        use IntPredicate::{Eq, Uge, Ugt};
        let ty = self.type_of(value);
        let combine = |id| self.compute(id, &[old, value]);
        match op {
            RmwOp::Xchg => value,
            RmwOp::Add => self.add(old, value),
            RmwOp::Sub => self.sub(old, value),
            RmwOp::And => self.and(old, value),
            RmwOp::Nand => self.not(self.and(old, value)),
            RmwOp::Or => self.or(old, value),
            RmwOp::Xor => self.xor(old, value),
            RmwOp::FAdd => self.binary(BinOp::FAdd, old, value),
            RmwOp::FSub => self.binary(BinOp::FSub, old, value),
            RmwOp::Max => combine(Intrinsic::SMax),
            RmwOp::Min => combine(Intrinsic::SMin),
            RmwOp::UMax => combine(Intrinsic::UMax),
            RmwOp::UMin => combine(Intrinsic::UMin),
            RmwOp::FMax => combine(Intrinsic::MaxNum),
            RmwOp::FMin => combine(Intrinsic::MinNum),
            RmwOp::FMaximum => combine(Intrinsic::Maximum),
            RmwOp::FMinimum => combine(Intrinsic::Minimum),
            RmwOp::USubSat => combine(Intrinsic::USubSat),
            RmwOp::USubCond => self.select(self.icmp(Uge, old, value), self.sub(old, value), old),
            RmwOp::UIncWrap => {
                self.select(self.icmp(Uge, old, value), self.cx.zero(ty), self.binary_with(BinOp::Add, old, 1))
            }
            RmwOp::UDecWrap => {
                let wraps = self.or(self.test(Eq, old, 0), self.icmp(Ugt, old, value));
                self.select(wraps, value, self.binary_with(BinOp::Add, old, -1))
            }
            _ => self.fail(ty, format!("`atomicrmw {op}` cannot be compiled to WebAssembly")),
        }
    }
}

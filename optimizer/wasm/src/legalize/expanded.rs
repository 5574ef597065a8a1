//! Emits the [expansions](llathe_ir::expand) of intrinsics.

use llathe_ir::expand::{self, Action, Refusal};
use llathe_ir::{Access, Align, BinOp, IntPredicate, Op, Type, Value, ValueKind};

use super::lowering::{Lowering, Values};

impl Lowering<'_, '_> {
    /// Lowers a call of the intrinsic with this name, which has no `llvm.`.
    pub fn expand(&self, name: &str, ty: Type, args: &[Value]) -> Value {
        let types: Vec<Type> = args.iter().map(|&arg| self.type_of(arg)).collect();
        let expansion = match expand::intrinsic(self.cx, format!("llvm.{name}").as_bytes(), ty, args, &types) {
            Ok(expansion) => expansion,
            Err(refusal) => {
                let how = if refusal == Refusal::Arguments { " with these arguments" } else { "" };
                return self.fail(ty, format!("the intrinsic llvm.{name} cannot be compiled to WebAssembly{how}"));
            }
        };
        let mut values = args.to_vec();
        let get = |values: &[Value], operand: Value| match operand.kind() {
            ValueKind::Param(index) => values[index as usize],
            _ => operand,
        };
        for step in &expansion.steps {
            let operands: Values = step.operands.iter().map(|&operand| get(&values, operand)).collect();
            values.push(self.apply(step.ty, || self.perform(step.action, step.ty, &operands)));
        }
        expansion.result.map_or(self.nothing(), |result| get(&values, result))
    }

    fn perform(&self, action: Action, ty: Type, operands: &[Value]) -> Value {
        match (action, operands) {
            (Action::Op(Op::Select), &[_, yes, no]) if self.cx.is_undef_or_poison(no) => yes,
            (Action::Op(op), _) => self.emit(op, ty, operands),
            (Action::Intrinsic(id), _) => self.intrinsic(id, ty, operands),
            (Action::Build, _) => self.with_elements(ty, operands),
            (Action::Splat, &[scalar]) => self.splat(ty, scalar),
            (Action::LoadIf, &[Value::FALSE, _]) => self.cx.poison(ty),
            (Action::StoreIf, &[Value::FALSE, ..]) => self.nothing(),
            (Action::LoadIf, &[is_on, pointer]) => self.load(ty, self.address_if(is_on, pointer, ty), Align::ONE),
            (Action::StoreIf, &[is_on, pointer, value]) => {
                self.store(value, self.address_if(is_on, pointer, self.type_of(value)), Align::ONE)
            }
            (Action::Fill, &[pointer, value, count, volatile]) => self.fill(pointer, value, count, volatile),
            _ => unreachable!("the steps of an expansion have been checked"),
        }
    }

    /// An access that is off goes to scratch memory, which saves a branch.
    fn address_if(&self, is_on: Value, pointer: Value, ty: Type) -> Value {
        if is_on == Value::TRUE {
            return pointer;
        }
        self.select(is_on, pointer, self.scratch(self.cx.store_size(ty).unwrap_or(0), Align::ONE))
    }

    /// The loop runs at least once, so with no elements its one store is off.
    fn fill(&self, pointer: Value, value: Value, count: Value, volatile: Value) -> Value {
        // The pointers of a retargeted module have an upper half in memory, which must be written too.
        let is_padded = self.type_of(value).is_ptr() && self.cx.alloc_size(self.type_of(value)) == Some(8);
        let value = if is_padded { self.with_width(self.bits_of(value), 64, false) } else { value };
        let (ty, point) = (self.type_of(value), self.point.get());
        let count = self.with_width(count, 32, false);
        let start = self.address_if(self.test(IntPredicate::Ne, count, 0), pointer, ty);
        let (before, body, latch) = self.open_loop(point);
        let (index, phis) = self.add_phis(body, Type::I32);
        self.point.set(latch);
        let access = Access { volatile: volatile == Value::TRUE, ..Access::plain(Align::ONE) };
        self.store_piece(value, self.emit(Op::Gep(ty), self.type_of(start), &[start, index]), 0, access);
        let next = self.binary_with(BinOp::Add, index, 1);
        let again = self.icmp(IntPredicate::Ult, next, count);
        self.ed().set_operand(latch, 0, again);
        let end = self.f().block_of(latch);
        self.add_incoming(&phis, &[self.number(index, 0)], before);
        self.add_incoming(&phis, &[next], end);
        self.point.set(point);
        self.nothing()
    }
}

//! `llvm.masked.load` and `llvm.masked.store`, which take one access where they can and a loop over lanes otherwise.

use llathe_ir::IntPredicate::{Eq, Ne, Ugt};
use llathe_ir::{Align, BinOp, Intrinsic, Op, Type, Value};

use crate::legalize::lowering::Lowering;

/// Memory ends at a multiple of this.
const PAGE: u32 = 1 << 16;

impl Lowering<'_, '_> {
    /// A bit for each lane that is on, and the bytes of the vector. Constant masks and few lanes are better expanded.
    fn lanes_on(&self, vector: Value, mask: Value) -> Option<(Value, u32)> {
        let (ty, len) = (self.type_of(vector), self.len(self.type_of(vector)));
        let is_apt = !mask.is_const() && (3..=32).contains(&len) && !self.cx.scalar_type(ty).is_ptr();
        let bits = self.packed_bits(ty).filter(|_| is_apt)?;
        Some((self.with_width(self.mask_to_int(mask), 32, false), bits / 8 * len))
    }

    pub fn masked_store(&self, vector: Value, pointer: Value, mask: Value) -> Option<Value> {
        let (ty, (on, bytes)) = (self.type_of(vector), self.lanes_on(vector, mask)?);
        let some = || {
            let slot = self.scratch(bytes.into(), Align::covering(16));
            self.store(vector, slot, Align::covering(16));
            self.copy_lanes(ty, on, slot, pointer);
        };
        let all = || _ = self.store(vector, pointer, Align::ONE);
        let any = || self.branch(self.test(Eq, on, (1 << self.len(ty)) - 1), &all, &some);
        self.branch(self.test(Ne, on, 0), &any, &|| {});
        Some(self.nothing())
    }

    /// Reading the lanes that are off cannot trap if they share a page with one that is on, and nothing can observe it.
    pub fn masked_load(&self, pointer: Value, mask: Value, otherwise: Value) -> Option<Value> {
        let (ty, (on, bytes)) = (self.type_of(otherwise), self.lanes_on(otherwise, mask)?);
        let slot = self.scratch(bytes.into(), Align::covering(16));
        let crosses =
            self.test(Ugt, self.binary_with(BinOp::And, self.bits_of(pointer), PAGE - 1), (PAGE - bytes).into());
        let copy = || self.branch(self.test(Ne, on, 0), &|| self.copy_lanes(ty, on, pointer, slot), &|| {});
        self.branch(crosses, &copy, &|| {});
        let source = self.select(crosses, slot, self.select(self.test(Ne, on, 0), pointer, slot));
        let loaded = self.load(ty, source, Align::ONE);
        Some(if self.cx.is_undef_or_poison(otherwise) { loaded } else { self.select(mask, loaded, otherwise) })
    }

    /// Copies the lanes of a `ty` that have a bit in `on`, which is not zero.
    fn copy_lanes(&self, ty: Type, on: Value, from: Value, to: Value) {
        let (point, lane) = (self.point.get(), Type::int(self.width(ty)));
        let (before, body, latch) = self.open_loop(point);
        let (left, phis) = self.add_phis(body, Type::I32);
        self.point.set(latch);
        let offset = self.shift_left(self.compute(Intrinsic::Cttz, &[left, Value::TRUE]), (self.width(ty) / 8).ilog2());
        let [from, to] = [from, to].map(|base| self.emit(Op::Gep(Type::I8), Type::PTR, &[base, offset]));
        self.store(self.load(lane, from, Align::ONE), to, Align::ONE);
        let next = self.and(left, self.binary_with(BinOp::Add, left, -1));
        let again = self.test(Ne, next, 0);
        self.ed().set_operand(latch, 0, again);
        self.add_incoming(&phis, &[on], before);
        self.add_incoming(&phis, &[next], body);
        self.point.set(point);
    }
}

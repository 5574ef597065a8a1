//! Loads that go straight into a vector, in place of the SIMD instructions that would spread them.

use cranelift_entity::EntityRef;
use llathe_ir::{Inst, Op as IrOp};

use super::memory::Place;
use super::{Selected, Selector};
use crate::ValType;
use crate::legalize::{extending_load, splatting_load};
use crate::ssa::Kind;

impl Selector<'_> {
    /// Selects a load whose only use is a splat, or a splat and then an extension. Those get their result here.
    pub(super) fn select_vector_load(&mut self, load: Inst, place: Place) -> Option<Selected> {
        let f = self.f;
        let only_user = |inst: Inst| {
            let user = f.users(inst).next().filter(|_| f.has_one_use(inst))?;
            if let IrOp::Target { opcode, .. } = f.op(user) { Some((user, opcode)) } else { None }
        };
        let (splat, opcode) = only_user(load)?;
        let (opcode, bytes) = splatting_load(opcode)?;
        let extension = only_user(splat).and_then(|(user, opcode)| Some((user, extending_load(opcode)?)));
        let (last, opcode) = extension.filter(|_| bytes == 8).unwrap_or((splat, opcode));
        let (base, op) = self.access(opcode, place, 0, bytes);
        let kind = if place.volatile { Kind::Write } else { Kind::Read };
        let vector = Selected::plain(self.emit(kind, op, Some(ValType::V128), &[base]));
        (self.results[splat.index()], self.results[last.index()]) = (vector, vector);
        Some(vector)
    }
}

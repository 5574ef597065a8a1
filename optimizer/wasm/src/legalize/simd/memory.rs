//! Loading and storing registers. A last one that is not full goes in pieces, so that no byte beyond it is touched.

use llathe_ir::{Access, Op, Type, Value};

use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::memory::piece;

/// The offset and size of the pieces of a register's first `bytes`. Each piece is a lane of its own size.
fn pieces(bytes: u32) -> impl Iterator<Item = (u32, u32)> {
    [8, 4, 2, 1].into_iter().filter(move |size| bytes & size != 0).map(move |size| (bytes & !(2 * size - 1), size))
}

impl Lowering<'_, '_> {
    pub fn load_registers(&self, bytes: u32, pointer: Value, access: Access) -> Values {
        let load = |start: u32| {
            if bytes - start >= 16 {
                let address = self.offset(pointer, start.into());
                return self.emit_legal(Op::Load(piece(access, start.into())), self.register, &[address]);
            }
            pieces(bytes - start).fold(self.nothing(), |register, (offset, size)| {
                let lane = self.load_piece(Type::int(8 * size), pointer, (start + offset).into(), access);
                if offset == 0 { self.build_register(&[lane]) } else { self.with_lane(register, lane, offset / size) }
            })
        };
        (0..bytes).step_by(16).map(load).collect()
    }

    pub fn store_registers(&self, registers: &[Value], bytes: u32, pointer: Value, access: Access) {
        for (&register, start) in registers.iter().zip((0..bytes).step_by(16)) {
            if bytes - start >= 16 {
                let address = self.offset(pointer, start.into());
                self.emit_legal(Op::Store(piece(access, start.into())), Type::VOID, &[register, address]);
                continue;
            }
            for (offset, size) in pieces(bytes - start) {
                let known =
                    register.is_const().then(|| crate::legalize::vector_bits(self.cx, register) >> (8 * offset));
                let ty = Type::int(8 * size);
                let lane = known
                    .map_or_else(|| self.read_lane(register, ty, offset / size), |bits| self.cx.int(ty, bits as i64));
                self.store_piece(lane, pointer, (start + offset).into(), access);
            }
        }
    }
}

//! Loads, stores and addresses.

use llathe_ir::{Access, Align, BinOp, Op, Type, Value};

use super::lowering::{Lowering, Values};
use super::shape::{Shape, limb_types};

/// The access to a piece at `offset` in a larger one.
pub(super) fn piece(access: Access, offset: u64) -> Access {
    Access { volatile: access.volatile, ..Access::plain(access.align.at_offset(offset)) }
}

impl Lowering<'_, '_> {
    pub fn load(&self, ty: Type, pointer: Value, align: Align) -> Value {
        self.emit(Op::Load(Access::plain(align)), ty, &[pointer])
    }

    pub fn store(&self, value: Value, pointer: Value, align: Align) -> Value {
        self.emit(Op::Store(Access::plain(align)), Type::VOID, &[value, pointer])
    }

    /// The address `offset` bytes further into an object.
    pub fn offset(&self, pointer: Value, offset: u64) -> Value {
        self.ed().before(self.point.get()).field_address(pointer, offset)
    }

    pub fn load_piece(&self, ty: Type, pointer: Value, offset: u64, access: Access) -> Value {
        self.emit(Op::Load(piece(access, offset)), ty, &[self.offset(pointer, offset)])
    }

    pub fn store_piece(&self, value: Value, pointer: Value, offset: u64, access: Access) -> Value {
        self.emit(Op::Store(piece(access, offset)), Type::VOID, &[value, self.offset(pointer, offset)])
    }

    /// The type and offset of each part of a `ty`, unless its lanes are packed bit by bit or lie in registers.
    fn pieces(&self, ty: Type) -> Option<Vec<(Type, u64)>> {
        match self.shape(ty) {
            Shape::Wide(width) => Some(limb_types(width).zip((0..).step_by(8)).collect()),
            Shape::Soft(width) => Some(vec![(Type::int(width), 0)]),
            Shape::Members(len) | Shape::Lanes(len) => {
                (0..len.into()).map(|index| self.cx.element_offset(ty, index)).collect()
            }
            Shape::Legal | Shape::Packed { .. } | Shape::Mask(_) => None,
        }
    }

    pub fn lower_load(&self, ty: Type, pointer: Value, access: Access) -> Value {
        match (self.shape(ty), self.pieces(ty)) {
            (_, Some(pieces)) => {
                self.join(ty, pieces.into_iter().map(|(ty, offset)| self.load_piece(ty, pointer, offset, access)))
            }
            (Shape::Legal, _) => self.load_piece(ty, pointer, 0, access),
            (Shape::Packed { lane_bits, len }, _) => {
                self.join(ty, self.load_registers(lane_bits / 8 * len, pointer, access))
            }
            // The bits past the last lane may hold anything, unlike those of an integer.
            _ => {
                let bytes = Type::int(self.width(self.whole_type(ty)).next_multiple_of(8));
                self.bitcast(self.resize(self.load_piece(bytes, pointer, 0, access), self.whole_type(ty), false), ty)
            }
        }
    }

    pub fn lower_store(&self, value: Value, pointer: Value, access: Access) -> Value {
        let ty = self.type_of(value);
        match (self.shape(ty), self.pieces(ty)) {
            (_, Some(pieces)) => {
                for (part, (_, offset)) in self.parts(value).into_iter().zip(pieces) {
                    if access.volatile || !self.cx.is_undef_or_poison(part) {
                        self.store_piece(part, pointer, offset, access);
                    }
                }
            }
            (Shape::Legal, _) => drop(self.store_piece(value, pointer, 0, access)),
            (Shape::Packed { lane_bits, len }, _) => {
                self.store_registers(&self.parts(value), lane_bits / 8 * len, pointer, access);
            }
            _ => drop(self.store_piece(self.bitcast(value, self.whole_type(ty)), pointer, 0, access)),
        }
        self.nothing()
    }

    /// A `getelementptr` with wide indices or on vectors.
    pub fn lower_gep(&self, source: Type, ty: Type, operands: &[Value]) -> Value {
        let (base, indices) = (operands[0], &operands[1..]);
        if !ty.is_vector() {
            let narrow = |&index: &Value| self.with_width(index, self.width_of(index).min(32), true);
            return self.emit(
                Op::Gep(source),
                ty,
                &[base].into_iter().chain(indices.iter().map(narrow)).collect::<Values>(),
            );
        }
        let Some(offset) = self.cx.gep_offset(ty, source, indices) else {
            return self.fail(ty, "an element whose size is not fixed cannot be addressed");
        };
        let words = self.int_type(ty, 32);
        let as_words = |value: Value| {
            let word = self.with_width(self.bits_of(value), 32, true);
            if self.type_of(word).is_vector() { word } else { self.splat(words, word) }
        };
        let mut address = as_words(base);
        let terms = offset.scaled.iter().map(|&(index, scale)| match scale.is_power_of_two() && scale < 1 << 32 {
            true => self.shift_left(as_words(index), scale.ilog2()),
            false => self.binary_with(BinOp::Mul, as_words(index), scale as i64),
        });
        for term in terms.chain((offset.constant != 0).then(|| self.cx.int(words, offset.constant))) {
            address = self.add(address, term);
        }
        self.with_bits(ty, address)
    }
}

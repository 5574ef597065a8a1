//! Loads, stores and addresses.

use llathe_ir::{Access, Align, BinOp, Op, Type, Value};

use super::lowering::{Lowering, Values};
use super::shape::{Shape, limb_types};

/// The access to a piece at `offset` in a larger one.
pub(super) fn piece(access: Access, offset: u64) -> Access {
    Access { volatile: access.volatile, ..Access::plain(access.align.at_offset(offset)) }
}

/// Where the lanes of a masked access are.
#[derive(Clone, Copy)]
pub(super) enum Addresses {
    /// Side by side from a pointer on.
    Consecutive(Value),
    /// The same, but only the lanes that are enabled take up room.
    Compressed(Value),
    /// At the lanes of a vector of pointers.
    Scattered(Value),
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
            _ => self.bitcast(self.load_piece(self.whole_type(ty), pointer, 0, access), ty),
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

    /// The address of each lane of a masked access. Those that are off get scratch memory, which saves a branch each.
    fn masked_addresses(&self, element: Type, addresses: Addresses, enabled: &[Value]) -> Values {
        let Some(size) = self.cx.size_in_bits(element).filter(|bits| bits % 8 == 0).map(|bits| bits / 8) else {
            return Values::from_elem(
                self.fail(Type::PTR, "the lanes of a masked access must be whole bytes"),
                enabled.len(),
            );
        };
        let [zero, stride] = [0, size as i64].map(|number| self.cx.int(Type::I32, number));
        let mut offset = zero;
        let address = |(index, &on): (usize, &Value)| {
            let (base, step) = match addresses {
                Addresses::Consecutive(base) => (base, stride),
                Addresses::Compressed(base) => (base, self.select(on, stride, zero)),
                Addresses::Scattered(pointers) => (self.lane(pointers, index as u32), zero),
            };
            let address = self.emit(Op::Gep(Type::I8), self.type_of(base), &[base, offset]);
            offset = self.add(offset, step);
            self.select(on, address, self.scratch(size, Align::ONE))
        };
        enabled.iter().enumerate().map(address).collect()
    }

    pub fn masked_load(&self, addresses: Addresses, mask: Value, otherwise: Value) -> Value {
        let ty = self.type_of(otherwise);
        let element = self.cx.scalar_type(ty);
        let addresses = self.masked_addresses(element, addresses, &self.elements(mask));
        let lanes: Values = addresses.into_iter().map(|address| self.load(element, address, Align::ONE)).collect();
        self.select(mask, self.with_elements(ty, &lanes), otherwise)
    }

    pub fn masked_store(&self, value: Value, addresses: Addresses, mask: Value) -> Value {
        let element = self.cx.scalar_type(self.type_of(value));
        let addresses = self.masked_addresses(element, addresses, &self.elements(mask));
        for (lane, address) in self.elements(value).into_iter().zip(addresses) {
            self.store(lane, address, Align::ONE);
        }
        self.nothing()
    }
}

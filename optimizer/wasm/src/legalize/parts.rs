//! Taking values of illegal type apart, and putting them together.
//!
//! A value that is put together is an instruction in no block, which only serves as the key to its parts.

use llathe_ir::{Block, Op, Type, Value};

use super::abi::element_type;
use super::lowering::{Lowering, Values};
use super::shape::{Shape, limb_types, natural_mask_bits, register_count};

/// The parts of a value, as its [`Shape`] describes them.
#[derive(Clone, Default)]
pub(super) struct Split {
    pub parts: Values,
    /// The lane width of a mask.
    pub mask_bits: u32,
    /// The scalar in every lane of a vector, if that is known.
    pub splat: Option<Value>,
    /// The packed vector that this one is an extension of, and whether that is signed.
    pub extends: Option<(Value, bool)>,
}

impl Lowering<'_, '_> {
    /// The value with these parts.
    pub fn join(&self, ty: Type, parts: impl IntoIterator<Item = Value>) -> Value {
        self.join_split(ty, Split { parts: parts.into_iter().collect(), ..Split::default() })
    }

    pub fn join_split(&self, ty: Type, split: Split) -> Value {
        self.spend(split.parts.len() / 8);
        let key = self.ed().create(Op::Freeze, ty, &[]).into();
        self.splits.borrow_mut().insert(key, split);
        key
    }

    /// Gives `key` the parts of `value`.
    pub fn alias(&self, key: Value, value: Value) {
        let split = self.split(value);
        self.splits.borrow_mut().insert(key, split);
    }

    pub fn split(&self, value: Value) -> Split {
        let known = self.splits.borrow().get(&value).cloned();
        let split = known.unwrap_or_else(|| self.split_constant(value));
        self.spend(split.parts.len() / 8);
        split
    }

    pub fn parts(&self, value: Value) -> Values {
        self.split(value).parts
    }

    /// One part, in constant time.
    pub fn part(&self, value: Value, index: usize) -> Value {
        let known = self.splits.borrow().get(&value).map(|split| split.parts[index]);
        known.unwrap_or_else(|| self.split_constant(value).parts[index])
    }

    fn split_constant(&self, value: Value) -> Split {
        let (cx, ty) = (self.cx, self.type_of(value));
        if let Some(expr) = cx.as_expr(value) {
            return self.split(self.emit(expr.op, ty, &expr.operands));
        }
        let elements = |len: u32| -> Values {
            let element = |index| cx.element(value, u64::from(index));
            (0..len).map(|index| element(index).unwrap_or_else(|| cx.poison(element_type(cx, ty, index)))).collect()
        };
        let parts = match self.shape(ty) {
            Shape::Wide(width) => {
                let int = cx.as_int(value);
                let word = |index: usize| int.as_ref().map_or(0, |int| int.words()[index] as i64);
                limb_types(width).enumerate().map(|(index, ty)| cx.int(ty, word(index))).collect()
            }
            Shape::Soft(width) => {
                let bits = llathe_ir::ApInt::from_u128(width, cx.as_float(value).unwrap_or(0));
                Values::from_elem(cx.ap_int(bits), 1)
            }
            Shape::Members(len) | Shape::Lanes(len) => elements(len),
            Shape::Packed { len, .. } | Shape::Mask(len) => {
                return Split { splat: cx.splat_value(value), ..self.split_from_lanes(ty, &elements(len)) };
            }
            Shape::Legal => Values::from_elem(value, 1),
        };
        Split { parts, ..Split::default() }
    }

    /// The legal values that make up `value`. Masks have their natural lane width, so equal types give equal lists.
    pub fn leaves(&self, value: Value) -> Values {
        match self.shape(self.type_of(value)) {
            Shape::Legal => Values::from_elem(value, 1),
            Shape::Wide(_) | Shape::Packed { .. } => self.parts(value),
            Shape::Mask(len) => self.mask_registers(value, natural_mask_bits(len)),
            Shape::Soft(_) | Shape::Members(_) | Shape::Lanes(_) => {
                self.parts(value).into_iter().flat_map(|part| self.leaves(part)).collect()
            }
        }
    }

    /// The value whose leaves `leaf` makes, given their types in order.
    pub fn assemble(&self, ty: Type, leaf: &mut dyn FnMut(Type) -> Value) -> Value {
        match self.shape(ty) {
            Shape::Legal => leaf(ty),
            Shape::Wide(width) => self.join(ty, limb_types(width).map(leaf)),
            Shape::Soft(width) => self.join(ty, [self.assemble(Type::int(width), leaf)]),
            Shape::Members(len) | Shape::Lanes(len) => {
                self.join(ty, (0..len).map(|index| self.assemble(element_type(self.cx, ty, index), leaf)))
            }
            Shape::Packed { lane_bits, len } => {
                self.join(ty, (0..register_count(lane_bits, len)).map(|_| leaf(self.register)))
            }
            Shape::Mask(len) => {
                let bits = natural_mask_bits(len);
                self.join_mask(len, bits, (0..register_count(bits, len)).map(|_| leaf(self.register)))
            }
        }
    }

    /// Combines values of type `ty` leaf by leaf.
    pub fn map_leaves(&self, ty: Type, values: &[Value], combine: impl Fn(Type, &[Value]) -> Value) -> Value {
        let lists: Vec<Values> = values.iter().map(|&value| self.leaves(value)).collect();
        let mut index = 0;
        self.assemble(ty, &mut |ty| {
            index += 1;
            combine(ty, &lists.iter().map(|list| list[index - 1]).collect::<Values>())
        })
    }

    /// Adds an empty phi for each leaf of a `ty`. Gives their joint value, and the phis.
    pub fn add_phis(&self, block: Block, ty: Type) -> (Value, Values) {
        let mut phis = Values::new();
        let value = self.assemble(ty, &mut |ty| {
            let phi = self.ed().add_phi(block, ty).into();
            phis.push(phi);
            phi
        });
        self.spend(phis.len());
        (value, phis)
    }

    pub fn add_incoming(&self, phis: &[Value], leaves: &[Value], origin: Block) {
        self.spend(phis.len());
        for (phi, &leaf) in phis.iter().filter_map(|phi| phi.as_inst()).zip(leaves) {
            self.ed().add_incoming(phi, leaf, origin);
        }
    }
}

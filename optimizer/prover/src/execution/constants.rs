//! Types as lists of scalars, and the values of constants.

use llathe_ir::{ApInt, Const, GlobalKind, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::{Execution, Result, Scalars, unsupported};
use crate::terms::{Place, Scalar, Term};

/// The most scalars in a value, and the most bits in a scalar.
const MAX_SCALARS: usize = 256;
pub(super) const MAX_WIDTH: u32 = 1 << 14;

/// The type of each scalar in a value, with its offset in memory.
pub(super) type ScalarTypes = SmallVec<[(Type, u64); 1]>;

impl Execution<'_, '_> {
    pub(super) fn scalar_types(&self, ty: Type) -> Result<ScalarTypes> {
        let (mut found, mut work) = (ScalarTypes::new(), SmallVec::<[_; 1]>::from([(ty, 0)]));
        for _ in 0..4 * MAX_SCALARS {
            let Some((ty, offset)) = work.pop() else { return Ok(found) };
            match self.cx.type_kind(ty) {
                TypeKind::Void | TypeKind::Metadata => {}
                _ if found.len() == MAX_SCALARS => break,
                _ if ty.is_scalar() => found.push((self.width_of(ty).map(|_| ty)?, offset)),
                _ => {
                    let count = self.cx.element_count(ty).filter(|&it| it <= MAX_SCALARS as u64);
                    let Some(count) = count.filter(|_| self.cx.store_size(ty).is_some()) else { break };
                    for index in (0..count).rev() {
                        // Lanes that are not whole bytes have no offset, and go to memory as one integer.
                        let lane = || self.cx.element_type(ty, index).map(|lane| (lane, 0));
                        work.extend(self.cx.element_offset(ty, index).or_else(lane).map(|it| (it.0, offset + it.1)));
                    }
                }
            }
        }
        unsupported("a type that has no fixed size, or is very large")
    }

    pub(super) fn width_of(&self, scalar: Type) -> Result<u32> {
        let layout = self.cx.data_layout();
        match self.cx.type_kind(scalar) {
            TypeKind::Int(width @ ..=MAX_WIDTH) => Ok(width),
            TypeKind::Float(kind) => Ok(kind.bits()),
            TypeKind::Ptr(0)
                if layout.index_bits(0) == self.pointer_bits() && (8..=64).contains(&self.pointer_bits()) =>
            {
                Ok(self.pointer_bits())
            }
            TypeKind::Ptr(_) => unsupported("other address spaces, or pointers that are more than an address"),
            _ => unsupported("a type that has no fixed size, or is very large"),
        }
    }

    /// The reader bounds how deeply constants nest.
    pub(super) fn constant(&mut self, value: Value) -> Result<Scalars> {
        if let Some(known) = self.constants.get(&value) {
            return Ok(known.clone());
        }
        let cx = self.cx;
        let (ty, constant) = (cx.const_type(value), cx.constant(value));
        let result = match constant {
            None | Some(Const::Metadata(_) | Const::Intrinsic(_) | Const::Asm(_)) => Scalars::new(),
            Some(Const::Int(bits)) => [Scalar::defined(self.width_of(ty).map(|_| self.terms.constant(bits))?)].into(),
            Some(Const::Float(bits)) => {
                [Scalar::defined(self.terms.constant(ApInt::from_u128(self.width_of(ty)?, bits)))].into()
            }
            Some(Const::Zero | Const::Undef | Const::Poison) => {
                let mut scalars = Scalars::new();
                for (ty, _) in self.scalar_types(ty)? {
                    let width = self.width_of(ty)?;
                    let zero = self.terms.int(width, 0);
                    scalars.push(match constant {
                        Some(Const::Undef) => self.undef(width),
                        Some(Const::Zero) if ty.is_ptr() => self.pointer_at(Scalar::defined(zero)),
                        _ => Scalar::new(zero, (constant == Some(Const::Poison)).into()),
                    });
                }
                scalars
            }
            Some(Const::Aggregate(_) | Const::Bytes(_) | Const::Splat(_)) => {
                let mut scalars = Scalars::new();
                for index in 0..self.scalar_types(ty).map(|_| cx.element_count(ty).unwrap_or(0))? {
                    scalars.extend(self.constant(cx.element(value, index).expect("the index is in range"))?);
                }
                scalars
            }
            Some(Const::Global(id)) => match cx.global(id).kind {
                GlobalKind::Alias(target) if !cx.global(id).is_interposable() && self.is_object(target) => {
                    self.constant(target)?
                }
                _ => [self.width_of(ty).and_then(|_| self.global_address(id))?].into(),
            },
            Some(Const::Expr(expr)) if expr.in_range.is_none() => {
                let mut args =
                    expr.operands.iter().map(|&operand| self.constant(operand)).collect::<Result<Vec<_>>>()?;
                let types: Vec<Type> = expr.operands.iter().map(|&operand| cx.const_type(operand)).collect();
                self.compute(expr.op, expr.flags, ty, &types, &mut args)?
            }
            Some(_) => return unsupported("the address of a block, `inrange`, or a constant of the target's own"),
        };
        self.constants.insert(value, result.clone());
        Ok(result)
    }

    fn is_object(&self, value: Value) -> bool {
        value.as_global().is_some_and(|id| !matches!(self.cx.global(id).kind, GlobalKind::Alias(_)))
    }

    /// An array with an initializer at `base`.
    pub(super) fn lay_out(&mut self, base: Term, initializer: Value) -> Result<Term> {
        let (cx, mut array, mut work) = (self.cx, self.terms.blank(), vec![(initializer, 0)]);
        while let Some((value, offset)) = work.pop() {
            self.spend(1)?;
            let (ty, place) = (cx.const_type(value), Place::anywhere(self.terms.offset(base, offset as i64)));
            match cx.constant(value) {
                Some(Const::Undef) => {}
                Some(Const::Zero) => {
                    let (len, zero) =
                        (self.terms.like(base, cx.store_size(ty).unwrap_or(0) as i64), self.terms.int(8, 0));
                    array = self.filled(array, place, len, Scalar::defined(zero));
                }
                Some(Const::Bytes(bytes)) => {
                    let bits = self.terms.constant(ApInt::from_le_bytes(8 * bytes.len() as u32, bytes));
                    array = self.terms.write(array, place, Scalar::defined(bits));
                }
                Some(Const::Aggregate(elements)) if ty.is_aggregate() => {
                    let start = |index| offset + cx.element_offset(ty, index).map_or(0, |element| element.1);
                    work.extend(elements.iter().copied().zip((0..).map(start)));
                }
                _ => {
                    let value = self.constant(value)?;
                    for (start, bytes) in self.encode(&value, ty)? {
                        let place = Place::anywhere(self.terms.offset(place.address, start as i64));
                        array = self.terms.write(array, place, bytes);
                    }
                }
            }
        }
        Ok(array)
    }
}

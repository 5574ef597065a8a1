//! Constants as bytes in memory.

use llathe_ir::{ApInt, BinOp, CastOp, Const, Context, Global, Op, Symbol, Type, Value};

use super::{Declarations, Target};
use crate::Error;
use crate::code::{Fixup, FixupKind};
use crate::output::Runs;
use crate::types::is_reference;

/// How deeply constant expressions may nest.
pub(crate) const MAX_EXPRESSION_DEPTH: u32 = llathe_ir::text::MAX_NESTING as u32;

/// A constant of the form `plus - minus + number`, which is all that a linker can work out.
#[derive(Clone, Copy, Default)]
pub(super) struct Linear {
    plus: Option<Global>,
    minus: Option<Global>,
    number: i64,
}

/// Gives the number of a label in a function.
type Labels<'a> = &'a dyn Fn(Global, Symbol) -> u32;

impl Linear {
    /// The global that a constant points into, and the offset.
    pub fn global_and_offset(cx: &Context, value: Value) -> Option<(Global, u32)> {
        let linear = Self::of(cx, value, &|_, _| 0, 0).filter(|linear| linear.minus.is_none())?;
        Some((linear.plus?, linear.number as u32))
    }

    fn of(cx: &Context, value: Value, labels: Labels, depth: u32) -> Option<Self> {
        let number = |number| Some(Self { number, ..Self::default() });
        let expr = match cx.constant(value)? {
            Const::Int(int) => return number(int.to_i64()?),
            Const::Zero | Const::Undef | Const::Poison => return number(0),
            Const::BlockAddress(function, label) => return number(labels(function, label).into()),
            Const::Global(id) | Const::DsoLocalEquivalent(id) | Const::NoCfi(id) => {
                return Some(Self { plus: Some(id), ..Self::default() });
            }
            Const::Expr(expr) if depth < MAX_EXPRESSION_DEPTH => expr,
            _ => return None,
        };
        let operand = |index: usize| Self::of(cx, expr.operands[index], labels, depth + 1);
        let first = operand(0)?;
        let bits = |value| cx.size_in_bits(cx.const_type(value));
        match expr.op {
            Op::Gep(source) => {
                let offset = cx.gep_offset(Type::PTR, source, &expr.operands[1..])?;
                offset.scaled.iter().try_fold(first.add(number(offset.constant)?)?, |sum, &(index, scale)| {
                    let index = Self::of(cx, index, labels, depth + 1)?;
                    sum.add(if scale == 1 { index } else { number(index.as_number()?.wrapping_mul(scale as i64))? })
                })
            }
            Op::Cast(CastOp::Trunc | CastOp::BitCast | CastOp::AddrSpaceCast) => Some(first),
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr) => {
                let unused = 64 - bits(expr.operands[0])?.min(64);
                first.as_number().map_or(Some(first), |it| number(((it as u64) << unused >> unused) as i64))
            }
            Op::Binary(BinOp::Add) => first.add(operand(1)?),
            Op::Binary(BinOp::Sub) => {
                let Self { plus, minus, number } = operand(1)?;
                first.add(Self { plus: minus, minus: plus, number: number.wrapping_neg() })
            }
            Op::Binary(BinOp::Xor) => number(first.as_number()? ^ operand(1)?.as_number()?),
            Op::Binary(BinOp::Mul) => number(first.as_number()?.wrapping_mul(operand(1)?.as_number()?)),
            _ => None,
        }
    }

    fn as_number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.number)
    }

    fn add(mut self, mut other: Self) -> Option<Self> {
        for (a, b) in [(&mut self.plus, &mut other.minus), (&mut self.minus, &mut other.plus)] {
            if a == b {
                (*a, *b) = (None, None);
            }
        }
        let only = |a: Option<Global>, b: Option<Global>| a.and(b).is_none().then_some(a.or(b));
        let number = self.number.wrapping_add(other.number);
        Some(Self { plus: only(self.plus, other.plus)?, minus: only(self.minus, other.minus)?, number })
    }
}

/// The lanes of a vector lie bit to bit, whatever their width.
pub(super) fn packed_lanes(cx: &Context, value: Value) -> Option<Vec<u8>> {
    let vector = cx.as_vector(cx.const_type(value))?;
    let width = cx.size_in_bits(vector.element)? as usize;
    let mut bytes = vec![0; (width * vector.len as usize).div_ceil(8)];
    for index in 0..vector.len as usize {
        let lane = match cx.constant(cx.element(value, index as u64)?)? {
            Const::Int(int) => int,
            Const::Float(bits) => ApInt::from_u128(128, bits),
            Const::Zero | Const::Undef | Const::Poison => continue,
            _ => return None,
        };
        for bit in (0..width).filter(|bit| lane.words()[bit / 64] >> (bit % 64) & 1 != 0) {
            bytes[(index * width + bit) / 8] |= 1 << ((index * width + bit) % 8);
        }
    }
    Some(bytes)
}

/// The contents of the variable `owner`, whose size fits in 32 bits.
pub(super) fn serialize(
    cx: &Context,
    initializer: Value,
    owner: Global,
    declarations: &Declarations,
) -> Result<(Runs, Vec<Fixup>), Error> {
    let mut writer = Writer { cx, owner, declarations, runs: Runs::default(), fixups: Vec::new() };
    let mut work = vec![(initializer, 0)];
    while let Some((value, offset)) = work.pop() {
        let ty = cx.const_type(value);
        match cx.constant(value) {
            Some(Const::Zero | Const::Undef | Const::Poison) => {}
            Some(Const::Int(int)) => writer.put(offset, &int.to_le_bytes()),
            Some(Const::Float(bits)) => writer.put(offset, &bits.to_le_bytes()),
            Some(Const::Bytes(bytes)) => writer.put(offset, bytes),
            _ if let Some(bytes) = packed_lanes(cx, value) => writer.put(offset, &bytes),
            Some(Const::Aggregate(_) | Const::Splat(_)) => {
                for index in (0..cx.element_count(ty).ok_or_else(not_constant)?).rev() {
                    let (_, within) = cx.element_offset(ty, index).ok_or_else(not_constant)?;
                    work.push((cx.element(value, index).ok_or_else(not_constant)?, offset + within as usize));
                }
            }
            _ => writer.put_symbolic(offset, value)?,
        }
    }
    Ok((writer.runs, writer.fixups))
}

fn not_constant() -> Error {
    Error::new("the value cannot be worked out before the program runs")
}

struct Writer<'a> {
    cx: &'a Context,
    owner: Global,
    declarations: &'a Declarations,
    runs: Runs,
    fixups: Vec<Fixup>,
}

impl Writer<'_> {
    /// Offsets come in ascending order.
    fn put(&mut self, offset: usize, bytes: &[u8]) {
        if let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
            self.runs.put(offset as u32, &bytes[..=last]);
        }
    }

    fn put_symbolic(&mut self, offset: usize, value: Value) -> Result<(), Error> {
        let labels = |function, label| self.declarations.label(function, label);
        let linear = Linear::of(self.cx, value, &labels, 0).ok_or_else(not_constant)?;
        let ty = self.cx.const_type(value);
        let bits = self.cx.size_in_bits(ty).filter(|_| ty.is_scalar()).ok_or_else(not_constant)?;
        if let Some(number) = linear.as_number() {
            self.put(offset, &ApInt::from_i64(bits as u32, number).to_le_bytes());
            return Ok(());
        }
        let target = linear.plus.filter(|_| bits >= 32).ok_or_else(not_constant)?;
        let (kind, addend) = match (self.declarations.target(target), linear.minus) {
            (Target::Unusable(why), _) => return Err(Error::new(why)),
            _ if is_reference(ty) => return Err(Error::new("memory cannot hold a reference")),
            (Target::Function(_), None) if linear.number == 0 => (FixupKind::Slot, 0),
            (Target::Data, None) => (FixupKind::Address, linear.number),
            (Target::Data, Some(origin)) if origin == self.owner && bits == 32 => {
                (FixupKind::Distance, linear.number.wrapping_add(offset as i64))
            }
            _ => return Err(not_constant()),
        };
        self.runs.put(offset as u32, &[0; 4]);
        self.fixups.push(Fixup { offset: offset as u32, kind, target: target.as_u32(), addend: addend as i32 });
        Ok(())
    }
}

//! The operations that only compute, of instructions and constant expressions alike, and among them those that take
//! vectors and aggregates apart.

use llathe_ir::{CastOp, Flags, Op, Type};
use llathe_libc::Result;

use super::{Machine, Mode};
use crate::memory::{lane_bits, split_lanes};
use crate::value::{Provenance, Shape, Val, Word, element_count, element_type, unsupported_type};

impl Machine<'_> {
    /// `types` are those of the result and of the first operand. It may change `args`.
    pub(super) fn compute(&mut self, op: Op, flags: Flags, [ty, first]: [Type; 2], args: &mut [Val]) -> Result<Val> {
        let cx = self.cx;
        match op {
            Op::Freeze => self.freeze(&args[0], ty),
            Op::Cast(CastOp::BitCast) => self.bitcast(&args[0], first, ty),
            Op::Cast(CastOp::AddrSpaceCast) if self.mode == Mode::Program => {
                let width = Shape::of(cx, cx.scalar_type(ty))?.width;
                Ok(args[0].map(&mut |word| Word::pointer(width, word.low(), word.provenance).into()))
            }
            Op::Cast(CastOp::AddrSpaceCast) => Err(super::cannot_run(op)),
            Op::Gep(source) if ty.is_vector() => Val::list(element_count(cx, ty)?, &mut |lane| {
                let mut args: Vec<_> = args.iter().map(|arg| arg.element(lane).clone()).collect();
                self.element_address(source, flags, cx.scalar_type(ty), &mut args)
            }),
            Op::Gep(source) => self.element_address(source, flags, ty, args),
            Op::ExtractValue => {
                Ok(args[1..].iter().fold(&args[0], |value, index| value.element(position(index))).clone())
            }
            Op::InsertValue => self.insert(&args[0], ty, &args[2..], &args[1]),
            Op::ExtractElement => {
                let lane = self.lane(&mut args[1], first)?;
                Ok(lane.map_or(Val::Poison, |lane| args[0].element(lane).clone()))
            }
            Op::InsertElement => match self.lane(&mut args[2], ty)? {
                Some(_) => self.insert(&args[0], ty, &args[2..], &args[1]),
                None => Ok(Val::Poison),
            },
            Op::ShuffleVector => {
                let len = element_count(cx, first)?;
                Val::list(element_count(cx, ty)?, &mut |lane| {
                    let from = args[2].element(lane).as_word().filter(|word| word.unknown.is_none());
                    let from = from.map(|word| word.low() as usize);
                    Ok(from.map_or(Val::Poison, |from| args[from / len].element(from % len).clone()))
                })
            }
            _ => self.lanewise(op.into(), flags, ty, args),
        }
    }

    /// The lane that an index names, if it surely names one.
    fn lane(&mut self, index: &mut Val, vector: Type) -> Result<Option<usize>> {
        let len = element_count(self.cx, vector)? as u64;
        self.choose(index);
        self.forget_address(index);
        let lane = index.as_word().filter(|word| word.unknown.is_none()).and_then(|word| word.bits.to_u64());
        Ok(lane.filter(|&lane| lane < len).map(|lane| lane as usize))
    }

    fn insert(&mut self, whole: &Val, ty: Type, path: &[Val], part: &Val) -> Result<Val> {
        let Some((first, rest)) = path.split_first() else { return Ok(part.clone()) };
        let (cx, len) = (self.cx, element_count(self.cx, ty)?);
        self.spend(len as u64 / 8)?;
        Val::list(len, &mut |index| match whole.element(index) {
            element if index == position(first) => self.insert(element, element_type(cx, ty, index), rest, part),
            element => Ok(element.clone()),
        })
    }

    pub(super) fn bitcast(&mut self, value: &Val, from: Type, to: Type) -> Result<Val> {
        let (cx, big_endian) = (self.cx, self.cx.data_layout().big_endian);
        let (old, new) = (Shape::of(cx, cx.scalar_type(from))?, Shape::of(cx, cx.scalar_type(to))?);
        let lanes = if from.is_vector() { element_count(cx, from)? } else { 1 };
        let mut parts: Vec<Val> = if old == new {
            (0..lanes).map(|lane| value.element(lane).clone()).collect()
        } else if old.width == new.width {
            let retype = &mut |word: &Word| {
                Word { class: new.class, provenance: Provenance::NONE, ..self.without_address(word) }.into()
            };
            (0..lanes).map(|lane| value.element(lane).map(retype)).collect()
        } else {
            let value = value.map(&mut |word| self.without_address(word).into());
            let (whole, poison) = lane_bits(&value, lanes, old.width, big_endian);
            split_lanes(&whole, &poison, new, big_endian)
        };
        if to.is_vector() { Ok(Val::List(parts.into())) } else { parts.pop().ok_or_else(unsupported_type) }
    }
}

fn position(index: &Val) -> usize {
    index.as_word().map_or(0, |word| word.low() as usize)
}

//! Address arithmetic, and what can be known of an address that a pass is free to change.
//!
//! A stack slot or heap block has no address that the function before a pass and the one after it must share. So
//! where all behaviours are followed, only its alignment is known, its distance to other pointers into it, and that
//! it lies apart from null and from other objects. It also cancels out where it is subtracted and added again.

use llathe_ir::eval::{self, Scalar, int_compare};
use llathe_ir::{ApInt, BinOp, CastOp, Flags, IntPredicate, Op, Type};
use llathe_libc::Result;

use super::scalars::Operation;
use super::{Machine, Mode};
use crate::bound::{Bound, Relative};
use crate::memory::{Kind, Lifetime};
use crate::value::{Class, Provenance, Shape, Val, Word, unsupported_type};

impl Machine<'_> {
    /// A word whose bits are unknown where they depend on an unsettled address.
    pub(super) fn without_address(&self, word: &Word) -> Word {
        if word.provenance == Provenance::NONE || !self.is_unsettled(word.provenance) {
            return word.clone();
        }
        let (width, align) = (word.bits.width(), self.object(self.object_of(word)).map_or(1, |object| object.align));
        let open = !&ApInt::low_bits(width, align.ilog2().min(width));
        Word { provenance: Provenance::NONE, ..word.clone() }.with_unknown(&open, true)
    }

    pub(super) fn forget_address(&self, value: &mut Val) {
        if let Val::Word(word) = value
            && word.provenance != Provenance::NONE
        {
            *word = self.without_address(word);
        }
    }

    /// The result of an operation on unsettled addresses, if it is known or is such an address itself.
    pub(super) fn on_addresses(&self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Option<Val> {
        let word = |index: usize| args.get(index)?.as_word().filter(|word| word.unknown.is_none());
        let (Operation::Op(op), Mode::All, a) = (operation, self.mode, word(0)?) else { return None };
        let floats = |word: &Word| self.is_unsettled(word.provenance);
        if let Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) = op {
            return (floats(a) && a.bits.width() == shape.width)
                .then(|| Word { class: shape.class, ..a.clone() }.into());
        }
        let b = word(1).filter(|&b| flags.is_empty() && (floats(a) || floats(b)))?;
        let moved = |bits, provenance| Some(Word { provenance, ..Word::new(Class::Int, bits) }.into());
        match op {
            Op::Binary(BinOp::Add) if floats(a) != floats(b) => {
                moved(&a.bits + &b.bits, if floats(a) { a.provenance } else { b.provenance })
            }
            Op::Binary(BinOp::Sub) if !floats(b) => moved(&a.bits - &b.bits, a.provenance),
            Op::Binary(BinOp::Sub) if floats(a) && self.object_of(a) == self.object_of(b) => {
                moved(&a.bits - &b.bits, Provenance::NONE)
            }
            Op::ICmp(predicate) => self.compare_addresses(predicate, a, b).map(Val::from),
            _ => None,
        }
    }

    /// How a word follows from at most one unsettled address.
    fn as_relative(&self, word: &Word) -> Option<Relative> {
        if let Some(Bound::Relative(relative)) = word.bound() {
            return Some(relative.clone());
        }
        let (object, times) = (self.tags.object(word.provenance), self.is_unsettled(word.provenance).into());
        word.unknown.is_none().then(|| Relative { object, times, bits: word.bits.clone() })
    }

    /// How the result of a sum, a difference or a change of width follows from an unsettled address.
    pub(super) fn relative(&self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Option<Relative> {
        let (Operation::Op(op), Mode::All, true) = (operation, self.mode, flags.is_empty()) else { return None };
        let operand = |index: usize| self.as_relative(args[index].as_word()?);
        let resized = |relative: Relative| Relative { bits: relative.bits.resize(shape.width, false), ..relative };
        match op {
            Op::Binary(BinOp::Add) => sum(operand(0)?, operand(1)?),
            Op::Binary(BinOp::Sub) => {
                let b = operand(1)?;
                let bits = &ApInt::zero(shape.width) - &b.bits;
                sum(operand(0)?, Relative { times: b.times.checked_neg()?, bits, ..b })
            }
            Op::Cast(CastOp::Trunc) => operand(0).map(resized),
            Op::Cast(CastOp::PtrToInt) => {
                // Outside its object the address might wrap around, which a wider integer would show.
                let address = operand(0).filter(|address| address.times == 1)?;
                self.object(address.object)?.offset_of(address.bits.to_u64()?, 0).map(|_| resized(address))
            }
            _ => None,
        }
    }

    /// The address that a number of bytes leads to from `base`, if it takes the unsettled part of that away.
    fn cancelled(&self, base: &Word, offset: &Word) -> Option<ApInt> {
        let width = base.bits.width();
        let Bound::Relative(offset) = offset.bound().filter(|_| offset.bits.width() >= width)? else { return None };
        let offset = Relative { bits: offset.bits.resize(width, false), ..*offset };
        sum(self.as_relative(base)?, offset).filter(|sum| sum.times == 0).map(|sum| sum.bits)
    }

    fn compare_addresses(&self, predicate: IntPredicate, a: &Word, b: &Word) -> Option<bool> {
        let object = |word: &Word| self.object(self.tags.object(word.provenance));
        let is_inside = |word: &Word, len| object(word).is_some_and(|it| it.offset_of(word.low(), len).is_some());
        let is_apart = |word: &Word| {
            // Constants that are alike may be merged, and slots that are not live at once may share their place.
            let is_unique =
                object(word).is_some_and(|it| it.lifetime == Lifetime::Live && (it.writable || !it.movable));
            is_inside(word, 1) && is_unique
        };
        let is_known = if self.tags.object(a.provenance) == self.tags.object(b.provenance) {
            predicate.is_equality() || !predicate.is_signed() && is_inside(a, 0) && is_inside(b, 0)
        } else if a.bits.is_zero() || b.bits.is_zero() {
            !predicate.is_signed() && (is_inside(a, 0) || is_inside(b, 0))
        } else {
            let is_label = |word| object(word).is_some_and(|it| it.kind == Kind::Label);
            predicate.is_equality() && is_apart(a) && is_apart(b) && !is_label(a)
        };
        is_known.then(|| int_compare(predicate, &a.bits, &b.bits))
    }

    /// One lane of a `getelementptr`. `args` are the pointer, of type `pointer`, and the indices.
    pub(super) fn element_address(
        &mut self,
        source: Type,
        flags: Flags,
        pointer: Type,
        args: &mut [Val],
    ) -> Result<Val> {
        let cx = self.cx;
        args.iter_mut().for_each(|arg| self.choose(arg));
        args[1..].iter_mut().for_each(|arg| self.forget_address(arg));
        let Val::Word(base) = &args[0] else { return Ok(Val::Poison) };
        let width = cx.data_layout().index_bits(pointer.address_space().unwrap_or(0));
        if let [_, Val::Word(offset)] = &*args
            && let Some(address) = self.cancelled(base, offset)
            && flags.is_empty()
            && width == address.width()
            && cx.alloc_size(source) == Some(1)
        {
            // The address is known, but not how far from its object it lies, so no access may go through it.
            let only = Bound::OneOf { values: vec![address], choice: None };
            return Ok(self.world.bind(Word::unknown(base.shape(), true), only).into());
        }
        let mut wraps = flags & Flags::NUW;
        wraps.set(Flags::NSW, flags.contains(Flags::NUSW));

        let (mut total, mut container) = (ApInt::zero(width), None::<Type>);
        let mut unknown = base.unknown.as_ref().map(|unknown| unknown.frozen);
        let mut result = base.clone();
        for index in &args[1..] {
            let Val::Word(index) = index else { return Ok(Val::Poison) };
            if let Some(more) = &index.unknown {
                unknown = Some(more.frozen && unknown.unwrap_or(true));
            }
            let (element, offset) = match container {
                Some(ty) if ty.is_struct() => {
                    let (field, start) = cx.element_offset(ty, index.low()).ok_or_else(unsupported_type)?;
                    (field, Some(ApInt::from_u64(width, start)))
                }
                _ => {
                    let stride = container
                        .map_or(cx.alloc_size(source).map(|size| (source, size)), |ty| cx.element_offset(ty, 1));
                    let (element, stride) = stride.ok_or_else(unsupported_type)?;
                    (element, scale(&index.bits, &ApInt::from_u64(width, stride), wraps))
                }
            };
            container = Some(element);
            let Some(offset) = offset else { return Ok(Val::Poison) };
            if offset.is_zero() {
                continue;
            }
            let sum = checked(BinOp::Add, wraps, &total, &offset);
            let (Some(sum), Some(next)) = (sum, self.step_address(&result, &offset, flags)) else {
                return Ok(Val::Poison);
            };
            (total, result) = (sum, next);
        }
        Ok(match unknown {
            None => result.into(),
            Some(_) if self.mode == Mode::All && !flags.is_empty() => Val::Poison,
            Some(frozen) => Word::unknown(base.shape(), frozen).into(),
        })
    }

    /// Adds an offset that is not zero, unless that breaks one of the flags.
    fn step_address(&self, pointer: &Word, offset: &ApInt, flags: Flags) -> Option<Word> {
        let low = pointer.bits.resize(offset.width(), false);
        let (sum, carries) = low.overflowing_add(offset, false);
        if flags.contains(Flags::NUW) && carries || flags.contains(Flags::NUSW) && carries != offset.is_negative() {
            return None;
        }
        // Bits above the index width do not change.
        let bits = &pointer.bits ^ &(&low ^ &sum).resize(pointer.bits.width(), false);
        let moved = Word { bits, ..pointer.clone() };
        let is_unsettled = !flags.is_empty() && self.is_unsettled(pointer.provenance);
        if !flags.contains(Flags::INBOUNDS) && !is_unsettled {
            return Some(moved);
        }
        let is_inside = match self.object(self.object_of(pointer)) {
            // Which object a pointer that was an integer belongs to cannot be told for sure.
            _ if pointer.provenance == Provenance::NONE && self.mode != Mode::All => {
                !pointer.bits.is_zero() || self.object_of(pointer) != Provenance::NONE || self.mode == Mode::Program
            }
            Some(object) => object.offset_of(pointer.low(), 0).and(object.offset_of(moved.low(), 0)).is_some(),
            None => self.mode == Mode::Program,
        };
        is_inside.then_some(moved)
    }
}

fn sum(a: Relative, b: Relative) -> Option<Relative> {
    let (object, times) = (if a.times == 0 { b.object } else { a.object }, a.times.checked_add(b.times)?);
    (b.times == 0 || b.object == object).then(|| Relative { object, times, bits: &a.bits + &b.bits })
}

/// An index times the size of an element, at the index width.
fn scale(index: &ApInt, stride: &ApInt, wraps: Flags) -> Option<ApInt> {
    let width = stride.width();
    let is_cut = |flag, signed| wraps.contains(flag) && index.width() > width && !index.fits(width, signed);
    if is_cut(Flags::NSW, true) || is_cut(Flags::NUW, false) {
        return None;
    }
    checked(BinOp::Mul, wraps, &index.resize(width, true), stride)
}

fn checked(op: BinOp, wraps: Flags, a: &ApInt, b: &ApInt) -> Option<ApInt> {
    match eval::binary(op, wraps, &Scalar::Int(a.clone()), &Scalar::Int(b.clone())) {
        Ok(Scalar::Int(result)) => Some(result),
        _ => None,
    }
}

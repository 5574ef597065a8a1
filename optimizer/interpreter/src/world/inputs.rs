//! Makes up values: edge cases, the function's own constants, random numbers, and pointers with memory behind them.

use llathe_ir::eval::Float;
use llathe_ir::{ApInt, AttrKind, AttrSet, AttrValue, Context, FloatKind, Type};

use super::World;
use crate::memory::{Kind, Object, Sight};
use crate::stop::Result;
use crate::value::{Class, Provenance, Shape, Val, Word};

/// The size of an object that is meant to be large enough, and how much of it lies before the pointer.
const ROOMY: (u64, u64) = (1 << 16, 1 << 10);

/// What attributes and metadata say of a value, so that most made-up values keep their promises.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wish {
    /// Whether it may be `undef`, in whole or in part.
    pub may_be_undef: bool,
    /// Whether it may then be poison instead.
    pub may_be_poison: bool,
    pub range: Option<(ApInt, ApInt)>,
    pub non_null: bool,
    pub dereferenceable: u64,
    pub align: u64,
    pub writable: bool,
    /// If it has an object of its own, who else can see that.
    pub exclusive: Option<Sight>,
}

impl Wish {
    /// `sight` is who can see the object of a `noalias` pointer.
    pub fn from_attrs(cx: &Context, sets: &[AttrSet], sight: Sight) -> Self {
        let mut wish = Self { may_be_undef: true, may_be_poison: true, ..Self::default() };
        for &set in sets {
            let has = |kind| cx.has_attr(set, kind);
            let number = |kind| cx.int_attr(set, kind).unwrap_or(0);
            let pointee = [AttrKind::ByVal, AttrKind::Sret, AttrKind::ByRef].map(|kind| cx.type_attr(set, kind));
            let pointee = pointee.into_iter().flatten().next().and_then(|ty| cx.alloc_size(ty)).unwrap_or(0);
            let certain = number(AttrKind::Dereferenceable).max(pointee);
            wish.dereferenceable = wish.dereferenceable.max(certain).max(number(AttrKind::DereferenceableOrNull));
            wish.may_be_undef &= !has(AttrKind::NoUndef) && wish.dereferenceable == 0;
            wish.non_null |= has(AttrKind::NonNull) || certain > 0;
            wish.align = wish.align.max(number(AttrKind::Align));
            wish.writable |= has(AttrKind::Writable) || has(AttrKind::Sret);
            if has(AttrKind::DeadOnReturn) {
                wish.exclusive = Some(Sight::Nobody);
            } else if has(AttrKind::NoAlias) || has(AttrKind::Sret) {
                wish.exclusive = wish.exclusive.or(Some(sight));
            }
            if let Some(AttrValue::Range(low, high)) = cx.attr(set, AttrKind::Range) {
                wish.range = cx.as_int(low).zip(cx.as_int(high));
            }
        }
        wish
    }
}

impl World {
    pub fn value(&mut self, cx: &Context, ty: Type, wish: &Wish) -> Result<Val> {
        Val::build(cx, ty, &mut |shape| self.scalar(shape, wish))
    }

    pub(super) fn scalar(&mut self, shape: Shape, wish: &Wish) -> Result<Val> {
        if wish.may_be_undef && !self.friendly && self.random.one_in(8) {
            return Ok(if !wish.may_be_poison || self.random.one_in(3) {
                Word::unknown(shape, false).into()
            } else {
                Val::Poison
            });
        }
        let bits = match shape.class {
            Class::Pointer => return Ok(self.pointer(shape.width, wish)?.into()),
            Class::Float(kind) => self.float(kind),
            Class::Int => self.int(shape.width),
        };
        let within = wish.range.as_ref().filter(|(low, _)| low.width() == shape.width).and_then(|(low, high)| {
            let (_, offset) = (&bits - low).udiv_rem(&(high - low))?;
            Some(low + &offset)
        });
        let mut word = Word::new(shape.class, within.unwrap_or(bits));
        // With only a bit or two `undef`, every result that the old version may have can be listed.
        if wish.may_be_undef && !self.friendly && self.random.one_in(8) {
            for _ in 0..=self.random.below(2) {
                let anywhere = self.random.below(shape.width.into()) as u32;
                let bit = [0, shape.width - 1, anywhere, anywhere][self.random.below(4) as usize];
                word = word.doubting(&ApInt::single_bit(shape.width, bit), false);
            }
        }
        Ok(word.into())
    }

    pub fn random_bits(&mut self, width: u32) -> ApInt {
        let words: Vec<u64> = (0..width.div_ceil(64)).map(|_| self.random.bits()).collect();
        ApInt::from_words(width, &words)
    }

    fn int(&mut self, width: u32) -> ApInt {
        let random = &mut self.random;
        let nudge = [0, 0, 1, -1][random.below(4) as usize];
        let kind = if self.friendly && !random.one_in(4) { random.below(4) } else { 3 + random.below(8) };
        match kind {
            0 => ApInt::from_u64(width, random.below(2)),
            1 => ApInt::from_u64(width, random.below(8)),
            2 => {
                // Small counts, or any character.
                let end = if random.one_in(3) { 128 } else { 70 };
                ApInt::from_u64(width, random.below(end))
            }
            3 | 4 => random.pick(&self.constants).map_or(ApInt::zero(width), |it| it.resize(width, true)).offset(nudge),
            5 => ApInt::from_i64(width, random.below(7) as i64 - 3),
            6 => ApInt::signed_min(width).offset(nudge),
            7 => ApInt::single_bit(width, random.below(width.into()) as u32).offset(nudge),
            8 => ApInt::from_u64(width, random.below(u64::from(width) + 2)),
            _ => self.random_bits(width),
        }
    }

    fn float(&mut self, kind: FloatKind) -> ApInt {
        const EDGES: [f64; 8] = [0.0, 0.0, 1.0, 0.5, f64::INFINITY, f64::NAN, f32::MAX as f64, f64::MIN_POSITIVE];
        let (random, width) = (&mut self.random, kind.bits());
        let magnitude = match if self.friendly { random.below(3) } else { random.below(8) } {
            0 => random.below(9) as f64,
            1 | 2 => random.below(1 << 20) as f64 / 1000.0,
            3 | 4 => EDGES[random.below(8) as usize],
            // Most patterns of these two are not numbers at all.
            _ if matches!(kind, FloatKind::X86Fp80 | FloatKind::PpcFp128) => 3.0,
            5 => match random.pick(&self.constants).filter(|constant| constant.width() == width) {
                Some(constant) => return constant.clone(),
                None => f64::MAX,
            },
            6 => {
                let subnormal = ApInt::from_u64(width, 1 + random.below(64));
                return if random.one_in(2) { subnormal } else { &subnormal | &ApInt::signed_min(width) };
            }
            _ => return self.random_bits(width),
        };
        let number = Float::from_f64(kind, if self.random.one_in(3) { -magnitude } else { magnitude });
        ApInt::from_u128(width, number.map_or(0, |number| number.bits))
    }

    fn pointer(&mut self, width: u32, wish: &Wish) -> Result<Word> {
        let is_odd = |world: &mut Self, count: u64| world.random.one_in(if world.friendly { 4 * count } else { count });
        if !wish.non_null && is_odd(self, 4) {
            return Ok(Word::pointer(width, 0, Provenance::NONE));
        }
        if wish.exclusive.is_none()
            && is_odd(self, 2)
            && let Some(pointer) = self.known_pointer(width, wish)
        {
            return Ok(pointer);
        }
        let (mut size, mut offset) = if self.pointer.width < 32 { (64, 0) } else { ROOMY };
        let mut align = 64;
        if !self.friendly && self.random.one_in(2) {
            (size, offset) = (if self.random.one_in(2) { 0 } else { 1 << self.random.below(6) }, 0);
        } else if self.random.one_in(3) {
            offset = 0;
        }
        if !self.friendly && self.random.one_in(3) {
            align = 1 << self.random.below(4);
        }
        let (size, align) = (size.max(wish.dereferenceable.saturating_add(offset)), align.max(wish.align));
        let offset = offset - offset % align;
        let mut object = Object::new(Kind::Input, size, align, self.input(size)?);
        object.sight = wish.exclusive.unwrap_or(Sight::Everybody);
        object.writable = self.friendly || wish.writable || wish.exclusive.is_some() || !self.random.one_in(6);
        // Passes take `dereferenceable` to hold for the whole call.
        object.freeable = wish.dereferenceable == 0 && object.writable;
        let id = self.add(object)?;
        Ok(Word::pointer(width, self.objects[id.0 as usize - 1].address + offset, id))
    }

    /// A pointer that equals one that was made before, or lies close to it.
    fn known_pointer(&mut self, width: u32, wish: &Wish) -> Option<Word> {
        let index = self.random.below(self.objects.len() as u64) as usize;
        let is_open = |object: &&std::rc::Rc<Object>| {
            matches!(object.kind, Kind::Input | Kind::Variable)
                && object.sight == Sight::Everybody
                && object.address > 0
        };
        let object = self.objects.get(index).filter(is_open).filter(|object| object.writable || !wish.writable)?;
        let start = if object.size >= ROOMY.0 && !self.random.one_in(3) { ROOMY.1 } else { 0 };
        let step = if self.random.one_in(2) { 0 } else { self.random.below(4) << self.random.below(5) };
        let address = (object.address + start + step).next_multiple_of(wish.align.max(1));
        let is_safe = wish.dereferenceable == 0 || !object.freeable;
        object.offset_of(address, wish.dereferenceable).filter(|_| is_safe)?;
        Some(Word::pointer(width, address, Provenance(index as u32 + 1)))
    }
}

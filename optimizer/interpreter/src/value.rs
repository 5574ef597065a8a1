//! The values that a running function holds.

use std::rc::Rc;

use llathe_ir::eval::{Float, Scalar};
use llathe_ir::{ApInt, Context, FloatKind, Type, TypeKind};
use llathe_libc::{Result, Stop, float_text};

use crate::bound::Bound;

/// The most elements in one aggregate or vector, and the most bits in an integer, that a register holds.
const MAX_ELEMENTS: u64 = 1 << 14;

/// Which object a pointer may reach. One that was made from an integer has none, and reaches what is at its address.
///
/// The numbers of the world's objects come first, then those of a run's own, then tags (see `machine::tags`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Provenance(pub u32);

impl Provenance {
    pub const NONE: Self = Self(0);
    pub const FIRST_LOCAL: u32 = 1 << 28;
    pub const FIRST_TAG: u32 = 3 << 30;

    pub fn as_tag(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_TAG).map(|index| index as usize)
    }
}

/// What kind of scalar a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// An integer.
    Int,
    /// A floating-point number.
    Float(FloatKind),
    /// A pointer.
    Pointer,
}

/// The class and width of a scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Its kind.
    pub class: Class,
    /// Its bits.
    pub width: u32,
}

impl Shape {
    pub(crate) fn of(cx: &Context, ty: Type) -> Result<Self> {
        let (class, width, most) = match cx.type_kind(ty) {
            TypeKind::Int(width) => (Class::Int, width, MAX_ELEMENTS as u32),
            TypeKind::Float(kind) => (Class::Float(kind), kind.bits(), 128),
            TypeKind::Ptr(space) => (Class::Pointer, cx.data_layout().pointer_bits(space), 64),
            _ => return Err(unsupported_type()),
        };
        if width <= most { Ok(Self { class, width }) } else { Err(unsupported_type()) }
    }
}

/// Bits whose value is not settled.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnknownBits {
    pub mask: ApInt,
    /// Whether they have one value that is not known, as after `freeze`. If not, they are `undef`.
    pub frozen: bool,
    /// What else is known of the word, with the number under which the world keeps that for its bytes in memory.
    pub bound: Option<(u32, Bound)>,
}

/// A scalar that is not poison. Its bits are zero where they are unknown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    pub class: Class,
    pub bits: ApInt,
    pub unknown: Option<Rc<UnknownBits>>,
    /// An integer has one only while it stands for an address that is not settled.
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Val {
    /// Poison of any type. It also stands for the result of an instruction that has none.
    #[default]
    Poison,
    Word(Word),
    /// The lanes of a vector, or the elements of an aggregate.
    List(Rc<[Val]>),
}

impl Word {
    pub fn new(class: Class, bits: ApInt) -> Self {
        Self { class, bits, unknown: None, provenance: Provenance::NONE }
    }

    pub fn int(width: u32, value: u64) -> Self {
        Self::new(Class::Int, ApInt::from_u64(width, value))
    }

    pub fn pointer(width: u32, address: u64, provenance: Provenance) -> Self {
        Self { provenance, ..Self::new(Class::Pointer, ApInt::from_u64(width, address)) }
    }

    /// A word of which no bit is settled.
    pub fn unknown(shape: Shape, frozen: bool) -> Self {
        Self::new(shape.class, ApInt::zero(shape.width)).with_unknown(&ApInt::all_ones(shape.width), frozen)
    }

    /// This word with the bits of `mask` unknown too.
    pub fn with_unknown(self, mask: &ApInt, frozen: bool) -> Self {
        if mask.is_zero() {
            return self;
        }
        let unknown = UnknownBits { mask: mask | &self.mask(), frozen: frozen && !self.is_undef(), bound: None };
        Self { bits: &self.bits & &!mask, unknown: Some(Rc::new(unknown)), ..self }
    }

    pub fn shape(&self) -> Shape {
        Shape { class: self.class, width: self.bits.width() }
    }

    pub fn mask(&self) -> ApInt {
        self.unknown.as_ref().map_or_else(|| ApInt::zero(self.bits.width()), |unknown| unknown.mask.clone())
    }

    /// The bits that are or may be set.
    pub fn possible(&self) -> ApInt {
        &self.bits | &self.mask()
    }

    pub fn is_undef(&self) -> bool {
        self.unknown.as_ref().is_some_and(|unknown| !unknown.frozen)
    }

    pub fn low(&self) -> u64 {
        self.bits.low_u128() as u64
    }

    /// Whether it is a NaN, or would be with its unknown payload. Without that, one that may signal looks infinite.
    fn is_some_nan(&self) -> bool {
        self.as_float().is_some_and(|it| {
            it.is_nan() || it.is_infinite() && Float::new(it.kind, self.possible().low_u128()).is_nan()
        })
    }

    pub fn as_float(&self) -> Option<Float> {
        if let Class::Float(kind) = self.class { Some(Float::new(kind, self.bits.low_u128())) } else { None }
    }
}

impl From<Word> for Val {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

impl From<bool> for Val {
    fn from(truth: bool) -> Self {
        Word::int(1, truth.into()).into()
    }
}

impl From<Scalar> for Val {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int(bits) => Word::new(Class::Int, bits).into(),
            Scalar::Float(Float { kind, bits }) => {
                Word::new(Class::Float(kind), ApInt::from_u128(kind.bits(), bits)).into()
            }
            Scalar::Poison => Self::Poison,
        }
    }
}

impl Val {
    /// The value of type `ty` whose scalars `make` gives, in order.
    pub fn build(cx: &Context, ty: Type, make: &mut dyn FnMut(Shape) -> Result<Self>) -> Result<Self> {
        if ty.is_scalar() {
            return make(Shape::of(cx, ty)?);
        }
        Self::list(element_count(cx, ty)?, &mut |index| Self::build(cx, element_type(cx, ty, index), make))
    }

    pub fn list(len: usize, make: &mut dyn FnMut(usize) -> Result<Self>) -> Result<Self> {
        let mut elements = Vec::with_capacity(len);
        for index in 0..len {
            elements.push(make(index)?);
        }
        Ok(Self::List(elements.into()))
    }

    /// One lane or element. A scalar stands in every lane.
    pub fn element(&self, index: usize) -> &Self {
        match self {
            Self::List(elements) => elements.get(index).unwrap_or(&Self::Poison),
            _ => self,
        }
    }

    pub fn as_word(&self) -> Option<&Word> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// Whether `test` holds for some scalar in it, where poison is `None`.
    pub fn any(&self, test: &dyn Fn(Option<&Word>) -> bool) -> bool {
        match self {
            Self::List(elements) => elements.iter().any(|element| element.any(test)),
            _ => test(self.as_word()),
        }
    }

    /// The value with each word in it replaced.
    pub fn map(&self, change: &mut dyn FnMut(&Word) -> Self) -> Self {
        match self {
            Self::Poison => Self::Poison,
            Self::Word(word) => change(word),
            Self::List(elements) => Self::List(elements.iter().map(|element| element.map(change)).collect()),
        }
    }

    /// Whether it would break `noundef`.
    pub fn is_undef_or_poison(&self) -> bool {
        self.any(&|word| word.is_none_or(Word::is_undef))
    }

    /// The operand that the evaluator takes for this scalar. Unknown bits count as zero.
    pub fn to_scalar(&self) -> Scalar {
        match self {
            Self::Word(word) => word.as_float().map_or_else(|| Scalar::Int(word.bits.clone()), Scalar::Float),
            _ => Scalar::Poison,
        }
    }

    /// The value as text. `pointer` words each pointer.
    pub fn show(&self, pointer: &dyn Fn(&Word) -> String) -> String {
        let word = match self {
            Self::Poison => return "poison".into(),
            Self::List(elements) => {
                let elements: Vec<_> = elements.iter().map(|element| element.show(pointer)).collect();
                return format!("[{}]", elements.join(", "));
            }
            Self::Word(word) => word,
        };
        let Some(unknown) = &word.unknown else {
            return match word.as_float() {
                _ if word.class == Class::Pointer => pointer(word),
                Some(number) => float_text(number),
                _ if word.bits.width() == 1 => word.bits.is_one().to_string(),
                _ => word.bits.to_string(),
            };
        };
        let show = |bits: &ApInt| Self::from(Word::new(word.class, bits.clone())).show(pointer);
        if let Some(bound) = word.bound().filter(|_| word.excluded().is_none() || unknown.mask.is_all_ones()) {
            return bound.describe(&show);
        } else if word.bound().is_some() {
            return "a positive value".into();
        } else if word.is_some_nan() && unknown.frozen {
            return "NaN".into();
        } else if let Some(cases) =
            word.cases().filter(|it| word.as_float().is_some() && unknown.frozen && it.len() == 2)
        {
            return format!("{} or {}", show(&cases[0]), show(&cases[1]));
        } else if unknown.mask.is_all_ones() {
            return if unknown.frozen { "some fixed value" } else { "undef" }.into();
        }
        let digit = |bit| if unknown.mask.bit(bit) { '?' } else { char::from(b'0' + u8::from(word.bits.bit(bit))) };
        "0b".chars().chain((0..word.bits.width()).rev().map(digit)).collect()
    }
}

pub(crate) fn unsupported_type() -> Stop {
    Stop::unsupported("a type with no fixed size, or a very large one")
}

/// The number of elements of a vector or aggregate that a register can hold.
pub(crate) fn element_count(cx: &Context, ty: Type) -> Result<usize> {
    let fits = |&count: &u64| count <= MAX_ELEMENTS && cx.store_size(ty).is_some_and(|size| size <= 8 * MAX_ELEMENTS);
    cx.element_count(ty).filter(fits).map(|count| count as usize).ok_or_else(unsupported_type)
}

pub(crate) fn element_type(cx: &Context, ty: Type, index: usize) -> Type {
    cx.element_type(ty, index as u64).unwrap_or(Type::VOID)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn partly(value: u64, mask: u64, frozen: bool) -> Word {
        Word::int(4, value).with_unknown(&ApInt::from_u64(4, mask), frozen)
    }

    #[test]
    fn unknown_bits_are_zero_and_add_up() {
        let word = partly(0b0111, 0b0001, true).with_unknown(&ApInt::from_u64(4, 0b0010), true);
        assert_eq!([word.bits.clone(), word.mask(), word.possible()], [4, 3, 7].map(|it| ApInt::from_u64(4, it)));
        assert_eq!(partly(5, 0, false), Word::int(4, 5));
    }

    #[test]
    fn a_word_with_any_undef_bit_is_not_frozen() {
        let other_bit = ApInt::from_u64(4, 2);
        assert!(!partly(0, 1, true).with_unknown(&other_bit, true).is_undef());
        assert!(partly(0, 1, true).with_unknown(&other_bit, false).is_undef());
        assert!(partly(0, 1, false).with_unknown(&other_bit, true).is_undef());
    }

    #[test]
    fn noundef_allows_frozen_bits_in_a_lane_and_no_others() {
        let lanes = [partly(0, 1, true).into(), partly(0, 1, false).into(), Val::Poison];
        let broken = lanes.map(|lane| Val::List([Word::int(4, 0).into(), lane].into()).is_undef_or_poison());
        assert_eq!(broken, [false, true, true]);
    }

    #[test]
    fn values_are_shown_with_what_is_known_of_them() {
        let words = [Word::int(4, 15), partly(8, 3, false), partly(0, 15, false), partly(0, 15, true)];
        let list = Val::List(words.map(Val::from).into_iter().chain([true.into(), Val::Poison]).collect());
        assert_eq!(list.show(&|_| unreachable!()), "[-1, 0b10??, undef, some fixed value, true, poison]");
    }
}

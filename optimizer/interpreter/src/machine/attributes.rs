//! What attributes and metadata promise of a value. Breaking most of them gives poison; breaking `noundef` or
//! `dereferenceable` is undefined behaviour.

use llathe_ir::{ApInt, Attachments, Attr, AttrKind, AttrSet, AttrValue, Function, Inst, Symbol};
use llathe_libc::{Result, Stop};

use super::{Machine, Mode, known_bits};
use crate::bound::Bound;
use crate::memory::Lifetime;
use crate::value::{Class, Val, Word};

/// The classes of `nofpclass` that are neither NaN nor infinite.
const FINITE: u32 = 0x1f8;

impl<'m> Machine<'m> {
    /// The value that gets past these attributes. `what` is what it is, such as "an argument".
    pub(super) fn apply_attributes(&mut self, mut value: Val, sets: [AttrSet; 2], what: &str) -> Result<Val> {
        let cx = self.cx;
        let mut must_be_defined = false;
        for attr in sets.into_iter().filter(|&set| set != AttrSet::EMPTY).flat_map(|set| cx.attrs(set)) {
            let Attr::Keyword(kind, argument) = *attr else { continue };
            match (kind, argument) {
                (AttrKind::NoUndef, _) => must_be_defined = true,
                (AttrKind::NonNull, _) => value = self.poison_unless(value, &|word| self.is_non_null(word)),
                (AttrKind::Align, AttrValue::Int(align)) => {
                    value = self.poison_unless(value, &|word| self.is_aligned(word, align));
                }
                (AttrKind::Range, AttrValue::Range(low, high)) => {
                    let range = cx.as_int(low).zip(cx.as_int(high));
                    value =
                        self.poison_unless(value, &|word| range.as_ref().is_none_or(|range| is_within(word, range)));
                }
                (AttrKind::NoFpClass, _) => value = self.exclude_classes(value, argument)?,
                (AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull, AttrValue::Int(len)) => {
                    self.require_bytes(&value, len, kind == AttrKind::DereferenceableOrNull, what)?;
                    must_be_defined = true;
                }
                (AttrKind::InAlloca | AttrKind::Preallocated | AttrKind::SwiftError, _) => {
                    return Err(Stop::unsupported(format!("`{kind}`")));
                }
                _ => {}
            }
        }
        if must_be_defined { require_defined(value, what) } else { Ok(value) }
    }

    /// The value that gets past the metadata of a load or call.
    pub(super) fn apply_metadata(&mut self, f: Function<'m>, inst: Inst, mut value: Val) -> Result<Val> {
        const WHAT: &str = "a loaded value";
        if f.attachments(inst) == Attachments::NONE {
            return Ok(value);
        }
        let (cx, mut must_be_defined) = (self.cx, false);
        for &(kind, node) in cx.attachment_list(f.attachments(inst)) {
            let number = || cx.md_tuple(node).first().and_then(|it| cx.as_u64(it.as_value()?)).unwrap_or(1);
            match cx.bytes(kind) {
                b"noundef" => must_be_defined = true,
                b"nonnull" => value = self.poison_unless(value, &|word| self.is_non_null(word)),
                b"align" => value = self.poison_unless(value, &|word| self.is_aligned(word, number())),
                b"range" => {
                    value =
                        self.poison_unless(value, &|word| self.ranges(f, inst).any(|range| is_within(word, &range)));
                }
                b"nofpclass" => value = self.exclude_classes(value, AttrValue::Int(number()))?,
                b"dereferenceable" => self.require_bytes(&value, number(), false, WHAT)?,
                b"dereferenceable_or_null" => self.require_bytes(&value, number(), true, WHAT)?,
                _ => {}
            }
        }
        if must_be_defined { require_defined(value, WHAT) } else { Ok(value) }
    }

    /// The half-open ranges of an instruction's `!range`.
    pub(super) fn ranges(&self, f: Function<'m>, inst: Inst) -> impl Iterator<Item = (ApInt, ApInt)> + use<'m> {
        let cx = self.cx;
        let bounds = f.attachment(inst, Symbol::RANGE).map_or(&[][..], |node| cx.md_tuple(node));
        let pairs = bounds.as_chunks().0.iter();
        pairs.filter_map(|[low, high]| cx.as_int(low.as_value()?).zip(cx.as_int(high.as_value()?)))
    }

    /// `holds` says whether a promise holds for every choice of the unknown bits.
    fn poison_unless(&self, value: Val, holds: &dyn Fn(&Word) -> bool) -> Val {
        let stands = |word: &Word| word.unknown.is_some() && self.mode != Mode::All || holds(word);
        value.map(&mut |word| if stands(word) { word.clone().into() } else { Val::Poison })
    }

    pub(super) fn is_non_null(&self, pointer: &Word) -> bool {
        let is_inside = || self.object(self.object_of(pointer)).and_then(|it| it.offset_of(pointer.low(), 0)).is_some();
        !pointer.bits.is_zero() && (!self.is_unsettled(pointer.provenance) || is_inside())
    }

    pub(super) fn is_aligned(&self, pointer: &Word, align: u64) -> bool {
        (self.without_address(pointer).possible().low_u128() as u64).is_multiple_of(align.max(1))
    }

    pub(super) fn require_bytes(&self, value: &Val, len: u64, may_be_null: bool, what: &str) -> Result<()> {
        let is_broken = |pointer: &Word| {
            let object = self.object(self.object_of(pointer)).filter(|object| object.lifetime != Lifetime::Freed);
            let is_inside = object.is_some_and(|object| object.offset_of(pointer.low(), len).is_some());
            pointer.unknown.is_some() || !(is_inside || may_be_null && pointer.bits.is_zero())
        };
        if len > 0 && value.any(&|pointer| pointer.is_none_or(is_broken)) {
            return Err(Stop::undefined(format!(
                "{what} is not dereferenceable for {len} bytes, as it was said to be"
            )));
        }
        Ok(())
    }

    fn exclude_classes(&self, value: Val, classes: AttrValue) -> Result<Val> {
        let mask = self.cx.float_classes(classes).ok_or_else(|| Stop::unsupported("this form of `nofpclass`"))?;
        let is_allowed = |word: &Word| word.as_float().is_none_or(|float| float.class().is_ok_and(|it| it & mask == 0));
        let holds = |word: &Word| match word.bound() {
            Some(Bound::Near(estimate)) if word.class == Class::Float(estimate.kind) => mask & FINITE == 0,
            _ => {
                word.cases().is_some_and(|cases| cases.into_iter().all(|bits| is_allowed(&Word::new(word.class, bits))))
            }
        };
        Ok(self.poison_unless(value, &holds))
    }
}

fn is_within(word: &Word, (low, high): &(ApInt, ApInt)) -> bool {
    if word.bits.width() != low.width() || word.provenance != crate::value::Provenance::NONE {
        return false;
    }
    let [least, most] = known_bits::bounds(word, false).map(|bound| &bound - low);
    least.ucmp(&most).is_le() && most.ucmp(&(high - low)).is_lt()
}

fn require_defined(value: Val, what: &str) -> Result<Val> {
    if !value.is_undef_or_poison() {
        return Ok(value);
    }
    let flaw = if value.any(&|word| word.is_none()) { "poison" } else { "uninitialized" };
    Err(Stop::undefined(format!("{what} that must be defined is {flaw}")))
}

//! Attributes and calling conventions. `nocapture` and the old ways to state memory effects are upgraded.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::parser::Parser;
use super::{Parsed, error_at};
use crate::read::attributes::{HIGHEST_CONVENTION, NO_CAPTURE, old_memory_effects};
use crate::text::spelling::{ACCESSES, CAPTURES, CONVENTIONS, lookup};
use crate::{
    Align, Attr, AttrKind, AttrSet, AttrValue, CallingConvention, Captures, MemoryEffects, MemoryLocation, Symbol,
};

static KINDS: LazyLock<FxHashMap<&[u8], AttrKind>> =
    LazyLock::new(|| AttrKind::ALL.iter().map(|&kind| (kind.keyword().as_bytes(), kind)).collect());

impl Parser<'_, '_> {
    /// The calling convention, or C's if none is stated.
    #[inline]
    pub fn convention(&mut self) -> Parsed<CallingConvention> {
        let at = self.pos;
        let number = match self.rest() {
            [b'v' | b'n' | b'{' | b'%', ..] | [b'i', b'0'..=b'9', ..] | [b'p', b't', b'r', ..] => 0,
            [b'c', b'c', b'0'..=b'9', ..] => self.number_at(2)?,
            _ if self.eat_word("cc") => self.number()?,
            _ if self.eat_word("riscv_vls_cc") => {
                let bits: u32 = if self.peek() == b'(' { self.parenthesized_number()? } else { 128 };
                if !bits.is_power_of_two() || !(32..=65536).contains(&bits) {
                    return error_at(at, "the vector length must be a power of two from 32 to 65536");
                }
                112 + (bits / 32).ilog2() as u16
            }
            _ => self.eat_keyword(|word| lookup(&CONVENTIONS, word)).unwrap_or(0),
        };
        if number > HIGHEST_CONVENTION {
            return error_at(at, format!("calling conventions are numbered up to {HIGHEST_CONVENTION}"));
        }
        Ok(CallingConvention(number))
    }

    /// The number of bytes after `align`.
    #[inline(always)]
    pub fn alignment(&mut self) -> Parsed<Align> {
        let at = self.pos;
        let bytes = if self.peek() == b'(' { self.parenthesized_number()? } else { self.number()? };
        Align::new(bytes).map_or_else(|| error_at(at, "an alignment must be a power of two, up to 2^32"), Ok)
    }

    /// The attributes of a parameter, argument or result.
    #[inline(always)]
    pub fn param_attrs(&mut self) -> Parsed<AttrSet> {
        if self.may_be_at_attr() { self.param_attr_list() } else { Ok(AttrSet::EMPTY) }
    }

    #[inline(always)]
    fn may_be_at_attr(&self) -> bool {
        matches!(self.peek(), b'a'..=b'z' | b'"') && !self.peek_at(1).is_ascii_digit() || self.peek() == b'"'
    }

    fn param_attr_list(&mut self) -> Parsed<AttrSet> {
        let start = self.pos;
        // Most arguments in C have just this one.
        if let [b'n', b'o', b'u', b'n', b'd', b'e', b'f', b' ', b'%' | b'@' | b'0'..=b'9', ..] = self.rest() {
            self.pos += "noundef ".len();
            return Ok(*self.caches.noundef.get_or_insert_with(|| self.cx.attr_set([AttrKind::NoUndef.into()])));
        }
        let mut attrs = SmallVec::<[Attr; 8]>::new();
        while self.may_be_at_attr()
            && let Some(attr) = self.attribute()?
        {
            attrs.push(attr);
        }
        if attrs.is_empty() {
            return Ok(AttrSet::EMPTY);
        }
        let text = self.since(start);
        Ok(*self.caches.param_attrs.entry(text).or_insert_with(|| self.cx.attr_set(attrs)))
    }

    /// The attributes of a function, call or group, with those of the groups that it names.
    pub fn function_attrs(&mut self) -> Parsed<AttrSet> {
        let cx = self.cx;
        let mut groups = SmallVec::<[AttrSet; 2]>::new();
        let mut attrs = SmallVec::<[Attr; 8]>::new();
        let mut memory = MemoryEffects::ANY;
        loop {
            if self.peek() == b'#' && self.peek_at(1).is_ascii_digit() {
                // LLVM takes a group that is never defined as empty.
                let number = self.number_at(1)?;
                groups.extend(self.scope.attribute_groups.get(&number).copied());
            } else if !self.may_be_at_attr() {
                break;
            } else if let Some(effects) = self.eat_keyword(old_memory_effects) {
                memory = memory & effects;
            } else if let Some(attr) = self.attribute()? {
                attrs.push(attr);
            } else {
                break;
            }
        }
        if memory != MemoryEffects::ANY {
            attrs.push(Attr::Keyword(AttrKind::Memory, AttrValue::Memory(memory)));
        }
        Ok(match (&groups[..], &attrs[..]) {
            ([], []) => AttrSet::EMPTY,
            ([group], []) => *group,
            _ => cx.attr_set(attrs.into_iter().chain(groups.iter().flat_map(|&group| cx.attrs(group)).copied())),
        })
    }

    /// `attributes #N = { … }`
    pub fn attribute_group(&mut self) -> Parsed<(u32, AttrSet)> {
        self.expect_word("attributes")?;
        self.expect(b'#')?;
        let number = self.number()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let set = self.function_attrs()?;
        if self.eat(b'}') { Ok((number, set)) } else { self.expected("an attribute or `}`") }
    }

    fn attribute(&mut self) -> Parsed<Option<Attr>> {
        if self.peek() == b'"' {
            let key = self.string_symbol()?;
            let value = if self.eat(b'=') { self.string_symbol()? } else { Symbol::EMPTY };
            return Ok(Some(Attr::String(key, value)));
        }
        if self.eat_word("noundef") {
            return Ok(Some(AttrKind::NoUndef.into()));
        }
        if self.eat_word("nocapture") {
            return Ok(Some(NO_CAPTURE));
        }
        let Some(kind) = self.eat_keyword(|word| KINDS.get(word).copied()) else { return Ok(None) };
        Ok(Some(Attr::Keyword(kind, self.attribute_value(kind)?)))
    }

    fn attribute_value(&mut self, kind: AttrKind) -> Parsed<AttrValue> {
        use AttrKind::*;
        Ok(match kind {
            Align | AlignStack => {
                self.eat(b'=');
                AttrValue::Int(self.alignment()?.bytes())
            }
            Dereferenceable | DereferenceableOrNull => AttrValue::Int(self.parenthesized_number()?),
            ByRef | ByVal | ElementType | InAlloca | Preallocated | Sret => {
                AttrValue::Type(self.parenthesized(Self::any_type)?)
            }
            Range => self.parenthesized(Self::range_bounds)?,
            Memory => self.memory_effects()?,
            Captures => self.captures()?,
            UwTable if self.peek() != b'(' => AttrValue::None,
            AllocKind | AllocSize | NoFpClass | UwTable | VScaleRange | Initializes => {
                let text = self.skip_parentheses()?;
                AttrValue::Text(self.symbol(text))
            }
            _ => AttrValue::None,
        })
    }

    fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(b'(')?;
        let inside = rule(self)?;
        self.expect(b')')?;
        Ok(inside)
    }

    fn range_bounds(&mut self) -> Parsed<AttrValue> {
        let at = self.pos;
        let ty = self.any_type()?;
        self.require(ty.is_int(), at, ty, "an integer type")?;
        let low = self.integer(ty)?;
        self.expect(b',')?;
        let high = self.integer(ty)?;
        if low == high && !self.cx.is_zero(low) {
            return error_at(at, "the bounds of a range can only be equal if both are 0");
        }
        Ok(AttrValue::Range(low, high))
    }

    fn memory_effects(&mut self) -> Parsed<AttrValue> {
        let (mut effects, mut is_first) = (MemoryEffects::NONE, true);
        self.expect(b'(')?;
        while self.list_continues(b')', is_first)? {
            let location = self.eat_keyword(MemoryLocation::from_keyword);
            if location.is_some() {
                self.expect(b':')?;
            } else if !is_first {
                return self.expected("a kind of memory such as `argmem`");
            }
            let access = self.keyword("`none`, `read`, `write` or `readwrite`", |word| lookup(&ACCESSES, word))?;
            effects = location.map_or(MemoryEffects::everywhere(access), |location| effects.with(location, access));
            is_first = false;
        }
        Ok(AttrValue::Memory(effects))
    }

    fn captures(&mut self) -> Parsed<AttrValue> {
        let (mut other, mut result, mut is_first) = (Captures::empty(), None, true);
        self.expect(b'(')?;
        while self.list_continues(b')', std::mem::take(&mut is_first))? {
            if self.eat_keyword(|word| (word == b"ret").then_some(())).is_some() {
                self.expect(b':')?;
                result = Some(Captures::empty());
            }
            if !self.eat_word("none") {
                *result.as_mut().unwrap_or(&mut other) |=
                    self.keyword("`none`, `address`, `provenance` or the like", |word| lookup(&CAPTURES, word))?;
            }
        }
        Ok(AttrValue::Captures { other, result: result.unwrap_or(other) })
    }
}

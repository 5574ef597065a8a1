//! Attributes and calling conventions.

use super::printer::Printer;
use crate::text::spelling::{ACCESSES, CAPTURES, CONVENTIONS};
use crate::{Attr, AttrKind, AttrSet, AttrValue, CallingConvention, Captures, MemoryEffects, MemoryLocation, Symbol};

impl Printer<'_> {
    /// The convention after a space, unless it is C's.
    pub fn convention(&mut self, convention: CallingConvention) -> &mut Self {
        match CONVENTIONS.iter().find(|entry| entry.1 == convention.0) {
            _ if convention == CallingConvention::C => self,
            Some((keyword, _)) => self.text(" ").text(keyword),
            None => self.text(" cc").number(convention.0),
        }
    }

    /// Each attribute, after a space.
    #[inline]
    pub fn attrs(&mut self, set: AttrSet) -> &mut Self {
        if set != AttrSet::EMPTY {
            self.cx.attrs(set).iter().for_each(|&attr| self.text(" ").attr(attr));
        }
        self
    }

    /// ` #N`, unless the set is empty.
    pub fn group_reference(&mut self, set: AttrSet) -> &mut Self {
        match self.numbering.group_numbers.get(&set) {
            Some(&number) => self.text(" #").number(number),
            None => self,
        }
    }

    /// `attributes #N = { … }`
    pub fn group_definition(&mut self, set: AttrSet) {
        self.text("attributes").group_reference(set).text(" = {");
        for &attr in self.cx.attrs(set) {
            match attr {
                Attr::Keyword(kind @ (AttrKind::Align | AttrKind::AlignStack), AttrValue::Int(bytes)) => {
                    self.text(" ").text(kind.keyword()).text("=").number(bytes);
                }
                _ => self.text(" ").attr(attr),
            }
        }
        self.text(" }\n");
    }

    pub fn attr(&mut self, attr: Attr) {
        match attr {
            Attr::String(key, Symbol::EMPTY) => self.string(key),
            Attr::String(key, value) => self.string(key).text("=").string(value),
            Attr::Keyword(kind, AttrValue::None) => self.text(kind.keyword()),
            Attr::Keyword(AttrKind::Align, AttrValue::Int(bytes)) => self.text("align ").number(bytes),
            Attr::Keyword(kind, value) => {
                self.text(kind.keyword()).text("(").attr_value(value);
                self.text(")")
            }
        };
    }

    fn attr_value(&mut self, value: AttrValue) {
        let cx = self.cx;
        match value {
            AttrValue::None => {}
            AttrValue::Int(number) => _ = self.number(number),
            AttrValue::Type(ty) => self.ty(ty),
            AttrValue::Range(low, high) => {
                self.ty(cx.const_type(low));
                self.text(" ").list([low, high].into_iter().filter_map(|bound| cx.as_int(bound)), |printer, bound| {
                    printer.display(bound);
                });
            }
            AttrValue::Memory(effects) => self.memory_effects(effects),
            AttrValue::Captures { other, result } => {
                if other == result || !other.is_empty() {
                    self.captured(other).text_if(other != result, ", ");
                }
                if other != result {
                    self.text("ret: ").captured(result);
                }
            }
            AttrValue::Text(text) => _ = self.text(cx.bytes(text)),
        }
    }

    fn captured(&mut self, mut rest: Captures) -> &mut Self {
        self.text_if(rest.is_empty(), "none");
        for (keyword, component) in CAPTURES {
            if rest.contains(component) {
                rest -= component;
                self.text(keyword).text_if(!rest.is_empty(), ", ");
            }
        }
        self
    }

    fn memory_effects(&mut self, effects: MemoryEffects) {
        let default = effects.at(MemoryLocation::Other);
        let states_default = !default.is_empty() || effects == MemoryEffects::NONE;
        let exceptions = MemoryLocation::ALL.iter().copied().filter(|&location| effects.at(location) != default);
        self.list(
            states_default.then_some(MemoryLocation::Other).into_iter().chain(exceptions),
            |printer, location| {
                printer.text(location.keyword()).text_if(location != MemoryLocation::Other, ": ");
                printer.text(ACCESSES[usize::from(effects.at(location).bits())].0);
            },
        );
    }
}

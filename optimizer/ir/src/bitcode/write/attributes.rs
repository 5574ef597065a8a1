//! Attributes. A group is the attributes of one function, result or parameter, and a list names groups.

use super::Writer;
use super::stream::{Stream, push_text, signed, wide_fields};
use super::table::Table;
use crate::bitcode::format::attributes::*;
use crate::bitcode::format::codes::id;
use crate::bitcode::format::flag_bits;
use crate::text::attr_to_string;
use crate::{ApInt, Attr, AttrKind, AttrList, AttrSet, AttrValue, MemoryLocation, Symbol};

pub(super) struct Attributes {
    /// Each with its place.
    groups: Table<(u64, AttrSet)>,
    lists: Table<AttrList>,
    pub groups_block: Stream,
    pub lists_block: Stream,
}

impl Default for Attributes {
    fn default() -> Self {
        let (groups_block, lists_block) = (Stream::new(id::ATTRIBUTE_GROUPS), Stream::new(id::ATTRIBUTE_LISTS));
        Self { groups: Table::default(), lists: Table::default(), groups_block, lists_block }
    }
}

impl Writer<'_> {
    /// The field that names a list: its number plus one, or zero for none.
    pub(super) fn attr_list(&mut self, list: AttrList) -> u64 {
        if list == AttrList::EMPTY {
            return 0;
        }
        1 + self.attributes.lists.get(list).unwrap_or_else(|| {
            let (cx, mut groups) = (self.cx, Vec::new());
            let sets = [cx.function_attrs(list), cx.result_attrs(list)];
            for (index, &set) in (0u64..).zip(sets.iter().chain(cx.all_param_attrs(list))) {
                if set != AttrSet::EMPTY {
                    groups.push(self.group(index.checked_sub(1).unwrap_or(ON_FUNCTION), set));
                }
            }
            self.attributes.lists_block.record(LIST, &groups);
            self.attributes.lists.number(list)
        })
    }

    /// Groups count from one.
    fn group(&mut self, place: u64, set: AttrSet) -> u64 {
        1 + self.attributes.groups.get((place, set)).unwrap_or_else(|| {
            let (cx, number) = (self.cx, self.attributes.groups.number((place, set)));
            let mut fields = vec![1 + number, place];
            for &attr in cx.attrs(set) {
                match attr {
                    Attr::Keyword(kind, value) => {
                        if self.keyword_attr(kind, value, &mut fields).is_none() {
                            self.refuse(format_args!("the attribute `{}`", attr_to_string(cx, attr)));
                        }
                    }
                    Attr::String(key, Symbol::EMPTY) => self.string_attr(form::KEY, &[key], &mut fields),
                    Attr::String(key, value) => self.string_attr(form::KEY_AND_VALUE, &[key, value], &mut fields),
                }
            }
            self.attributes.groups_block.record(GROUP, &fields);
            number
        })
    }

    fn string_attr(&mut self, form: u64, strings: &[Symbol], fields: &mut Vec<u64>) {
        let cx = self.cx;
        fields.push(form);
        for &string in strings {
            if cx.bytes(string).contains(&0) {
                self.refuse(format_args!("the zero byte in the attribute \"{}\"", cx.bytes(strings[0]).escape_ascii()));
            }
            push_text(fields, cx.bytes(string));
            fields.push(0);
        }
    }

    /// `None` if an argument that was kept as text is malformed.
    fn keyword_attr(&mut self, kind: AttrKind, value: AttrValue, fields: &mut Vec<u64>) -> Option<()> {
        let cx = self.cx;
        let key = 1 + keywords().iter().position(|keyword| keyword.1 == Some(kind))? as u64;
        let (form, arguments) = match value {
            AttrValue::None if kind == AttrKind::UwTable => (form::NUMBER, vec![ASYNC_TABLE]),
            AttrValue::None => (form::PLAIN, Vec::new()),
            AttrValue::Int(number) => (form::NUMBER, vec![number]),
            AttrValue::Type(ty) => (form::TYPE, vec![self.ty(ty)]),
            AttrValue::Range(low, high) => (form::RANGE, range_fields(&cx.as_int(low)?, &cx.as_int(high)?)),
            AttrValue::Captures { other, result } => (form::NUMBER, vec![(other.bits() << 4 | result.bits()).into()]),
            AttrValue::Memory(effects) => {
                let accesses = MemoryLocation::ALL.iter().rev().map(|&location| effects.at(location).bits());
                let bits = accesses.fold(0, |all, access| all << 2 | u64::from(access));
                (form::NUMBER, vec![1 << MEMORY_VERSION_SHIFT | bits])
            }
            AttrValue::Text(text) => text_argument(kind, &cx.text(text))?,
        };
        fields.extend([form, key]);
        fields.extend(arguments);
        Some(())
    }
}

/// The form and the fields of an argument that is kept as text.
fn text_argument(kind: AttrKind, text: &str) -> Option<(u64, Vec<u64>)> {
    let is_separator = |it: char| it.is_ascii_whitespace() || matches!(it, '(' | ')' | ',' | '"');
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    let flags = |names| words.iter().try_fold(0, |all, word| Some(all | flag_bits(names, word)?));
    let half = |word: &str| word.parse::<u32>().ok().map(u64::from);
    let number = match (kind, &words[..]) {
        (AttrKind::UwTable, ["sync"]) => SYNC_TABLE,
        (AttrKind::UwTable, ["async"]) => ASYNC_TABLE,
        (AttrKind::AllocKind, _) => flags(&ALLOC_KINDS)?,
        (AttrKind::NoFpClass, _) => flags(&FLOAT_CLASSES)?,
        (AttrKind::AllocSize, [size]) => half(size)? << 32 | u64::from(u32::MAX),
        (AttrKind::VScaleRange, [both]) => half(both)? << 32 | half(both)?,
        (AttrKind::AllocSize | AttrKind::VScaleRange, [high, low]) => half(high)? << 32 | half(low)?,
        (AttrKind::Initializes, bounds) if bounds.len() % 2 == 0 => {
            let mut fields = vec![bounds.len() as u64 / 2, 64];
            for bound in bounds {
                fields.push(signed(bound.parse().ok()?));
            }
            return Some((form::RANGES, fields));
        }
        _ => return None,
    };
    Some((form::NUMBER, vec![number]))
}

/// A half-open range of integers, after their width.
fn range_fields(low: &ApInt, high: &ApInt) -> Vec<u64> {
    let width = low.width().into();
    match low.to_i64().zip(high.to_i64()) {
        Some((low, high)) if width <= 64 => vec![width, signed(low), signed(high)],
        _ => {
            let (low, high) = (wide_fields(low), wide_fields(high));
            [&[width, (high.len() as u64) << 32 | low.len() as u64], &low[..], &high].concat()
        }
    }
}

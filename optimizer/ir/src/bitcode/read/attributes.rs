//! Attributes. A group is the attributes of one function, result or parameter, and a list names groups.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blocks::BlockReader;
use super::error::{entry, fail, meaning, missing, unknown};
use super::fields::{Fields, text};
use super::types::Types;
use crate::bitcode::format::attributes::*;
use crate::bitcode::format::flag_names;
use crate::read::Parsed;
use crate::read::attributes::{NO_CAPTURE, old_memory_effects};
use crate::{
    Align, Attr, AttrKind, AttrList, AttrSet, AttrValue, Captures, Context, MemoryEffects, MemoryLocation, ModRef,
    Symbol,
};

/// The keyword of a number, and its kind unless newer attributes have replaced it.
fn keyword(number: u64) -> Parsed<(&'static str, Option<AttrKind>)> {
    meaning(keywords(), "attribute", number.wrapping_sub(1)).or_else(|_| unknown("attribute", number))
}

#[derive(Default)]
pub(super) struct Attributes {
    groups: FxHashMap<u64, (u64, AttrSet)>,
    /// The place and attributes of each group of each list.
    members: Vec<(u64, AttrSet)>,
    lists: Vec<List>,
}

struct List {
    members: Range<usize>,
    /// How many parameters it needs.
    params: u64,
    interned: OnceLock<AttrList>,
}

impl Attributes {
    pub fn read_groups(&mut self, reader: &GroupReader, mut block: BlockReader) -> Parsed<()> {
        block.each_record(&mut |_, code, fields| {
            let (GROUP, &[number, place, ref fields @ ..]) = (code, fields) else {
                return unknown("attribute record", code);
            };
            self.groups.insert(number, (place, reader.group(Fields(fields), place == ON_FUNCTION)?));
            Ok(())
        })
    }

    pub fn read_lists(&mut self, mut block: BlockReader) -> Parsed<()> {
        block.each_record(&mut |_, code, fields| {
            if code != LIST {
                return unknown("attribute record", code);
            }
            let (start, mut params) = (self.members.len(), 0);
            for number in fields {
                let Some(&group) = self.groups.get(number) else { return missing("attribute group", *number) };
                params = if group.0 == ON_FUNCTION { params } else { params.max(group.0) };
                self.members.push(group);
            }
            self.lists.push(List { members: start..self.members.len(), params, interned: OnceLock::new() });
            Ok(())
        })
    }

    /// The list that a field names, for a function or call that has `params` parameters.
    pub fn list(&self, cx: &Context, field: u64, params: usize) -> Parsed<AttrList> {
        let Some(number) = field.checked_sub(1) else { return Ok(AttrList::EMPTY) };
        let list = entry(&self.lists, "attribute list", number)?;
        if list.params > params as u64 {
            return fail(format!("there are attributes for parameter {}, of {params}", list.params));
        }
        Ok(*list.interned.get_or_init(|| {
            let mut sets = SmallVec::<[AttrSet; 12]>::from_elem(AttrSet::EMPTY, list.params as usize + 2);
            for &(place, set) in &self.members[list.members.clone()] {
                sets[if place == ON_FUNCTION { 0 } else { place as usize + 1 }] = set;
            }
            cx.attr_list(sets[0], sets[1], sets[2..].iter().copied())
        }))
    }
}

pub(super) struct GroupReader<'r> {
    pub cx: &'r Context,
    pub types: &'r Types,
    /// Whether `memory` tells the target's own memory from the rest, as since LLVM 22.
    pub has_target_memory: bool,
}

impl GroupReader<'_> {
    fn group(&self, mut fields: Fields, is_on_function: bool) -> Parsed<AttrSet> {
        let (mut attrs, mut memory) = (SmallVec::<[Attr; 8]>::new(), MemoryEffects::ANY);
        while !fields.is_empty() {
            let form = fields.next()?;
            if let form::KEY | form::KEY_AND_VALUE = form {
                let key = self.string(&mut fields)?;
                attrs.push(Attr::String(
                    key,
                    if form == form::KEY_AND_VALUE { self.string(&mut fields)? } else { Symbol::EMPTY },
                ));
                continue;
            }
            let (word, kind) = keyword(fields.next()?)?;
            match (old_memory_effects(word.as_bytes()).filter(|_| is_on_function), kind) {
                (Some(effects), _) if form == form::PLAIN => memory = memory & effects,
                (_, Some(kind)) => attrs.push(Attr::Keyword(kind, self.value(kind, form, &mut fields)?)),
                _ if word == "nocapture" && form == form::PLAIN => attrs.push(NO_CAPTURE),
                _ => return fail(format!("the attribute `{word}` cannot stand here")),
            }
        }
        if memory != MemoryEffects::ANY {
            attrs.push(Attr::Keyword(AttrKind::Memory, AttrValue::Memory(memory)));
        }
        Ok(self.cx.attr_set(attrs))
    }

    /// A string that ends with a zero.
    fn string(&self, fields: &mut Fields) -> Parsed<Symbol> {
        let string = fields.take(fields.0.iter().take_while(|&&byte| byte != 0).count() as u64)?;
        fields.next().map(|_| self.cx.symbol(text(string)))
    }

    /// The argument of an attribute, whose `form` says whether it has none, a number, a type, a range or several.
    fn value(&self, kind: AttrKind, form: u64, fields: &mut Fields) -> Parsed<AttrValue> {
        use AttrKind::*;
        let wanted = match kind {
            UwTable if form == form::PLAIN => form::PLAIN,
            ByRef | ByVal | ElementType | InAlloca | Preallocated | Sret => form::TYPE,
            Range => form::RANGE,
            Initializes => form::RANGES,
            _ if kind >= Align => form::NUMBER,
            _ => form::PLAIN,
        };
        Ok(match form {
            _ if form != wanted => return unknown(&format!("form of the attribute `{kind}`:"), form),
            form::PLAIN => AttrValue::None,
            form::NUMBER => self.number(kind, fields.next()?)?,
            form::TYPE => AttrValue::Type(self.types.get(fields.next()?)?),
            form::RANGE => {
                let width = fields.next()?;
                let [low, high] = fields.range(width)?.map(|bound| self.cx.ap_int(bound));
                AttrValue::Range(low, high)
            }
            _ => {
                let (count, width) = (fields.next()?, fields.next()?);
                let range = |_| fields.range(width.min(64)).map(|[low, high]| format!("({low}, {high})"));
                AttrValue::Text(self.cx.symbol((0..count).map(range).collect::<Parsed<Vec<_>>>()?.join(", ")))
            }
        })
    }

    fn number(&self, kind: AttrKind, number: u64) -> Parsed<AttrValue> {
        let (high, low) = (number >> 32, number as u32);
        let text = match kind {
            AttrKind::Memory => return self.memory(number).map(AttrValue::Memory),
            // A full component includes its weaker form, the bit below it.
            AttrKind::Captures if number < 256 && (number & 0xaa) >> 1 & !number == 0 => {
                let [other, result] = [number as u8 >> 4, number as u8].map(Captures::from_bits_truncate);
                return Ok(AttrValue::Captures { other, result });
            }
            AttrKind::Align | AttrKind::AlignStack if Align::new(number).is_some() => {
                return Ok(AttrValue::Int(number));
            }
            AttrKind::Dereferenceable | AttrKind::DereferenceableOrNull => return Ok(AttrValue::Int(number)),
            AttrKind::UwTable if number == ASYNC_TABLE => return Ok(AttrValue::None),
            AttrKind::UwTable if number == SYNC_TABLE => "sync".to_owned(),
            AttrKind::AllocSize if low == u32::MAX => high.to_string(),
            AttrKind::AllocSize | AttrKind::VScaleRange => format!("{high},{low}"),
            AttrKind::AllocKind if number < 64 => format!("\"{}\"", flag_names(&ALLOC_KINDS, number).0.join(",")),
            AttrKind::NoFpClass if number < 1024 => flag_names(&FLOAT_CLASSES, number).0.join(" "),
            _ => return unknown(&format!("argument of `{kind}`:"), number),
        };
        Ok(AttrValue::Text(self.cx.symbol(text)))
    }

    /// Two bits for each kind of memory, under a version in the highest byte. Kinds that came later were "other".
    fn memory(&self, number: u64) -> Parsed<MemoryEffects> {
        use MemoryLocation::*;
        let (version, bits) = (number >> MEMORY_VERSION_SHIFT, number % (1 << MEMORY_VERSION_SHIFT));
        let (other, stated): (_, &[_]) = match version {
            0 if bits < 1 << 6 => (2, &[Argument, Inaccessible]),
            1 if bits < 1 << 8 && !self.has_target_memory => (3, &[Argument, Inaccessible, Errno]),
            1 if bits < 1 << 12 => (3, MemoryLocation::ALL),
            _ => return unknown("argument of `memory`:", number),
        };
        let access = |index: usize| ModRef::from_bits_truncate((bits >> (2 * index)) as u8);
        let stated = stated.iter().enumerate();
        Ok(stated.fold(MemoryEffects::everywhere(access(other)), |all, (index, &kind)| all.with(kind, access(index))))
    }
}

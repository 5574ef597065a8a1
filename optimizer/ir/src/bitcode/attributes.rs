//! Attributes. A group is the attributes of one function, result or parameter, and a list names groups.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::blocks::BlockReader;
use super::error::{entry, fail, meaning, missing, unknown};
use super::fields::{Fields, text};
use super::types::Types;
use crate::read::Parsed;
use crate::read::attributes::{NO_CAPTURE, old_memory_effects};
use crate::{
    Align, Attr, AttrKind, AttrList, AttrSet, AttrValue, Captures, Context, MemoryEffects, MemoryLocation, ModRef,
    Symbol,
};

const LIST: u64 = 2;
const GROUP: u64 = 3;

/// The place of a group that is on the function itself. The result has place 0, and the parameters follow.
const ON_FUNCTION: u64 = u32::MAX as u64;

/// The keywords, by their numbers from 1.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin \
    nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone \
    readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address \
    sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable \
    dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse \
    inaccessiblememonly inaccessiblemem_or_argmemonly \
    allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack \
    speculative_load_hardening immarg \
    willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref mustprogress \
    nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype \
    disable_sanitizer_instrumentation nosanitize_bounds allocalign \
    allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable \
    coro_only_destroy_when_complete \
    dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime \
    sanitize_realtime_blocking coro_elide_safe noext nodivergencesource \
    sanitize_type captures dead_on_return sanitize_alloc_token nocreateundeforpoison";

const ALLOC_KINDS: [(&str, u64); 6] =
    [("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)];

#[rustfmt::skip]
const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 1023), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 516), ("ninf", 4), ("pinf", 512), ("zero", 96),
    ("nzero", 32), ("pzero", 64), ("sub", 144), ("nsub", 16), ("psub", 128), ("norm", 264), ("nnorm", 8), ("pnorm", 256),
];

/// The keyword of a number, and its kind unless newer attributes have replaced it.
fn keyword(number: u64) -> Parsed<(&'static str, Option<AttrKind>)> {
    static TABLE: OnceLock<Vec<(&str, Option<AttrKind>)>> = OnceLock::new();
    let all = || KEYWORDS.split(' ').map(|word| (word, AttrKind::from_keyword(word.as_bytes()))).collect();
    meaning(TABLE.get_or_init(all), "attribute", number.wrapping_sub(1)).or_else(|_| unknown("attribute", number))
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
            if let 3 | 4 = form {
                let key = self.string(&mut fields)?;
                attrs.push(Attr::String(key, if form == 4 { self.string(&mut fields)? } else { Symbol::EMPTY }));
                continue;
            }
            let (word, kind) = keyword(fields.next()?)?;
            match (old_memory_effects(word.as_bytes()).filter(|_| is_on_function), kind) {
                (Some(effects), _) if form == 0 => memory = memory & effects,
                (_, Some(kind)) => attrs.push(Attr::Keyword(kind, self.value(kind, form, &mut fields)?)),
                _ if word == "nocapture" && form == 0 => attrs.push(NO_CAPTURE),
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
            UwTable if form == 0 => 0,
            ByRef | ByVal | ElementType | InAlloca | Preallocated | Sret => 6,
            Range => 7,
            Initializes => 8,
            _ => u64::from(kind >= Align),
        };
        Ok(match form {
            _ if form != wanted => return unknown(&format!("form of the attribute `{kind}`:"), form),
            0 => AttrValue::None,
            1 => self.number(kind, fields.next()?)?,
            6 => AttrValue::Type(self.types.get(fields.next()?)?),
            7 => {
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
            AttrKind::UwTable if number == 2 => return Ok(AttrValue::None),
            AttrKind::UwTable if number == 1 => "sync".to_owned(),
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
        let (version, bits) = (number >> 56, number << 8 >> 8);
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

/// The names of the flags in `bits`, and the bits that have none. A name for several bits comes before theirs.
pub(super) fn flag_names(names: &[(&'static str, u64)], mut bits: u64) -> (Vec<&'static str>, u64) {
    let mut found = Vec::new();
    for &(name, flag) in names {
        if bits & flag == flag {
            bits &= !flag;
            found.push(name);
        }
    }
    (found, bits)
}

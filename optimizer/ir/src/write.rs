//! What the printer and the writer of bitcode share, so that both give the same module.

use rustc_hash::FxHashMap;

use crate::{Context, Function, Global, GlobalData, GlobalKind, Sort, Symbol, Type, Value};

/// What is written for a struct type or local value: its number if it has no name, else 0 or a suffix.
pub(crate) type Tag = u32;

/// Variables print first, then aliases, ifuncs and functions.
pub(crate) fn section_of(data: &GlobalData) -> u8 {
    match data.kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias(_) => 1,
        GlobalKind::IFunc(_) => 2,
        GlobalKind::Function(_) => 3,
    }
}

pub(crate) fn globals_in_print_order(cx: &Context) -> Vec<(Global, &GlobalData)> {
    let mut globals: Vec<_> = cx.globals().collect();
    globals.sort_on(|(_, data)| section_of(data));
    globals
}

/// The number that each unnamed global is printed with.
pub(crate) fn unnamed_numbers(cx: &Context) -> FxHashMap<Global, u32> {
    let mut unnamed: Vec<_> = cx.globals().filter(|(_, data)| data.name() == Symbol::EMPTY).collect();
    unnamed.sort_on(|(_, data)| section_of(data));
    unnamed.into_iter().map(|(id, _)| id).zip(0..).collect()
}

/// Whether a constant names a global that has been deleted, as only metadata and debug records can.
pub(crate) fn is_dangling(cx: &Context, value: Value) -> bool {
    cx.named_global(value).is_some_and(|id| !cx.has_global(id))
        || cx.const_operands(value).iter().any(|&part| is_dangling(cx, part))
}

/// Tags things in order. The first with a name keeps it, and later ones get a suffix that makes a name nothing has.
pub(crate) fn unique_tags<'n>(names: impl Iterator<Item = &'n [u8]> + Clone) -> impl Iterator<Item = Tag> {
    let mut is_claimed: FxHashMap<&[u8], bool> =
        names.clone().filter(|name| !name.is_empty()).map(|name| (name, false)).collect();
    let (mut numbers, mut suffixes) = (0.., 1..);
    names.map(move |name| {
        if name.is_empty() {
            return numbers.next().unwrap_or_default();
        } else if is_claimed.insert(name, true) == Some(false) {
            return 0;
        }
        let is_free = |suffix: &Tag| !is_claimed.contains_key(&with_suffix(name, *suffix)[..]);
        suffixes.find(is_free).unwrap_or_default()
    })
}

/// A name that its tag makes unique.
pub(crate) fn with_suffix(name: &[u8], tag: Tag) -> Vec<u8> {
    [name, format!(".{tag}").as_bytes()].concat()
}

/// The parameters, blocks and results of a function, in the order of its text, each with its tag.
pub(crate) fn tagged_locals(function: Function, take: &mut dyn FnMut(Value, Tag)) {
    let mut values: Vec<Value> = function.params().collect();
    values.reserve(function.inst_count());
    for block in function.blocks() {
        values.push(block.into());
        let results = function.block_insts(block).filter(|&inst| function.result_type(inst) != Type::VOID);
        values.extend(results.map(Value::from));
    }
    for (&value, tag) in values.iter().zip(unique_tags(values.iter().map(|&value| function.body().name(value)))) {
        take(value, tag);
    }
}

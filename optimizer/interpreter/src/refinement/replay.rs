//! The input of a trial, as the arguments and definitions of `llathe run --invoke`.

use std::collections::BTreeMap;

use llathe_ir::{Context, Function, Symbol, text};
use llathe_libc::{Routine, quoted};
use serde::{Deserialize, Serialize};

use crate::machine::{Code, Scope};
use crate::memory::{Cell, Fill, Kind, Object, encode};
use crate::value::{Class, Provenance, Val, Word};
use crate::world::World;

/// How to run the two versions of a function on the input of a counterexample.
///
/// It leaves out the addresses of objects, what callees were taken to write, and which value each use of `undef` took.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replay {
    /// The name of each version in its module.
    pub invoke: [String; 2],
    /// The arguments.
    pub args: Vec<String>,
    /// The memory, and the results of calls.
    pub define: Vec<String>,
}

impl Replay {
    /// `calls` are those that the first version made.
    pub(super) fn new(codes: [Code<'_>; 2], world: &World, args: &[Val], calls: &[&str]) -> Self {
        let name = |f: Function<'_>| match f.global().name() {
            Symbol::EMPTY => text::constant_to_string(f.cx, f.id.into()),
            _ => f.cx.global_name(f.id).into_owned(),
        };
        let argument = |value: &Val| {
            let is_pointer = value.as_word().is_some_and(|word| word.class == Class::Pointer);
            let text = show(world, value);
            if is_pointer && text.starts_with(['@', '0']) { format!("ptr {text}") } else { text }
        };
        let mut define = memory(codes, world);
        define.extend(stubs(codes, world, calls));
        Self { invoke: codes.map(|code| name(code.function)), args: args.iter().map(argument).collect(), define }
    }
}

fn global(name: &str) -> String {
    let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.$".contains(&it));
    if is_plain && name.parse::<usize>().is_err() {
        format!("@{name}")
    } else {
        format!("@{}", &quoted(name.as_bytes())[1..])
    }
}

/// What a pointer to an object is written as, if the replay can have that object.
fn name(id: Provenance, object: &Object) -> Option<String> {
    match object.name.as_deref() {
        Some(name) if !name.is_empty() => Some(global(name)),
        _ => (object.kind == Kind::Input && object.address != 0).then(|| object.describe(id)),
    }
}

fn show(world: &World, value: &Val) -> String {
    value.show(&|pointer: &Word| {
        let id = pointer.provenance;
        match world.object(id).and_then(|it| Some((name(id, it)?, pointer.low().wrapping_sub(it.address) as i64))) {
            _ if pointer.bits.is_zero() => "null".into(),
            Some((name, 0)) => name,
            Some((name, offset)) => format!("{name}{offset:+}"),
            None => format!("{:#x}", pointer.low()),
        }
    })
}

fn is_in_both(codes: [Code<'_>; 2], name: &str) -> bool {
    codes.iter().all(|code| code.module.cx.find_global(name).is_some())
}

/// A definition of each object whose contents were made up. What was never read is zero.
fn memory(codes: [Code<'_>; 2], world: &World) -> Vec<String> {
    let cells: BTreeMap<u32, Cell> = world.input.iter().map(|(&number, &cell)| (number, cell)).collect();
    let values: BTreeMap<u32, &Val> = world.chosen.iter().map(|(first, value)| (*first, value)).collect();
    let definition = |(id, object): (Provenance, &Object)| {
        let Fill::Input(start) = object.fill else { return None };
        if object.name.as_deref().is_some_and(|name| llathe_libc::defines(name) || !is_in_both(codes, name)) {
            return None;
        }
        let (mut fields, mut next, end) = (Vec::new(), start, start + object.size as u32);
        let typed =
            |first: u32| typed(&codes[0].module.cx, world, first, values.get(&first)?).filter(|it| first + it.1 <= end);
        while next < end {
            let (field, len) = match cells.range(next..end).next() {
                Some((&first, _)) if first == next => typed(first).unwrap_or_else(|| {
                    let is_loose = |&number: &u32| number == first || typed(number).is_none();
                    let bytes = (first..end).take_while(is_loose).map_while(|number| Some(cells.get(&number)?.bits));
                    let bytes: Vec<u8> = bytes.collect();
                    (quoted(&bytes), bytes.len() as u32)
                }),
                known => {
                    let len = known.map_or(end, |it| *it.0) - next;
                    (format!("i8[0 x {len}]"), len)
                }
            };
            fields.push(field);
            next += len;
        }
        let contents = if let [only] = &fields[..] { only.clone() } else { format!("<{{{}}}>", fields.join(", ")) };
        let constant = if object.writable { "" } else { " constant" };
        let traits = if object.name.is_some() { String::new() } else { format!(" align {}{constant}", object.align) };
        Some(format!("{} = {contents}{traits}", name(id, object)?))
    };
    world.objects().map(|(id, object)| (id, &**object)).filter_map(definition).collect()
}

/// The field for a value that was chosen and its size, unless its type has padding or another value overlaps it.
fn typed(cx: &Context, world: &World, first: u32, value: &Val) -> Option<(String, u32)> {
    let (word, layout) = (value.as_word()?, cx.data_layout());
    let width = Some(word.bits.width()).filter(|width| (8..=128).contains(width) && width.is_power_of_two())?;
    let mut cells = vec![Cell::UNDEF; width as usize / 8];
    encode(value, width, layout.big_endian, &mut cells);
    let ty = match word.class {
        _ if cells.iter().zip(first..).any(|(cell, number)| world.input.get(&number) != Some(cell)) => return None,
        Class::Float(kind) => kind.to_string(),
        Class::Pointer if width == layout.pointer_bits(0) => "ptr".into(),
        Class::Pointer => return None,
        Class::Int => format!("i{width}"),
    };
    Some((format!("{ty} {}", show(world, value)), width / 8))
}

/// A definition of each function that was not run, with the results that were made up for it.
fn stubs(codes: [Code<'_>; 2], world: &World, calls: &[&str]) -> Vec<String> {
    let callee = |call: &str| Some(call.strip_prefix('@')?.split_once('(')?.0.to_owned());
    let mut results = BTreeMap::<String, Vec<String>>::new();
    for (name, value) in world.replies.iter().filter_map(|(call, value)| Some((callee(call)?, value))) {
        results.entry(name).or_default().push(show(world, value));
    }
    // The second version is stopped at a call that the first did not make.
    let Code { function: f, scope, .. } = codes[1];
    let is_outside = |&id: &_| id != f.id && (scope == Scope::Function || f.cx.global(id).is_declaration());
    let direct = f.insts().filter_map(|inst| f.call(inst)?.function()).filter(is_outside);
    let direct = direct.map(|id| f.cx.global_name(id).into_owned()).filter(|name| Routine::named(name).is_none());
    for name in calls.iter().copied().filter_map(callee).chain(direct) {
        results.entry(name).or_default();
    }
    // A stub would not show the further arguments of `printf`, and would return from `exit`.
    let is_kept = |name: &str| {
        let never_returns =
            f.cx.find_global(name).is_some_and(|id| f.cx.function_has_attr(id, llathe_ir::AttrKind::NoReturn));
        never_returns
            || name.is_empty()
            || name.starts_with("llvm.")
            || Routine::named(name).is_some_and(Routine::is_variadic)
    };
    results.retain(|name, _| !is_kept(name) && is_in_both(codes, name));
    results.iter().map(|(name, values)| format!("{} = {}", global(name), values.join(", ")).trim_end().into()).collect()
}

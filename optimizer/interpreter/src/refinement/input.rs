//! The input of a trial, as a counterexample tells it.

use llathe_ir::{Function, text};
use llathe_libc::quoted;

use crate::machine::Machine;
use crate::memory::Kind;
use crate::value::{Class, Val};
use crate::world::World;

/// How many of the values read from made-up memory, and of the results of calls, a counterexample lists.
const SHOWN_READS: usize = 24;

/// One fact in each line.
pub(super) fn describe(machine: &Machine<'_>, f: Function<'_>, args: &[Val]) -> Vec<String> {
    let world = &*machine.world;
    let argument = |(param, value)| format!("{} = {}", text::value_to_string(f, param), machine.show(value));
    let mut lines: Vec<String> = f.params().zip(args).map(argument).collect();
    for (id, object) in world.objects().filter(|(_, object)| object.kind == Kind::Input).take(SHOWN_READS) {
        let access = if object.writable { "" } else { ", and is constant" };
        lines.push(format!(
            "{} has {} bytes, is aligned to {}{access}",
            object.describe(id),
            object.size,
            object.align
        ));
    }
    for (first, value) in world.chosen.iter().take(SHOWN_READS) {
        let kind = match value.as_word().map(|word| (word.class, word.bits.width())) {
            Some((Class::Int, width)) => format!("{width} bits"),
            Some((Class::Float(kind), _)) => kind.to_string(),
            _ => "a pointer".into(),
        };
        lines.push(format!("{} holds {} ({kind})", location(world, *first), machine.show(value)));
    }
    let mut bytes = world.text.clone();
    bytes.sort_unstable();
    let object = |byte| world.pointees().locate(byte).map(|it| it.0);
    for run in bytes.chunk_by(|&byte, &next| next == byte + 1 && object(byte) == object(next)).take(SHOWN_READS) {
        let bytes: Vec<u8> = run.iter().map(|byte| world.input[byte].bits).collect();
        lines.push(format!("{} holds {}", location(world, run[0]), quoted(&bytes)));
    }
    let replies = world.replies.iter().take(SHOWN_READS);
    lines.extend(replies.map(|(call, value)| format!("{call} returns {}", machine.show(value))));
    lines
}

fn location(world: &World, byte: u32) -> String {
    let place = world.pointees().locate(byte).and_then(|(index, offset)| {
        world.objects().nth(index).map(|(id, object)| format!("{}+{offset}", object.describe(id)))
    });
    place.unwrap_or_else(|| "memory that a callee wrote".into())
}

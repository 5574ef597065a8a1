//! `print<lazy-value-info>`: the range of each result, and where a branch has narrowed it, of each operand.

use std::fmt::Write;

use llathe_ir::text::Listing;
use llathe_ir::{Function, Op, Value};

use crate::PassContext;
use crate::analysis::known_bits::Range;
use crate::analysis::value_ranges::{Point, ValueRanges};

pub(crate) fn run(f: Function<'_>, context: &mut PassContext<'_>) {
    let (ranges, listing) = (context.analysis::<ValueRanges>(f), Listing::new(f));
    let mut text = format!("Ranges in @{}:\n", f.cx.global_label(f.id));
    let claim = |value: Value, range: Range| format!("{} {}", listing.value(value), describe(f, value, range));
    for block in f.blocks() {
        _ = writeln!(text, "{}:", listing.label(block));
        for inst in f.block_insts(block) {
            let narrowed = |&value: &Value| {
                let here = ranges.range_at(f, value, Point::before(inst)).filter(|_| f.op(inst) != Op::Phi)?;
                (Some(here) != ranges.range_of(f, value)).then(|| format!("here {}", claim(value, here)))
            };
            let own = ranges.range_of(f, inst.into()).filter(|range| !range.is_full());
            let own = own.map(|range| claim(inst.into(), range));
            let notes: Vec<String> = own.into_iter().chain(f.operands(inst).iter().filter_map(narrowed)).collect();
            let separator = if notes.is_empty() { "" } else { "  ; " };
            _ = writeln!(text, "  {}{separator}{}", listing.inst(inst), notes.join("; "));
        }
    }
    context.print(text);
}

fn describe(f: Function<'_>, value: Value, range: Range) -> String {
    // A range that runs through zero reads better as signed numbers.
    let number = |bits: u128| match 128 - range.width {
        unused if range.first > range.last => (((bits << unused) as i128) >> unused).to_string(),
        _ => bits.to_string(),
    };
    match range.complement() {
        _ if f.type_of(value).is_ptr() => if range.first == 0 { "is null" } else { "is not null" }.into(),
        _ if range.span() == 0 => format!("is {}", number(range.first)),
        Some(rest) if rest.span() == 0 => format!("is not {}", rest.first),
        Some(rest)
            if range.first > range.last
                && range.contains(1 << (range.width - 1))
                && range.contains((1 << (range.width - 1)) - 1) =>
        {
            format!("is not in [{}, {}]", rest.first, rest.last)
        }
        _ => format!("is in [{}, {}]", number(range.first), number(range.last)),
    }
}

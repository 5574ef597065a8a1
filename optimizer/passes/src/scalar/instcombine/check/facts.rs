//! Checks what the analyses of bits, ranges and zeros claim against every value that an expression can take.

use super::machine::Machine;
use super::variants::{Pattern, expand};
use crate::analysis::known_bits::{is_non_zero, is_well_defined, known_bits, range, sign_bits};

const EXPRESSIONS: &[&str] = &[
    "%a = $(and|or) i3 %x, %C; %b = $(and|or) i3 %y, %D; %r = $(add nsw|sub|mul nsw|xor|udiv|sdiv|urem|srem|shl nsw|lshr|ashr) i3 %a, %b",
    "%a = $(urem|srem|ashr|add nuw|or) i3 %x, %C; %r = $(add nuw|sub|udiv exact|shl nuw|and) i3 %a, %D",
    "%a = $(urem|srem|ashr|or) i3 %x, %C; %b = add i3 %a, %D; %r = $(zext nneg i3 %b to i5|sext i3 %b to i5|trunc i3 %b to i2)",
    "%a = $(urem|srem|or) i3 %x, %C; %r = call i3 @llvm.$(umin|umax|smin|smax)(i3 %a, i3 %D)",
    "%a = $(urem|srem|or) i3 %x, %C; %r = select i1 %c, i3 %a, i3 %D",
    "%r = call i3 @llvm.$(abs|ctlz|cttz)(i3 %x, i1 %B)",
    "%r = call i3 $(@llvm.ctpop(i3 %x|@llvm.scmp(i3 %x, i3 %y))",
    "%r = load i3, ptr %p, !range !0",
    "br label %l; l:; %a = phi i3 [%C, %entry], [%b, %l]; %o = phi i3 [0, %entry], [%e, %l]; %b = add nsw i3 %a, %D; \
     %e = add i3 %o, 1; %t1 = icmp eq i3 %o, %x; br i1 %t1, label %done, label %l; done:; %r = or i3 %a, 0",
    "i3 noundef %a => %r = $(add nuw|shl|and|udiv) i3 %a, %C",
];

#[test]
fn facts_hold_for_every_value() {
    for code in EXPRESSIONS.iter().flat_map(|code| expand(code)) {
        let pattern = Pattern::parse(&code).unwrap();
        let outcome = pattern.for_each_variant(|f| {
            let value = f.operand(f.insts().last().unwrap(), 0);
            let (bits, range) = (known_bits(f, value).unwrap(), range(f, value).unwrap());
            let (signs, non_zero, defined) = (sign_bits(f, value), is_non_zero(f, value), is_well_defined(f, value));
            pattern.for_each_input(|args| {
                let Some(behaviour) = Machine::run(f, args, 0) else { return Ok(()) };
                let holds = behaviour.result.as_int().map_or(!defined, |int| {
                    let found = int.low_u128();
                    found & bits.zeros == 0
                        && !found & bits.ones == 0
                        && range.contains(found)
                        && int.sign_bits() >= signs
                        && !(non_zero && found == 0)
                });
                if holds { Ok(()) } else { Err(format!("{behaviour:?}\n{}", llathe_ir::text::function_to_string(f))) }
            })
        });
        outcome.unwrap_or_else(|problem| panic!("{problem}"));
    }
}

#[test]
fn flags_that_ranges_justify_change_nothing() {
    let code = "%a = $(and|srem) i3 %x, %C; %b = and i3 %y, $(1|3|5); \
        %r = $(add i3 %a, %b|sub i3 %a, %b|mul i3 %a, %b|shl i3 %a, %b|trunc i3 %a to i2|zext i3 %a to i5|\
        getelementptr nusw i16, ptr %p, i3 %a)";
    let mut strengthened = 0;
    for code in expand(code) {
        let pattern = Pattern::parse(&code).unwrap();
        let outcome = pattern.for_each_variant(|source| {
            let mut body = source.body().clone();
            let mut ed = llathe_ir::Editor::new(source.cx, source.id, &mut body);
            crate::scalar::sccp::flags::strengthen(&mut ed);
            strengthened += ed.edit_count() - source.edit_count();
            super::refines(&pattern, source, ed.view())
        });
        outcome.unwrap_or_else(|problem| panic!("{code}: {problem}"));
    }
    assert!(strengthened > 0);
}

//! Checks every rule of `instcombine` and `simplify` against the evaluator, exhaustively at small widths.
//!
//! `patterns.txt` lists code for each rule, in the notation that its header explains. Every variant of a pattern (each
//! choice, constant and subset of its flags) is combined, verified, and run beside the original on every input, poison
//! included. The result must refine the original. A rule that fires on none of its patterns fails the test.
//!
//! The cases in `tests/ir/rules` go the other way: fewer variants, but proved at full widths and for `undef` too.

mod facts;
mod machine;
mod variants;

use std::collections::BTreeSet;
use std::fs;

use llathe_ir::graph::Cfg;
use llathe_ir::{Editor, Function, text, verify};

use super::worklist::combine;
use machine::{Datum, Machine};
use variants::Pattern;

/// Each rule with one of its patterns.
fn patterns() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut rule = "";
    include_str!("patterns.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).filter_map(
        move |line| {
            let code = line.strip_prefix("  ");
            if code.is_none() {
                rule = line;
            }
            Some((rule, code?))
        },
    )
}

#[track_caller]
fn assert_are_the_rules<'a>(names: impl Iterator<Item = &'a str>) {
    let tables = [super::RULES, crate::simplify::RULES, &super::control::TIDYING_RULES, &["fold_constants"]];
    let (rules, names): (BTreeSet<&str>, BTreeSet<&str>) = (tables.concat().into_iter().collect(), names.collect());
    assert!(rules == names, "left out: {:?}\nnot rules: {:?}", &rules - &names, &names - &rules);
}

#[test]
fn every_rule_has_a_pattern() {
    assert_are_the_rules(patterns().map(|(rule, _)| rule));
}

/// The harness of the file tests sees to it that each case fires its rule and is proved.
#[test]
fn every_rule_has_a_case_to_prove() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/ir/rules")).unwrap();
    let text: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert_are_the_rules(text.lines().filter_map(|line| line.strip_prefix("; RULE: ")));
}

#[test]
fn every_rule_fires_and_refines_its_source() {
    let failures: Vec<String> =
        patterns().filter_map(|(rule, code)| Some(format!("{rule}: {code}\n{}", check(rule, code).err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn wrong_rewrites_are_caught() {
    let is_accepted = |source, target| {
        let [source, target] = [source, target].map(|code| Pattern::parse(code).unwrap());
        refines(&source, source.function(), target.function()).is_ok()
    };
    assert!(is_accepted("%r = add nsw i3 %x, %x", "%r = shl i3 %x, 1"));
    assert!(!is_accepted("%r = add i3 %x, %x", "%r = shl nsw i3 %x, 1"), "a new flag");
    assert!(!is_accepted("%r = sdiv i3 %x, 2", "%r = ashr i3 %x, 1"), "another value");
    assert!(!is_accepted("%r = select i1 %c, i1 %d, i1 false", "%r = and i1 %c, %d"), "more poison");
    assert!(!is_accepted("%r = sub i3 0, %x", "%r = sdiv i3 %x, -1"), "undefined behaviour");
}

fn check(rule: &str, code: &str) -> Result<(), String> {
    let mut fired = false;
    for code in variants::expand(code) {
        let pattern = Pattern::parse(&code)?;
        pattern.for_each_variant(|source| {
            let mut body = source.body().clone();
            let mut ed = Editor::new(source.cx, source.id, &mut body);
            let mut rules = Vec::new();
            let finished = combine(&mut ed, &Cfg::new(&source), 0, Default::default(), &mut |name| rules.push(name));
            if rules.is_empty() {
                return Ok(());
            }
            fired |= rules.contains(&rule);
            let target = ed.view();
            let outcome = match verify::function(target) {
                _ if !finished => Err("the rules loop".to_string()),
                Ok(()) => refines(&pattern, source, target),
                Err(error) => Err(error.to_string()),
            };
            let [source, target] = [source, target].map(|f| move || text::function_to_string(f));
            outcome.map_err(|problem| {
                format!("{problem}, after {:?}\n{}{}", &rules[..rules.len().min(8)], source(), target())
            })
        })?;
    }
    if fired { Ok(()) } else { Err("the rule never fires".to_string()) }
}

/// Whatever `target` does for some choice of its undefined values, `source` must allow for some choice of its own.
fn refines(pattern: &Pattern, source: Function<'_>, target: Function<'_>) -> Result<(), String> {
    pattern.for_each_input(|args: &[Datum]| {
        for choice in pattern.choices() {
            let found = Machine::run(target, args, choice);
            let allows = |choice| {
                Machine::run(source, args, choice)
                    .is_none_or(|ours| found.as_ref().is_some_and(|found| found.refines(&ours)))
            };
            if !pattern.choices().any(allows) {
                return Err(format!("on {args:?} it gives {found:?}, not {:?}", Machine::run(source, args, 0)));
            }
        }
        Ok(())
    })
}

//! Claims with known answers, given to the prover alone: in `check`, testing would catch most wrong ones first.
//!
//! In each file, `@NAME` is the old version. A new version is named `@NAME.ANSWER`, and may have more after another dot.

use llathe_ir::{Module, Serial, text};

use crate::{Claim, Limits, Proof, prove};

const LIMITS: Limits = Limits { steps: 2_000_000, iterations: 3 };

fn parse(source: &str) -> Module {
    let module = text::parse(source.as_bytes(), &Default::default(), &Serial).unwrap();
    llathe_ir::verify::module(&module, &Serial).unwrap();
    module
}

fn answer(module: &Module, name: &str, limits: Limits) -> String {
    let [before, after] = [name.split('.').next().unwrap(), name]
        .map(|name| module.function(module.cx.find_global(name).unwrap()).unwrap());
    let before_attrs = module.cx.global_attrs(before.id);
    match prove(&Claim { module, before, before_attrs, after, is_edited: false, follows_calls: [true; 2] }, limits) {
        Proof::Complete => "right".into(),
        Proof::Bounded => "bounded".into(),
        Proof::Failed { witnesses, .. } if !witnesses.is_empty() => "wrong".into(),
        Proof::Failed { reason, .. } => format!("open: {reason}"),
    }
}

fn check(source: &str) {
    let module = parse(source);
    let names = module.definitions().map(|f| module.cx.global_name(f.id).into_owned());
    let claims: Vec<String> = names.filter(|name| name.contains('.')).collect();
    let answers = claims.iter().map(|name| (name, answer(&module, name, LIMITS)));
    let failures: Vec<_> = answers.filter(|(name, found)| found.split(':').next() != name.split('.').nth(1)).collect();
    assert!(!claims.is_empty() && failures.is_empty(), "{failures:#?}");
}

#[test]
fn values() {
    check(include_str!("values.ll"));
}

#[test]
fn memory() {
    check(include_str!("memory.ll"));
}

#[test]
fn calls() {
    check(include_str!("calls.ll"));
}

#[test]
fn loops() {
    check(include_str!("loops.ll"));
}

#[test]
fn a_hard_claim_stops_at_its_budget_and_an_unchanged_one_takes_next_to_none() {
    let module = parse(
        "define i64 @f(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
           %sum = add i64 %y, %z
           %r = mul i64 %x, %sum
           ret i64 %r
         }
         define i64 @f.same(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
           %sum = add i64 %z, %y
           %r = mul i64 %sum, %x
           ret i64 %r
         }
         define i64 @f.spread(i64 noundef %x, i64 noundef %y, i64 noundef %z) {
           %a = mul i64 %x, %y
           %b = mul i64 %x, %z
           %r = add i64 %a, %b
           ret i64 %r
         }",
    );
    assert_eq!(answer(&module, "f.same", Limits { steps: 1000, ..LIMITS }), "right");
    assert_eq!(answer(&module, "f.spread", Limits { steps: 500_000, ..LIMITS }), "open: the prover ran out of steps");
}

//! When an analysis is computed, and when its result is kept.

use llathe::passes::{Analyses, Analysis};

use super::*;

thread_local!(static COMPUTED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });

#[derive(PartialEq)]
struct Name(String);

impl Analysis for Name {
    fn compute(f: Function<'_>, _: &mut Analyses) -> Self {
        COMPUTED.set(COMPUTED.get() + 1);
        Self(name(f))
    }
}

fn erase_in_all(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    for mut ed in module.editors() {
        assert_eq!(context.analysis::<Name>(ed.view()).0, name(ed.view()));
        erase_first(&mut ed, context)?;
    }
    Ok(Outcome::Changed)
}

/// How often `pipeline` computes the analysis for each function.
fn computations(pipeline: &str) -> usize {
    let mut registry = Registry::default();
    registry.register_analysis::<Name>("name", "").unwrap();
    let module_info = |name| PassInfo::new(name, PassKind::Module, "");
    for info in [function_info("erase"), function_info("erase-with-care").preserves("name")] {
        registry.register(info, |_| Ok(Pass::function(erase_first))).unwrap();
    }
    for info in [module_info("erase-all"), module_info("erase-all-with-care").preserves("name")] {
        registry.register(info, |_| Ok(Pass::module(erase_in_all))).unwrap();
    }
    let rename = |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        ed.set_name(ed.entry(), b"start");
        Ok(Outcome::Changed)
    };
    registry.register(function_info("rename"), move |_| Ok(Pass::function(rename))).unwrap();
    COMPUTED.set(0);
    run_on_calls(&registry, pipeline);
    COMPUTED.get() / 2
}

#[test]
fn a_result_is_cached_until_a_change() {
    assert_eq!(computations("name,verify,require<name>"), 1);
    assert_eq!(computations("name,erase,name"), 2);
    assert_eq!(computations("name,erase-all,name"), 2);
}

#[test]
fn a_preserved_result_outlives_a_change() {
    assert_eq!(computations("name,erase-with-care,name"), 1);
    assert_eq!(computations("name,erase-all-with-care,name"), 1);
}

#[test]
fn preserving_does_not_revive_a_stale_result() {
    assert_eq!(computations("name,rename,erase-with-care,name"), 2);
}

#[test]
fn pipeline_text_can_invalidate_results() {
    assert_eq!(computations("name,invalidate<name>,name,invalidate<all>,name,invalidate<loops>,name"), 3);
}

#[test]
fn an_idempotent_pass_is_skipped_until_a_change() {
    let notes = Notes::default();
    let staged = notes.clone();
    let registry = registry_with(function_info("once").idempotent(), move || staged.staged_pass());
    run_on_calls(&registry, "once,once,dce,once");
    assert_eq!(notes.take().matches("leaf").count(), 2);
}

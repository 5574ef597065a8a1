//! Passes that break the IR or lie are caught, and their work is undone.

use llathe::passes::Violation;

use super::*;

type Edit = fn(&mut Editor<'_>);

fn erase(ed: &mut Editor<'_>) {
    ed.erase(ed.first_inst(ed.entry()).unwrap());
}

fn split(ed: &mut Editor<'_>) {
    let (head, last) = (ed.entry(), ed.terminator(ed.entry()));
    let tail = ed.add_block();
    ed.move_tail(last, tail);
    ed.at_end(head).br(tail);
}

fn drop_terminator(ed: &mut Editor<'_>) {
    ed.erase(ed.terminator(ed.entry()));
}

/// The violation of a pass that makes `edit` and reports `claim`. It must be the same for a function pass and a
/// module pass, and leave the module as it was.
fn verdict(declare: fn(PassInfo) -> PassInfo, edit: Edit, claim: Outcome, options: &RunOptions) -> Option<Violation> {
    let on_function = move |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        edit(ed);
        Ok(claim)
    };
    let on_module = move |module: &mut Module, _: &mut PassContext<'_>| -> PassResult {
        module.editors().for_each(|mut ed| edit(&mut ed));
        Ok(claim)
    };
    let registries = [
        registry_with(declare(function_info("suspect")), move || Pass::function(on_function)),
        registry_with(declare(PassInfo::new("suspect", PassKind::Module, "")), move || Pass::module(on_module)),
    ];
    let [first, second] = registries.map(|registry| {
        let mut edited = module(CALLS);
        let error = run(&registry, "suspect", &mut edited, options).err()?;
        assert_eq!(edited.to_string(), module(CALLS).to_string());
        error.violation().cloned()
    });
    assert_eq!(first, second);
    first
}

fn enforced(declare: fn(PassInfo) -> PassInfo, edit: Edit, claim: Outcome) -> Option<Violation> {
    verdict(declare, edit, claim, &options(|options| options.enforce = true))
}

fn unenforced(declare: fn(PassInfo) -> PassInfo, edit: Edit, claim: Outcome) -> Option<Violation> {
    verdict(declare, edit, claim, &RunOptions::default())
}

#[test]
fn an_unreported_change_is_caught() {
    assert_eq!(enforced(PassInfo::trusted, erase, Outcome::Unchanged), Some(Violation::UnreportedChange));
    assert_eq!(enforced(|info| info, erase, Outcome::Changed), None);
    assert_eq!(unenforced(|info| info, erase, Outcome::Unchanged), None);
}

#[test]
fn edits_that_undo_each_other_are_no_change() {
    let try_out: Edit = |ed| {
        let (last, x) = (ed.terminator(ed.entry()), ed.params().next().unwrap());
        let frozen = ed.before(last).freeze(x);
        ed.erase(frozen.as_inst().unwrap());
    };
    assert_eq!(enforced(PassInfo::analysis_only, try_out, Outcome::Unchanged), None);
}

#[test]
fn broken_declarations_are_caught() {
    let preserving = |info: PassInfo| info.preserves("loops").preserves("domtree");
    assert_eq!(enforced(PassInfo::keeps_cfg, split, Outcome::Changed), Some(Violation::ChangedCfg));
    assert_eq!(enforced(preserving, split, Outcome::Changed), Some(Violation::NotPreserved("domtree".into())));
    assert_eq!(enforced(PassInfo::keeps_cfg, erase, Outcome::Changed), None);
    assert_eq!(enforced(preserving, erase, Outcome::Changed), None);
}

#[test]
fn an_analysis_only_pass_can_never_change_the_ir() {
    for claim in [Outcome::Changed, Outcome::Unchanged] {
        assert_eq!(unenforced(PassInfo::analysis_only, erase, claim), Some(Violation::ChangeInAnalysis));
    }
}

#[test]
fn invalid_ir_and_misuse_of_the_editor_are_always_undone() {
    assert!(matches!(unenforced(|info| info, drop_terminator, Outcome::Unchanged), Some(Violation::InvalidIr(_))));
    assert!(matches!(enforced(PassInfo::trusted, drop_terminator, Outcome::Changed), Some(Violation::InvalidIr(_))));
    let erase_used: Edit = |ed| ed.erase(ed.prev_inst(ed.terminator(ed.entry())).unwrap());
    assert!(matches!(unenforced(|info| info, erase_used, Outcome::Changed), Some(Violation::Panicked(_))));
}

#[test]
fn a_use_of_a_removed_instruction_and_a_body_without_blocks_are_undone() {
    let edits: [Edit; 3] = [
        |ed| ed.detach(ed.prev_inst(ed.terminator(ed.entry())).unwrap()),
        |ed| {
            let first = ed.first_inst(ed.entry()).unwrap();
            ed.erase(first);
            ed.set_operand(ed.terminator(ed.entry()), 0, first);
        },
        |ed| ed.delete_blocks(&[ed.entry()]),
    ];
    for edit in edits {
        assert!(unenforced(|info| info, edit, Outcome::Changed).is_some());
        assert!(enforced(|info| info.breaks_ssa().keeps_cfg().preserves("loops"), edit, Outcome::Changed).is_some());
    }
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_holds_a_trusted_pass_to_its_declaration() {
    let liar = |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        split(ed);
        Ok(Outcome::Changed)
    };
    let registry = registry_with(function_info("liar").trusted().keeps_cfg(), move || Pass::function(liar));
    let error = run(&registry, "liar", &mut module(CALLS), &RunOptions::default()).unwrap_err();
    assert_eq!(error.violation(), Some(&Violation::ChangedCfg));
}

#[test]
fn verify_each_also_checks_trusted_passes() {
    let pass = |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        drop_terminator(ed);
        Ok(Outcome::Changed)
    };
    let registry = registry_with(function_info("bad").trusted(), move || Pass::function(pass));
    assert!(run(&registry, "bad", &mut module(CALLS), &RunOptions::default()).is_ok());
    assert!(run(&registry, "bad", &mut module(CALLS), &options(|options| options.verify_each = true)).is_err());
}

#[test]
fn a_failed_module_pass_gets_its_globals_back() {
    let remove = |module: &mut Module, _: &mut PassContext<'_>| -> PassResult {
        module.remove_global(module.cx.find_global("leaf").unwrap());
        Ok(Outcome::Changed)
    };
    let registry = registry_with(PassInfo::new("remove", PassKind::Module, ""), move || Pass::module(remove));
    let mut edited = module(CALLS);
    let error = run(&registry, "remove", &mut edited, &RunOptions::default()).unwrap_err();
    assert!(matches!(error.violation(), Some(Violation::InvalidIr(_))), "{error}");
    assert_eq!(edited.to_string(), module(CALLS).to_string());
}

#[test]
fn the_built_in_passes_keep_their_word() {
    let text = std::fs::read_to_string(crate::support::example("primes.ll")).unwrap();
    let pipeline = "mem2reg,dce,copy-propagation,flag-elimination,default<O2>,internalize";
    let report = run(&Registry::default(), pipeline, &mut module(&text), &options(|options| options.enforce = true));
    assert!(report.unwrap().changed);
}

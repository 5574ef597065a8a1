//! The registry, pipeline text, editing and the resolution of requirements.

use llathe::passes::PipelineBuilder;
use llathe::{PipelineError, Tuning};

use super::*;

fn idle_passes(infos: impl IntoIterator<Item = PassInfo>) -> Registry {
    let mut registry = Registry::default();
    for info in infos {
        registry.register(info, |_| Ok(Pass::function(do_nothing))).unwrap();
    }
    registry
}

fn spelled_out(text: &str, registry: &Registry) -> String {
    Pipeline::parse_with(text, registry).unwrap().to_string()
}

#[test]
fn the_registry_numbers_finds_and_lists_passes_and_refuses_bad_names() {
    let mut registry = Registry::empty();
    let mut add = |name| registry.register(function_info(name), |_| Ok(Pass::function(do_nothing)));
    let ids = ["second", "first"].map(|name| add(name).unwrap());
    assert_eq!(add("first"), Err(PipelineError::DuplicateName("first".into())));
    for name in ["", "a,b", "a b", "function", "default", "open<", "a(b)"] {
        assert_eq!(add(name), Err(PipelineError::InvalidName(name.into())));
    }
    assert_eq!(ids.map(|id| id.index()), [0, 1]);
    assert_eq!((&*registry.get(ids[1]).unwrap().name, registry.id("second")), ("first", Some(ids[0])));
    assert_eq!(registry.to_string(), "first   function  \nsecond  function  \n");
    assert_eq!(Pipeline::parse_with("first", &registry).unwrap().steps().next().unwrap().id(), Some(ids[1]));
}

#[test]
fn a_name_may_have_angle_brackets() {
    let registry = idle_passes([function_info("print<own>")]);
    assert_eq!(spelled_out("print<own>", &registry), "function(print<own>)");
    let error = Pipeline::parse_with("print<onw>", &registry).unwrap_err();
    assert_eq!(error.to_string(), "there is no pass named `print<onw>`; did you mean `print<own>`?");
}

#[test]
fn a_pass_must_be_of_its_registered_kind() {
    let registry = idle_passes([PassInfo::new("odd", PassKind::Module, "")]);
    assert!(matches!(Pipeline::parse_with("odd", &registry), Err(PipelineError::WrongKind { .. })));
}

#[test]
fn a_pass_cannot_stand_in_an_adaptor_that_offers_too_little() {
    for text in
        ["function(globaldce)", "loop(inline)", "cgscc(globaldce)", "function(cgscc(dce))", "cgscc(default<O2>)"]
    {
        assert!(matches!(Pipeline::parse(text), Err(PipelineError::BadNesting { .. })), "{text}");
    }
}

#[test]
fn verify_also_works_on_one_function() {
    let mut broken = module("define i32 @f() { %a = add i32 %b, 1  %b = add i32 %a, 1  ret i32 %a }");
    let error = run(&Registry::default(), "function(verify)", &mut broken, &RunOptions::default()).unwrap_err();
    assert_eq!(error.function.as_deref(), Some("f"));
    for text in ["function(verify)", "", " ", "function()", "module(cgscc())", "default<O0>"] {
        assert!(!run_on_calls(&Registry::default(), text).1.changed);
    }
}

#[test]
fn a_pipeline_prints_as_text_that_reads_back_the_same() {
    let registry = Registry::default();
    let expected = "function(dce),cgscc(inline<threshold=9>),cgscc(inline,function(sroa,gvn)),globaldce";
    assert_eq!(spelled_out("dce,inline<threshold=9>,cgscc(inline,sroa,gvn),globaldce", &registry), expected);
    let preset = spelled_out("default<O2>", &registry);
    assert_eq!(spelled_out(&preset, &registry), preset);
}

#[test]
fn function_simplification_is_the_part_of_a_preset_that_follows_inlining() {
    let registry = Registry::default();
    let walk =
        spelled_out("cgscc(inline<threshold=225;weigh;postpone>,function(function-simplification<O2>))", &registry);
    let preset =
        spelled_out("default<O2>", &registry).replace("),inline<threshold=225;weigh;only-callbacks>,function(", ",");
    assert!(walk.contains("gvn") && preset.contains(&walk), "{walk}");
}

#[test]
fn passes_are_inserted_after_a_named_one_and_a_failed_edit_changes_nothing() {
    let registry = Registry::default();
    let mut builder = Pipeline::parse("sroa,cgscc(inline,function(gvn))").unwrap().edit(&registry);
    builder.insert_after("inline", "dce").unwrap().insert_after("sroa", "globaldce").unwrap();
    assert_eq!(builder.insert_after("sccp", "dce").err(), Some(PipelineError::NotInPipeline("sccp".into())));
    assert!(builder.append("dce,nonsense").is_err());
    assert_eq!(builder.finalize().unwrap().to_string(), "function(sroa),globaldce,cgscc(inline,function(dce,gvn))");
}

#[test]
fn requirements_are_resolved_transitively_and_not_repeated_while_they_hold() {
    let registry = idle_passes([
        function_info("top").requires("middle").preserves("middle"),
        function_info("middle").requires("domtree").requires("mem2reg"),
    ]);
    assert_eq!(spelled_out("top,verify,top", &registry), "function(domtree,mem2reg,middle,top),verify,function(top)");
    assert_eq!(spelled_out("top,dce,top", &registry).matches("middle").count(), 2);
    assert_eq!(spelled_out("cgscc(top)", &registry), "cgscc(function(domtree,mem2reg,middle,top))");
}

#[test]
fn finalizing_refuses_cycles_and_unknown_names() {
    let registry = idle_passes([
        function_info("entry").requires("hen"),
        function_info("hen").requires("egg"),
        function_info("egg").requires("hen"),
        function_info("needy").requires("nothing-known"),
        function_info("boastful").preserves("nothing-known"),
    ]);
    let finalize = |text| {
        let mut builder = PipelineBuilder::new("test", &registry, Tuning::default());
        builder.append(text).unwrap();
        builder.finalize().unwrap_err()
    };
    assert_eq!(finalize("entry"), PipelineError::Cycle(["hen", "egg", "hen"].map(String::from).into()));
    for text in ["needy", "boastful"] {
        assert!(matches!(finalize(text), PipelineError::UnknownPass { .. }));
    }
}

//! The Rust library is the same driver as the command: the same bytes, warnings and errors.

use llathe::ir::Editor;
use llathe::passes::{Outcome, Pass, PassContext, PassInfo, PassKind};
use llathe::{ErrorKind, Options, OutputKind, Serial, Session, Source, wasm};

use crate::support::{Folder, TWICE, example, program};

fn session(json: &str) -> Session<'static> {
    Session::new(serde_json::from_str(json).unwrap())
}

#[test]
fn the_library_writes_the_bytes_of_the_command() {
    let primes = std::fs::read_to_string(example("primes.ll")).unwrap();
    let foreign = format!("target triple = \"x86_64-pc-linux-gnu\"\n{TWICE}");
    for text in [primes, foreign, program("places.ll")] {
        let folder = Folder::with(&[("in.ll", &text)]);
        for (flags, options) in [
            ("", "{}"),
            ("-Os --stack-size=64K", r#"{ "pipeline": { "passes": "default<Os>" }, "code": { "stackSize": 65536 } }"#),
            ("--side-module -mattr=+simd128", r#"{ "code": { "output": "side-module", "features": "+simd128" } }"#),
            ("-aa-pipeline=tbaa", r#"{ "pipeline": { "tuning": { "aaPipeline": "tbaa" } } }"#),
            ("--disable-simplify-libcalls", r#"{ "pipeline": { "tuning": { "simplifyLibraryCalls": false } } }"#),
            ("--source-map=a.map", r#"{ "code": { "sourceMap": "a.map" } }"#),
        ] {
            let ended = folder.llathe(&format!("compile {flags} in.ll -o out.wasm"));
            let compiled = session(options).compile([Source::text("in.ll", &text)]).unwrap();
            assert!(ended.code == Some(0) && compiled.wasm == folder.read("out.wasm"), "{flags}: {ended:?}");
            let warnings: String = compiled.summary.warnings.iter().map(|warning| warning.render(false)).collect();
            assert_eq!(warnings, ended.errors, "{flags}");
            assert_eq!(compiled.source_map.is_some(), flags.contains("source-map"));
        }
        let optimized = Session::default().optimize([Source::text("in.ll", &text)]).unwrap();
        assert_eq!(optimized.module.to_string(), folder.llathe("opt -O2 in.ll").quiet());
    }
}

#[test]
fn the_code_generator_alone_takes_every_step_of_compile() {
    // The C library's variable has to be defined, and the label turned into its C name.
    let text = r#"target triple = "arm64-apple-macosx"
        @__stdoutp = external global ptr
        declare i32 @"\01_fputs"(ptr, ptr)
        define i32 @say(ptr %text) {
          %stream = load ptr, ptr @__stdoutp
          %status = call i32 @"\01_fputs"(ptr %text, ptr %stream)
          ret i32 %status
        }"#;
    let whole = session(r#"{ "pipeline": { "passes": "" } }"#).compile([Source::text("in.ll", text)]).unwrap();
    assert!(wasm::compile(text.parse().unwrap(), &wasm::Options::default(), &Serial).unwrap() == whole.wasm);
}

#[test]
fn an_error_has_its_place_and_renders_as_in_the_command() {
    let text = "define i32 @f() {\n  ret i32 %missing\n}\n";
    let error = Session::default().compile([Source::text("in.ll", text)]).unwrap_err();
    assert_eq!((error.kind, error.line, error.column), (ErrorKind::Input, Some(2), Some(11)));
    assert!(error.to_string().starts_with("in.ll:2:11: "), "{error}");
    assert_eq!(error.render(false), Folder::with(&[("in.ll", text)]).llathe("compile in.ll -o out.wasm").errors);
}

#[test]
fn wrong_options_are_refused_by_name_before_anything_is_read() {
    let refusal = |change: fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        let error = Session::new(options).compile([Source::stream("in.ll", || panic!("it was read"))]).unwrap_err();
        assert!(matches!(error.kind, ErrorKind::Usage | ErrorKind::Pipeline), "{error}");
        error.to_string()
    };
    assert!(
        refusal(|it| (it.code.output, it.code.stack_size) = (OutputKind::Object, Some(16))).contains("`stack_size`")
    );
    assert!(refusal(|it| it.code.features = Some("+simd".into())).contains("`features`"));
    assert!(refusal(|it| it.pipeline.tuning.aa_pipeline = Some("best".into())).contains("`aa_pipeline`"));
    assert!(refusal(|it| it.pipeline.passes = Some("dec".into())).contains("did you mean `dce`"));
    assert!(refusal(|it| it.pipeline.timings = true).contains("no clock"));
}

#[test]
fn a_program_is_run_and_its_undefined_behaviour_has_a_line() {
    let text = "define i32 @share(i32 %x) {\n  %part = udiv i32 84, %x\n  ret i32 %part\n}\n";
    let run = |argument: &str| {
        let options = format!(r#"{{ "program": {{ "interpret": true, "invoke": "share", "args": ["{argument}"] }} }}"#);
        session(&options).run([Source::text("in.ll", text)]).unwrap()
    };
    assert_eq!((run("2").exit_code, &*run("2").stdout), (Some(0), "42\n"));
    assert_eq!((run("0").exit_code, run("0").line), (None, Some(2)));
    assert!(run("0").failure.unwrap().starts_with("undefined behaviour: division by zero"));
}

#[test]
fn a_compiled_program_needs_a_host_with_an_engine() {
    let hello = || [Source::file("hello.ll", || std::fs::read(example("hello.ll")))];
    let ending = Session::default().with_host(&llathe::native::Native).run(hello()).unwrap();
    assert_eq!(ending.stdout, Folder::with_examples(&["hello.ll"]).llathe("run hello.ll").quiet());
    assert!(Session::default().run(hello()).unwrap_err().message.contains("no engine"));
}

#[test]
fn a_pass_of_ones_own_is_checked() {
    fn returns_its_argument(ed: &mut Editor<'_>, _: &mut PassContext<'_>) -> llathe::passes::PassResult {
        let exit = ed.terminator(ed.entry());
        let sum = ed.operand(exit, 0).as_inst().unwrap();
        ed.replace(sum, ed.operand(sum, 0));
        Ok(Outcome::Changed)
    }
    let checked = session(r#"{ "pipeline": { "passes": "dce,wrong" } }"#)
        .with_passes(|registry| {
            let info = PassInfo::new("wrong", PassKind::Function, "");
            registry.register(info, |_| Ok(Pass::function(returns_its_argument))).map(drop)
        })
        .check([Source::text("in.ll", TWICE)])
        .unwrap();
    assert_eq!(checked.report.counterexamples[0].pass.as_deref(), Some("wrong"));
}

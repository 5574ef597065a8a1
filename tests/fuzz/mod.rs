//! Differential tests on random programs. They try a few seeds, or with `cargo xtask fuzz` as many as there is time for.

mod arrays;
mod bitcode;
mod lanes;
mod program;
mod statements;

use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use llathe::passes::PassKind;
use llathe::{Module, Pipeline, Registry, RunOptions, Serial, text, verify};
use llathe_check::{Checker, Options};
use llathe_interpreter::{Limits, interpret};
use llathe_ir::Random;
use llathe_libc::{Captured, Entry, StopKind};

use crate::support::Folder;
use program::Program;

/// The passes that change what a program does on purpose, or write files.
const LEFT_OUT: [&str; 3] = ["replace-calls", "internalize", "view-"];

/// Calls `attempt` with `count` seeds, or with `LLATHE_FUZZ_SECONDS` set for that long from `LLATHE_FUZZ_SEED` on.
fn for_seeds(count: u64, attempt: impl Fn(u64)) {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let Some(seconds) = number("LLATHE_FUZZ_SECONDS") else { return (0..count).for_each(attempt) };
    let (start, first) = (Instant::now(), number("LLATHE_FUZZ_SEED").unwrap_or(0));
    let tried = (first..)
        .take_while(|&seed| seed == first || start.elapsed() < Duration::from_secs(seconds))
        .map(attempt)
        .count();
    println!("{}: {tried} seeds from {first}", std::thread::current().name().unwrap_or_default());
}

fn read(source: &str) -> Module {
    let module = text::parse(source.as_bytes(), &Default::default(), &Serial)
        .unwrap_or_else(|error| panic!("{error:?}\n{source}"));
    verify::module(&module, &Serial).unwrap_or_else(|error| panic!("{error}\n{source}"));
    module
}

fn random_passes(seed: u64) -> String {
    let (registry, random) = (Registry::default(), &mut Random::new(!seed));
    let transforms = registry.passes().filter(|info| !info.analysis_only && info.kind != PassKind::Lowering);
    let names: Vec<&str> =
        transforms.map(|info| &*info.name).filter(|name| !LEFT_OUT.iter().any(|it| name.starts_with(it))).collect();
    let first =
        ["verify", "sroa", "sroa,instcombine,simplifycfg", "default<O1>", "default<O2>", "default<O3>", "default<Oz>"];
    let mut passes = vec![random.pick(&first)];
    if random.one_in(3) {
        let on_loops = ["loop-unroll", "loop-unroll-and-jam", "loop-reduce", "indvars", "loop-idiom"];
        let pass = if random.one_in(2) { "loop-vectorize,slp-vectorizer" } else { random.pick(&on_loops) };
        passes = vec!["sroa,instcombine,simplifycfg,loop-rotate,licm,simplifycfg", pass];
    }
    passes.extend((0..random.below(12)).map(|_| random.pick(&names)));
    passes.join(",")
}

/// If `judge` finds fault with the program of this seed, shrinks that and the passes, and fails with them.
fn try_program(seed: u64, wild: bool, judge: fn(&str, &str) -> Result<(), String>) {
    let fault = |program: &Program, passes: &str| {
        catch_unwind(|| judge(&program.to_string(), passes)).unwrap_or_else(|_| Err("it panicked".into())).err()
    };
    let (mut program, passes) = (Program::new(seed, wild), random_passes(seed));
    if fault(&program, &passes).is_none() {
        return;
    }
    let mut passes: Vec<&str> = passes.split(',').collect();
    for index in (0..passes.len()).rev() {
        let removed = passes.remove(index);
        if fault(&program, &passes.join(",")).is_none() {
            passes.insert(index, removed);
        }
    }
    let passes = passes.join(",");
    let shrink = |program: &Program| program.smaller().find(|smaller| fault(smaller, &passes).is_some());
    while let Some(smaller) = shrink(&program) {
        program = smaller;
    }
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{seed}.ll"));
    std::fs::write(&file, program.to_string()).unwrap();
    panic!(
        "seed {seed} fails with -passes='{passes}' on {}:\n{}",
        file.display(),
        fault(&program, &passes).unwrap_or_default()
    );
}

fn verifying() -> RunOptions {
    let mut options = RunOptions::default();
    options.enforce = true;
    options
}

/// What the program prints after these passes, unless it runs too long.
fn interpreted(source: &str, passes: &str) -> Result<Option<String>, String> {
    let (mut module, mut console, mut limits) = (read(source), Captured::default(), Limits::default());
    Pipeline::parse(passes).unwrap().run(&mut module, &verifying(), &Serial).map_err(|error| error.to_string())?;
    let entry = Entry::main(&mut module, &[]).unwrap();
    limits.steps = 300_000;
    match interpret(&module, &entry, limits, &mut console) {
        Ok(_) => Ok(Some(String::from_utf8(console.output).unwrap())),
        Err(failure) if failure.stop.kind == StopKind::Limit => Ok(None),
        Err(failure) => Err(format!("after `{passes}`: {failure}")),
    }
}

#[test]
fn passes_and_the_code_generator_keep_what_a_program_prints() {
    for_seeds(40, |seed| {
        try_program(seed, false, |source, passes| {
            let Some(expected) = interpreted(source, "")? else { return Ok(()) };
            let optimized = interpreted(source, passes)?.unwrap_or_else(|| expected.clone());
            let compiled =
                Folder::with(&[("in.ll", source)]).llathe(&format!("run in.ll --threads=1 -passes={passes}"));
            let agree = optimized == expected && compiled.out == expected && !expected.is_empty();
            agree.then_some(()).ok_or_else(|| format!("{expected:?} became {optimized:?} and, compiled, {compiled:?}"))
        });
    });
}

#[test]
fn each_pass_refines_programs_with_poison() {
    for_seeds(15, |seed| {
        try_program(seed, true, |source, passes| {
            let mut options = Options::default();
            options.inputs = 6;
            let mut checker = Checker::new(options);
            let result = Pipeline::parse(passes).unwrap().run_with(
                &mut read(source),
                &verifying(),
                &Serial,
                &mut [&mut checker],
            );
            let report = checker.into_report().to_string();
            result.map_err(|error| format!("{error}\n{report}"))?;
            if report.contains("may never end") { Err(report) } else { Ok(()) }
        });
    });
}

fn printed(module: &Module) -> String {
    String::from_utf8(text::print(module, &Serial)).unwrap()
}

#[test]
fn printed_text_is_read_back_as_it_was() {
    for_seeds(20, |seed| {
        let mut module = read(&Program::new(seed, true).to_string());
        Pipeline::parse(&random_passes(seed)).unwrap().run(&mut module, &RunOptions::default(), &Serial).unwrap();
        let once = printed(&read(&printed(&module)));
        assert_eq!(once, printed(&read(&once)), "seed {seed}");
    });
}

#[test]
fn damaged_text_is_refused_or_works() {
    let examples = ["hello.ll", "primes.ll", "wide.ll"]
        .map(|name| std::fs::read_to_string(crate::support::example(name)).unwrap());
    for_seeds(400, |seed| {
        let random = &mut Random::new(seed);
        let source = if random.one_in(3) { Program::new(seed, true).to_string() } else { random.pick(&examples) };
        let mut words: Vec<&str> = source.split_inclusive([' ', '\n', '(', ',']).collect();
        for _ in 0..1 + random.below(2) {
            let [at, other] = [0; 2].map(|_| random.below(words.len() as u64) as usize);
            match random.below(5) {
                0 => _ = words.remove(at),
                1 => words.swap(at, other),
                2 => words.insert(at, words[other]),
                3 => words[at] = words[other],
                _ => {
                    words[at] =
                        random.pick(&["\"", "!", "i0 ", "99999999999999999999 ", "void ", "<", "}", "é", "%", "\0"])
                }
            }
        }
        let damaged = words.concat();
        let works = catch_unwind(|| {
            let Ok(mut module) = text::parse(damaged.as_bytes(), &Default::default(), &Serial) else { return };
            if verify::module(&module, &Serial).is_ok() {
                read(&printed(&module));
                Pipeline::parse("default<O2>").unwrap().run(&mut module, &verifying(), &Serial).unwrap();
                let _ = llathe::wasm::compile(module, &Default::default(), &Serial);
            }
        });
        assert!(works.is_ok(), "seed {seed}:\n{damaged}");
    });
}

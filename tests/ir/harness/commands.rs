//! The commands that a `RUN` line can have.

use llathe_ir::text::ReadOptions;
use llathe_ir::{Module, Serial, bitcode, text, verify};

use crate::support::{self, Ended, Folder};

/// The options that `check` shares with the other commands, as they start. A value has to follow a `=`.
const PIPELINE_OPTIONS: [&str; 10] = [
    "O",
    "passes",
    "ignore-optnone",
    "inline-threshold",
    "unroll-loops",
    "vectorize-",
    "interleave-loops",
    "disable-simplify-libcalls",
    "aa-pipeline",
    "internalize-public-api-list",
];

/// The prover's budget for each change, unless the variable of this name gives another.
const PROOF_STEPS: &str = "0";

pub fn run(folder: &Folder, command: &str, validation: &str) -> Result<Ended, String> {
    let (program, rest) = command.split_once(' ').ok_or("a command needs an argument")?;
    let words = || shlex::split(rest).ok_or("a quote is not closed");
    let printed = |out| Ended { code: Some(0), out, errors: String::new() };
    Ok(match program {
        "llathe" => llathe(folder, &words()?, validation)?,
        "wasm-ld" => folder.run(support::wasm_ld().args(words()?), ""),
        "clang" | "clang++" | "llvm-as" | "llvm-dwarfdump" => {
            folder.run(std::process::Command::new(program).args(words()?), "")
        }
        "node" => folder.run(support::recent_node().args(words()?), ""),
        "call" | "call-with" => {
            let (module, rest) = rest.split_once(' ').ok_or("`call` needs an expression")?;
            let parts = if program == "call" { Some(("{", rest)) } else { rest.split_once("} => ") };
            let (imports, expression) = parts.ok_or("`call-with` needs `{ … } => `")?;
            call(folder, module, imports, expression)
        }
        "wat" => printed(wasmprinter::print_bytes(folder.read(rest)).map_err(|error| error.to_string())?),
        "cat" => printed(String::from_utf8_lossy(&folder.read(rest)).into_owned()),
        _ => return Err(format!("unknown command `{program}`")),
    })
}

/// `imports` lacks its closing brace.
fn call(folder: &Folder, module: &str, imports: &str, expression: &str) -> Ended {
    let script = format!(
        "const module = new WebAssembly.Module(fs.readFileSync({module:?}));
         const e = new WebAssembly.Instance(module, {{ env: {imports} }} }}).exports;
         console.log(String(eval({expression:?})));"
    );
    folder.run(support::recent_node().args(["--eval", &script]), "")
}

fn llathe(folder: &Folder, words: &[String], validation: &str) -> Result<Ended, String> {
    let ended = folder.run(folder.command("").args(words), "");
    if ended.code == Some(0) {
        check_pipeline(folder, words, validation)?;
        if words[0] == "opt" && !words.iter().any(|word| word.contains("print-pipeline") || word == "--help") {
            read_back(&ended.out).map_err(|why| format!("the output is not valid IR: {why}\n{}", ended.out))?;
        }
    }
    Ok(ended)
}

fn read_back(text: &str) -> Result<(), String> {
    let module: Module = text.parse().map_err(|error| format!("{error:?}"))?;
    verify::module(&module, &Serial).map_err(|error| error.to_string())?;
    through_bitcode(&module)
}

/// Checks that the bitcode of a valid module is read back as that module, and is then written as the same bytes.
pub fn through_bitcode(module: &Module) -> Result<(), String> {
    let write = |module: &Module| bitcode::write(module).map_err(|error| error.to_string());
    let (bytes, printed) = (write(module)?, text::print(module, &Serial));
    let read = |options| bitcode::parse(&bytes, &options, &Serial).map_err(|error| error.to_string());
    // Only text can leave out a field of debug information that has its default, so that is not compared as text.
    let plain = ReadOptions { discard_debug_info: true, ..ReadOptions::default() };
    let (expected, found) = (text::parse(&printed, &plain, &Serial).unwrap().to_string(), read(plain)?.to_string());
    if found != expected {
        return Err(format!("as bitcode it reads\n{found}"));
    } else if write(&read(ReadOptions::default())?)? != bytes {
        return Err("its bitcode changes when it is read and written again".to_owned());
    }
    Ok(())
}

/// Has `llathe check` run the pipeline of a command on each of its inputs.
fn check_pipeline(folder: &Folder, words: &[String], validation: &str) -> Result<(), String> {
    let words: Vec<&str> = words.iter().map(String::as_str).take_while(|word| *word != "--").collect();
    let is_option = |word: &str, names: &[&str]| {
        word.starts_with('-') && names.iter().any(|name| word.trim_start_matches('-').starts_with(name))
    };
    let mut options: Vec<&str> = words.iter().copied().filter(|word| is_option(word, &PIPELINE_OPTIONS)).collect();
    let is_chosen = options.iter().any(|word| is_option(word, &["O", "passes"]));
    match words[0] {
        "opt" | "compile" | "run" if is_chosen => {}
        "compile" | "run" if !words.contains(&"--interpret") => options.push("-O2"),
        _ => return Ok(()),
    }
    options.extend(["-verify-each"].into_iter().chain(validation.split_whitespace()));
    let budget = format!("--proof-steps={}", std::env::var("PROOF_STEPS").as_deref().unwrap_or(PROOF_STEPS));
    if !validation.contains("--proof-steps") {
        options.push(&budget);
    }
    for pair in words.windows(2).filter(|pair| pair[1].ends_with(".ll") && pair[0] != "-o") {
        let checked = folder.run(folder.command("check").args(&options).arg(pair[1]), "");
        if checked.code != Some(0) {
            return Err(format!("`llathe check` fails on {}:\n{}{}", pair[1], checked.out, checked.errors));
        }
    }
    Ok(())
}

//! `run app.wasm ARGS`, where the options end at the file. That is how Cargo and CMake call a runner.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use llathe_driver::WASM_MAGIC;

use crate::System;

/// If these words run a WebAssembly file, sees to it that `--` follows the file, and says so.
pub(super) fn end_options(words: &mut Vec<OsString>, parser: &clap::Command, system: &dyn System) -> bool {
    let Some(run) = parser.find_subcommand("run").filter(|_| words.get(1).is_some_and(|it| it == "run")) else {
        return false;
    };
    let mut run = run.clone();
    run.build();
    let mut index = 2;
    while let Some(word) = words.get(index).filter(|&word| word != "--") {
        if word == "-" || !word.as_encoded_bytes().starts_with(b"-") {
            let is_wasm = is_wasm(Path::new(word), system);
            if is_wasm && words.get(index + 1).is_some_and(|next| next != "--") {
                words.insert(index + 1, "--".into());
            }
            return is_wasm;
        }
        index += 1 + usize::from(takes_next_word(&run, word));
    }
    false
}

fn takes_next_word(command: &clap::Command, word: &OsStr) -> bool {
    let name = word.to_str().unwrap_or_default().trim_start_matches('-');
    let has_name =
        |it: &&clap::Arg| it.get_long() == Some(name) || it.get_short().is_some_and(|c| name.chars().eq([c]));
    let is_flag = |it: &clap::Arg| it.get_num_args().is_some_and(|count| !count.takes_values());
    let option = command.get_arguments().find(has_name);
    option.is_some_and(|it| it.get_action().takes_values() && !is_flag(it) && !it.is_require_equals_set())
}

/// A pipe cannot be looked into, and the usual names save reading a file twice.
fn is_wasm(path: &Path, system: &dyn System) -> bool {
    match path.extension().and_then(OsStr::to_str) {
        Some("wasm") => true,
        Some("ll" | "bc") => false,
        _ => system.can_read_again(path) && system.read_file(path).is_ok_and(|bytes| bytes.starts_with(WASM_MAGIC)),
    }
}

//! Reads as much of `wasm-ld`'s command line as says which files are linked, and which symbols are seen from outside.

use std::ffi::OsString;
use std::path::PathBuf;

use llathe_driver::{Error, Options};
use llathe_passes::OptLevel;

use crate::{codegen, is_listed};

/// The options whose value is joined by `=`, or else is the next word. Each may have one dash or two.
const WITH_VALUE: &str = "\
    Map allow-undefined-file entry error-limit export export-if-defined global-base initial-heap initial-memory \
    keep-section library library-path max-memory mllvm page-size reproduce rpath rsp-quoting soname table-base \
    thinlto-cache-policy threads trace-symbol undefined unresolved-symbols wrap";

/// The options of one letter whose value follows it, or else is the next word.
const LETTERS: &str = "LOelmouyz";

/// The other options that start with one of those letters, so are not taken for them.
const LONG_WORDS: &str = "\
    emit-relocs end-lib error-unresolved-symbols experimental-pic export-all export-dynamic export-memory export-table \
    extra-features lto-partitions merge-data-segments";

/// What Meson gives every `lld`. `wasm-ld` refuses these, although it always does what they ask for.
const IMPLIED: &str = "as-needed end-group no-undefined start-group";

pub(super) enum Location {
    Path(PathBuf),
    /// `-lNAME`
    Library {
        name: String,
        may_be_shared: bool,
    },
}

pub(super) struct Input {
    pub location: Location,
    /// Whether it is under `--whole-archive`.
    pub is_whole: bool,
    /// Whether it is between `--start-lib` and `--end-lib`.
    pub is_lazy: bool,
}

/// One file or option, with the words that say it.
pub(super) struct Item {
    pub words: Vec<OsString>,
    pub input: Option<Input>,
}

/// Which definitions are exported although no option names them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exported {
    #[default]
    None,
    Visible,
    All,
}

#[derive(Default)]
pub(super) struct Arguments {
    pub items: Vec<Item>,
    pub folders: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    /// The symbols that the options refer to, which bring in the members that define them.
    pub required: Vec<String>,
    /// Those that only stay if they are there.
    pub optional: Vec<String>,
    wrapped: Vec<String>,
    pub exported: Exported,
    /// Whether another link or a loader can still replace a weak definition.
    pub is_partial: bool,
    pub allows_duplicates: bool,
    pub is_one_unit: bool,
    pub is_verbose: bool,
    pub cache: Option<PathBuf>,
    pub level: OptLevel,
    pub options: Options,
    /// The first option that llathe cannot carry out, which only matters if there is bitcode.
    pub refusal: Option<Error>,
}

/// What earlier options say about the files that follow.
#[derive(Default)]
struct State {
    entry: Option<String>,
    has_no_entry: bool,
    is_whole: bool,
    is_lazy: bool,
    is_static: Option<bool>,
    is_position_independent: bool,
}

impl Arguments {
    /// `level` and `options` hold unless the words say otherwise.
    pub(super) fn parse(words: Vec<OsString>, level: OptLevel, options: Options) -> Self {
        let (mut all, mut state) = (Self { level, options, ..Self::default() }, State::default());
        all.options.code.debug_info = true;
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let (text, mut own) = (word.to_string_lossy().into_owned(), vec![word]);
            let location = match split(&text) {
                None => Some(Location::Path(own[0].clone().into())),
                Some((name, None)) if is_listed(IMPLIED, name) => continue,
                Some((name, value)) => {
                    let takes_value = name.len() == 1 && LETTERS.contains(name) || is_listed(WITH_VALUE, name);
                    own.extend((takes_value && value.is_none()).then(|| words.next()).flatten());
                    all.read_option(
                        name,
                        own.get(1).cloned().or(value.map(OsString::from)).unwrap_or_default(),
                        &mut state,
                    )
                }
            };
            let input = location.map(|location| Input { location, is_whole: state.is_whole, is_lazy: state.is_lazy });
            all.items.push(Item { words: own, input });
        }
        for input in all.items.iter_mut().filter_map(|item| item.input.as_mut()) {
            if let Location::Library { may_be_shared, .. } = &mut input.location {
                *may_be_shared &= state.is_position_independent || state.is_static == Some(false);
            }
        }
        let usual_entry = (!all.is_partial).then(|| "_start".into());
        all.required.extend(state.entry.or(usual_entry).filter(|_| !state.has_no_entry));
        all
    }

    pub(super) fn is_wrapped(&self, name: &[u8]) -> bool {
        self.wrapped.iter().any(|wrapped| wrapped.as_bytes() == name)
    }

    /// The last place up to `item` where an object is linked whether it is needed or not.
    pub(super) fn eager_item(&self, item: usize) -> usize {
        let is_lazy = self.items[item].input.as_ref().is_some_and(|input| input.is_lazy);
        let starts = |item: &Item| item.words[0].to_string_lossy().trim_start_matches('-') == "start-lib";
        self.items[..item].iter().rposition(starts).filter(|_| is_lazy).unwrap_or(item)
    }

    fn read_option(&mut self, name: &str, value: OsString, state: &mut State) -> Option<Location> {
        let text = value.to_string_lossy().into_owned();
        match name {
            "l" | "library" => {
                return Some(Location::Library { name: text, may_be_shared: state.is_static != Some(true) });
            }
            "L" | "library-path" => self.folders.push(value.into()),
            "o" => self.output = Some(value.into()),
            "e" | "entry" => (state.entry, state.has_no_entry) = (Some(text), false),
            "no-entry" => state.has_no_entry = true,
            "export" | "u" | "undefined" => self.required.push(text),
            "export-if-defined" => self.optional.push(text),
            "wrap" => {
                self.required.extend([format!("__wrap_{text}"), text.clone()]);
                self.wrapped.push(text);
            }
            "E" | "export-dynamic" => self.exported = self.exported.max(Exported::Visible),
            "export-all" | "no-gc-sections" => self.exported = Exported::All,
            "r" | "i" | "relocatable" => (self.exported, self.is_partial) = (Exported::All, true),
            "shared" => {
                (self.is_partial, state.is_position_independent) = (true, true);
                self.exported = self.exported.max(Exported::Visible);
            }
            "pie" => state.is_position_independent = true,
            "Bdynamic" | "call_shared" | "dy" => state.is_static = Some(false),
            "Bstatic" | "dn" | "non_shared" | "static" => state.is_static = Some(true),
            "whole-archive" | "no-whole-archive" => state.is_whole = name == "whole-archive",
            "start-lib" | "end-lib" => state.is_lazy = name == "start-lib",
            "allow-multiple-definition" | "no-allow-multiple-definition" => {
                self.allows_duplicates = name.starts_with('a')
            }
            "z" if text == "muldefs" => self.allows_duplicates = true,
            "S" | "s" | "strip-debug" | "strip-all" => self.options.code.debug_info = false,
            "shared-memory" => codegen::add_features(&mut self.options, codegen::THREAD_FEATURES),
            "verbose" => self.is_verbose = true,
            "lto-partitions" => self.is_one_unit = text == "1",
            "thinlto-cache-dir" => self.cache = Some(value.into()),
            "mllvm" => {
                let result = codegen::apply_llvm_option(&text, &mut self.options);
                self.refusal = self.refusal.take().or(result.err());
            }
            _ => self.level = name.strip_prefix("lto-").and_then(|level| level.parse().ok()).unwrap_or(self.level),
        }
        None
    }
}

/// The name of an option, and the value that is joined to it. A file has neither.
fn split(word: &str) -> Option<(&str, Option<&str>)> {
    let short = word.strip_prefix('-').filter(|rest| !rest.is_empty())?;
    let long = short.strip_prefix('-').unwrap_or(short);
    let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
    let is_long = long.len() < short.len()
        || is_listed(WITH_VALUE, name)
        || is_listed(LONG_WORDS, name)
        || name.starts_with("lto-");
    match short.split_at_checked(1) {
        Some((letter, rest)) if !is_long && LETTERS.contains(letter) => {
            Some((letter, Some(rest).filter(|it| !it.is_empty())))
        }
        _ => Some((name, value)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_an_option_is_read() {
        let line =
            "-m wasm32 -z stack-size=8 --export a -export=b -uc -lm -L x -Ly in.o --lto-O3 -o out -export-table -emain";
        let all = Arguments::parse(line.split(' ').map(OsString::from).collect(), OptLevel::O2, Options::default());
        assert_eq!(all.required, ["a", "b", "c", "main"]);
        assert_eq!(
            (all.folders, all.output, all.level),
            (vec!["x".into(), "y".into()], Some("out".into()), OptLevel::O3)
        );
        let inputs: Vec<_> = all.items.iter().filter(|item| item.input.is_some()).map(|item| &item.words[0]).collect();
        assert_eq!(inputs, ["-lm", "in.o"]);
    }
}

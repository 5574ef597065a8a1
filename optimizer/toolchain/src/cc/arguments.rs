//! Reads as much of clang's command line as says what is to be made of which files.
//!
//! `clang -###` would tell, but starting clang takes as long as llathe needs for a source file.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use llathe_driver::{Error, Options};
use llathe_passes::OptLevel;

use crate::{codegen, is_listed};

/// The options whose value is the next word.
const SEPARATE: &str = "\
    --analyzer-output --config --define-macro --for-linker --imacros --include --include-directory --language \
    --library-directory --output --param --serialize-diagnostics --sysroot --undefine-macro -A -B -D -F -I -L -MF -MJ -MQ \
    -MT -T -U -Xanalyzer -Xassembler -Xclang -Xclangas -Xlinker -Xpreprocessor -arch -cxx-isystem -dependency-dot \
    -dependency-file -dumpdir -e -fdebug-compilation-dir -fmodule-implementation-of -fmodules-user-build-path \
    -gen-cdb-fragment-path -idirafter -iframework -imacros -imultilib -include -include-pch -iprefix -iquote -isysroot \
    -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot -l -mllvm -module-dependency-dir \
    -mthread-model -o -resource-dir -rpath -serialize-diagnostics -stdlib++-isystem -target -u -working-directory -x -z";

/// With one of these, clang generates no code. A last `*` stands for any characters.
const WITHOUT_CODE: &str = "\
    -### --analyze --autocomplete* --dependencies --help* --precompile --preprocess --print-* --user-dependencies \
    --version -E -M -MM -ccc-print-* -dumpmachine -dumpversion -emit-ast -extract-api -fdriver-only -fmodule-header* \
    -fsyntax-only -help -module-file-info -print-* -verify-pch";

/// What only LLVM's own passes and code generator carry out, and leaves no mark in the IR that llathe could refuse.
const FOR_LLVM: &str = "\
    --save-temps* -Rpass* -fcs-profile-generate* -fembed-bitcode -fembed-bitcode=all -fembed-bitcode=bitcode -femulated-tls \
    -ffat-lto-objects -fmemory-profile* -foptimization-record-file* -fpass-plugin* -fprofile-generate* \
    -fprofile-sample-use* -fsanitize-coverage* -fsave-optimization-record* -fstack-size-section -fstack-usage \
    -fthinlto-index* -gsplit-dwarf* -save-temps* -working-directory*";

/// How far the sources go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Goal {
    Link,
    Object,
    /// `-S`
    Text,
    /// clang does all of it.
    NoCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// What the front end translates.
    Source,
    Ir,
    Assembly,
    Header,
    /// An object or a library.
    Linked,
}

pub(super) struct Input {
    pub path: PathBuf,
    /// What `-x` says of it.
    pub language: Option<OsString>,
    pub kind: Kind,
    /// How many of the flags stand before it, as a link goes by their order.
    pub position: usize,
}

pub(super) struct Arguments {
    /// All words but the inputs, `-x` and `-o`.
    pub flags: Vec<OsString>,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub goal: Goal,
    pub target: Option<String>,
    /// The last `-O`.
    pub level: Option<OptLevel>,
    pub is_lto: bool,
    /// Whether clang writes a file of dependencies beside the object.
    pub lists_dependencies: bool,
    pub options: Options,
    /// The first flag that llathe cannot carry out, which only matters if it is to generate code.
    pub refusal: Option<Error>,
    /// The options themselves, without their values.
    names: Vec<String>,
}

impl Arguments {
    pub(super) fn parse(words: &[OsString]) -> Self {
        let mut all = Self {
            flags: Vec::new(),
            inputs: Vec::new(),
            output: None,
            goal: Goal::Link,
            target: None,
            level: None,
            is_lto: false,
            lists_dependencies: false,
            options: codegen::object_options(),
            refusal: None,
            names: Vec::new(),
        };
        let (mut words, mut language) = (words.iter(), None::<OsString>);
        while let Some(word) = words.next() {
            let name = word.to_string_lossy();
            if name == "--" {
                words.by_ref().for_each(|word| all.add_input(word, language.clone()));
                continue;
            } else if name == "-" || !name.starts_with('-') {
                all.add_input(word, language.clone());
                continue;
            }
            let takes_next = is_listed(SEPARATE, &name);
            let next = if takes_next { words.next() } else { None };
            let value_of = |short: &str, long: &str| match name.strip_prefix(long).or(name.strip_prefix(short))? {
                "" => next.cloned(),
                joined => Some(joined.strip_prefix('=').filter(|_| name.starts_with(long)).unwrap_or(joined).into()),
            };
            if takes_next && next.is_none() {
                // clang has the message for that.
                all.goal = Goal::NoCode;
            } else if let Some(value) = value_of("-x", "--language") {
                language = Some(value).filter(|value| value != "none");
            } else if let Some(value) = value_of("-o", "--output").filter(|_| !name.starts_with("-objc")) {
                all.output = Some(value.into());
            } else {
                all.flags.extend([word].into_iter().chain(next).cloned());
                let result = all.read_flag(&name, &next.map(|value| value.to_string_lossy()).unwrap_or_default());
                all.refusal = all.refusal.take().or(result.err());
                all.names.push(name.into_owned());
            }
        }
        all
    }

    /// Whether one of these options is given. A last `*` stands for any characters.
    pub(super) fn has(&self, names: &str) -> bool {
        self.names.iter().any(|name| is_listed(names, name))
    }

    fn add_input(&mut self, word: &OsStr, language: Option<OsString>) {
        let (path, position) = (PathBuf::from(word), self.flags.len());
        self.inputs.push(Input { kind: kind(&path, language.as_deref()), path, language, position });
    }

    fn read_flag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let (tuning, code) = (&mut self.options.pipeline.tuning, &mut self.options.code);
        match name {
            "-c" | "--compile" => self.goal = self.goal.max(Goal::Object),
            "-S" | "--assemble" => self.goal = self.goal.max(Goal::Text),
            "-target" => self.target = Some(value.into()),
            "-MD" | "-MMD" | "--write-dependencies" | "--write-user-dependencies" => self.lists_dependencies = true,
            "-fno-lto" => self.is_lto = false,
            "-fvectorize" | "-ftree-vectorize" => tuning.vectorize_loops = Some(true),
            "-fno-vectorize" | "-fno-tree-vectorize" => tuning.vectorize_loops = Some(false),
            "-fslp-vectorize" | "-ftree-slp-vectorize" => tuning.vectorize_slp = Some(true),
            "-fno-slp-vectorize" | "-fno-tree-slp-vectorize" => tuning.vectorize_slp = Some(false),
            "-funroll-loops" => tuning.unroll_loops = Some(true),
            "-fno-unroll-loops" => tuning.unroll_loops = Some(false),
            "-Xclang" if value == "experimental-mv" => code.multivalue_abi = true,
            "-Xclang" if is_listed("-ast-* -emit-pch", value) => self.goal = Goal::NoCode,
            "-pthread" => codegen::add_features(&mut self.options, codegen::THREAD_FEATURES),
            "-mllvm" => return codegen::apply_llvm_option(value, &mut self.options),
            _ if is_listed(WITHOUT_CODE, name) => self.goal = Goal::NoCode,
            _ if is_listed(FOR_LLVM, name) => {
                let error = Error::usage(format!("`{name}` is for LLVM, whose work llathe does here"));
                return Err(error.with_help("leave it out, or compile this file with clang"));
            }
            _ if is_listed("-flto -flto=*", name) => self.is_lto = true,
            _ if is_listed("-Wp,-MD,* -Wp,-MMD,*", name) => self.lists_dependencies = true,
            _ if name.starts_with("--target=") => self.target = Some(name["--target=".len()..].into()),
            _ if name.starts_with("-mllvm=") => return self.read_flag("-mllvm", &name["-mllvm=".len()..]),
            _ => {
                self.level = ["-O", "--optimize=", "--optimize"]
                    .iter()
                    .find_map(|start| level(name.strip_prefix(start)?))
                    .or(self.level)
            }
        }
        Ok(())
    }
}

fn level(suffix: &str) -> Option<OptLevel> {
    match suffix {
        "" | "g" => Some(OptLevel::O1),
        "fast" => Some(OptLevel::O3),
        _ if suffix.parse::<u32>().is_ok_and(|number| number > 3) => Some(OptLevel::O3),
        _ => format!("O{suffix}").parse().ok(),
    }
}

fn kind(path: &Path, language: Option<&OsStr>) -> Kind {
    const SOURCES: &str =
        "C C++ CC CPP CXX M ast c c++ c++m cc ccm cl clcpp cp cpp cppm cxx cxxm i ii iim m mi mii mm pcm";
    match (language.map(OsStr::to_string_lossy), &*path.extension().unwrap_or_default().to_string_lossy()) {
        (Some(language), _) if language == "ir" => Kind::Ir,
        (Some(language), _) if language.starts_with("assembler") => Kind::Assembly,
        (Some(language), _) if language.contains("header") => Kind::Header,
        (Some(_), _) => Kind::Source,
        (None, "bc" | "ll") => Kind::Ir,
        (None, "S" | "asm" | "s") => Kind::Assembly,
        (None, "H" | "h" | "hh" | "hpp" | "hxx") => Kind::Header,
        (None, extension) if is_listed(SOURCES, extension) => Kind::Source,
        (None, _) => Kind::Linked,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Arguments {
        Arguments::parse(&line.split(' ').map(OsString::from).collect::<Vec<_>>())
    }

    #[test]
    fn values_of_options_are_no_inputs() {
        let all = parse("-include a.c -Xclang -E -MF b.c -xc++ c.h -x none d.h e.S -lm f.a -og.o -I -c");
        let kinds: Vec<_> = all.inputs.iter().map(|input| (input.path.to_str().unwrap(), input.kind)).collect();
        assert_eq!(
            kinds,
            [("c.h", Kind::Source), ("d.h", Kind::Header), ("e.S", Kind::Assembly), ("f.a", Kind::Linked)]
        );
        assert_eq!((all.output.unwrap(), all.goal), ("g.o".into(), Goal::Link));
    }

    #[test]
    fn the_last_level_counts() {
        let levels = ["-O2 -O", "-Og", "-O0 -Ofast", "-O4", "-O3 -Oz", "-O2 -O0 -ObjC", "--optimize=2"]
            .map(|line| parse(line).level);
        use OptLevel::*;
        assert_eq!(levels, [O1, O1, O3, O3, Oz, O0, O2].map(Some));
    }
}

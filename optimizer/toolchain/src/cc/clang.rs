//! Finds the user's clang and its C library.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use llathe_driver::Error;

use super::arguments::Arguments;
use crate::{Failure, Machine, process, response_files};

const DEFAULT_TARGET: &str = "wasm32-wasip1";

/// Where Debian kept the C library before the target `wasm32-wasi` was renamed.
const OLD_HEADERS: &str = "/usr/include/wasm32-wasi";
const OLD_LIBRARIES: &str = "/usr/lib/wasm32-wasi";

pub(super) struct Clang {
    program: PathBuf,
    /// What goes before the user's words.
    leading: Vec<OsString>,
    /// What goes after them in a link.
    pub library_path: Option<OsString>,
    /// If the command counts on a C library, the flags that say where clang looks for it.
    library: Option<Vec<OsString>>,
}

impl Clang {
    pub(super) fn find(arguments: &Arguments, is_cxx: bool) -> Result<Self, Error> {
        let help = "install clang 14 to 22, as with `apt-get install clang lld` or `brew install llvm lld`, or set \
                    LLATHE_CLANG to the path of one";
        let program = match env::var_os("LLATHE_CLANG").filter(|name| !name.is_empty()) {
            Some(name) => {
                which::which(&name).map_err(|_| format!("LLATHE_CLANG is `{}`, which is no program", name.display()))
            }
            None => process::find(process::llvm_names("clang")).ok_or_else(|| "there is no `clang` on PATH".into()),
        };
        let program = program.map_err(|message| Error::input(message).with_help(help))?;
        let target = arguments.target.as_deref().unwrap_or(DEFAULT_TARGET);
        let mut leading: Vec<OsString> = Vec::new();
        leading.extend(is_cxx.then(|| "--driver-mode=g++".into()));
        leading.extend(arguments.target.is_none().then(|| format!("--target={DEFAULT_TARGET}").into()));
        let is_old = target.ends_with("wasip1") && !arguments.has("--sysroot* --config*") && has_old_library(&program);
        leading.extend(is_old.then(|| old_library_flags(arguments)).into_iter().flatten().map(OsString::from));
        let library_path = is_old.then(|| format!("-L{OLD_LIBRARIES}").into());
        let is_hosted = target.contains("wasi") && !arguments.has("-ffreestanding -nostdinc -nostdlib -nostdlibinc");
        Ok(Self { program, leading, library_path, library: is_hosted.then(|| arguments.flags.clone()) })
    }

    /// The command has to run while the second result lives.
    pub(super) fn command(&self, words: &[OsString]) -> Result<(Command, Option<process::Scratch>), Error> {
        let mut command = Command::new(&self.program);
        let file = response_files::pass(command.args(&self.leading), words)?;
        Ok((command, file))
    }

    /// Adds to what clang or the linker has said, if that is likely to be because the C library is missing.
    pub(super) fn explain(&self, failure: Failure, machine: Machine<'_>) -> Failure {
        if matches!(failure, Failure::Exit(_)) && self.lacks_library() == Some(true) {
            machine.report(&Error::input("clang finds no C library for WASI").with_help(
                "install one, as with `apt-get install wasi-libc libclang-rt-dev-wasm32 libc++-dev-wasm32`, or give \
                 `--sysroot` the folder `share/wasi-sysroot` of wasi-sdk",
            ));
        }
        failure
    }

    fn lacks_library(&self) -> Option<bool> {
        let (mut command, _file) = self.command(self.library.as_ref()?).ok()?;
        command.arg("-print-file-name=libc.a").stdout(Stdio::piped()).stderr(Stdio::null());
        // clang repeats a name that it does not find.
        Some(process::capture(&mut command).ok()?.stdout.trim_ascii() == b"libc.a")
    }
}

/// Whether this is the system's own clang, and its C library is only under the old name.
fn has_old_library(clang: &Path) -> bool {
    Path::new(OLD_HEADERS).is_dir()
        && !Path::new(&format!("{OLD_HEADERS}p1")).is_dir()
        && clang.canonicalize().is_ok_and(|path| path.starts_with("/usr/lib") || path.starts_with("/usr/bin"))
}

/// clang warns of the target's old name, which `-Werror` makes fatal. So it keeps the new one, and is shown the folders.
fn old_library_flags(arguments: &Arguments) -> Vec<String> {
    let mut flags = vec![format!("-B{OLD_LIBRARIES}")];
    if !arguments.has("-nostdinc -nostdlibinc") {
        flags.extend(["-nostdlibinc".into(), format!("-idirafter{OLD_HEADERS}")]);
        flags.extend((!arguments.has("-nostdinc++")).then(|| format!("-cxx-isystem{OLD_HEADERS}/c++/v1")));
    }
    [vec!["--start-no-unused-arguments".into()], flags, vec!["--end-no-unused-arguments".into()]].concat()
}

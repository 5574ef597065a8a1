//! A scratch folder to run llathe, Node and the linker in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// A function that `dce` can shorten.
pub const TWICE: &str = "\
define i32 @twice(i32 %x) {
  %unused = mul i32 %x, %x
  %sum = add i32 %x, %x
  ret i32 %sum
}
";

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)
}

/// IR that `cargo xtask examples` has made from the source of the same name.
pub fn program(name: &str) -> String {
    fs::read_to_string(example("../tests/programs").join(name)).unwrap()
}

/// A Node that has every feature of WebAssembly.
pub fn recent_node() -> Command {
    let installed = Some(example("../target/tools/node24/bin/node")).filter(|node| node.is_file());
    Command::new(env::var_os("RECENT_NODE").map(PathBuf::from).or(installed).unwrap_or("node".into()))
}

/// The `wasm-ld` that the Rust toolchain brings, or else the one on `PATH`.
pub fn wasm_ld() -> Command {
    let libraries = Command::new("rustc").args(["--print", "target-libdir"]).output().unwrap().stdout;
    let libraries = PathBuf::from(String::from_utf8(libraries).unwrap().trim());
    let bundled = libraries.with_file_name(format!("bin/rust-lld{}", env::consts::EXE_SUFFIX));
    let mut linker = Command::new(if bundled.is_file() { &*bundled } else { Path::new("wasm-ld") });
    linker.args(["-flavor", "wasm", "--fatal-warnings"]);
    linker
}

/// How a program ended.
#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Ended {
    /// Asserts success with nothing on standard error, and gives standard output.
    #[track_caller]
    pub fn quiet(self) -> String {
        assert!(self.code == Some(0) && self.errors.is_empty(), "exit {:?}\n{}", self.code, self.errors);
        self.out
    }

    /// Asserts the exit code, that nothing was printed, and that standard error has each of `parts`.
    #[track_caller]
    pub fn fails(&self, code: i32, parts: &[&str]) {
        assert_eq!((self.code, &*self.out), (Some(code), ""), "{}", self.errors);
        for part in parts {
            assert!(self.errors.contains(part), "no `{part}` in:\n{}", self.errors);
        }
    }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn with_examples(names: &[&str]) -> Self {
        let folder = Self::with(&[]);
        names.iter().for_each(|name| folder.write(name, fs::read(example(name)).unwrap()));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// llathe with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_llathe"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn llathe(&self, arguments: &str) -> Ended {
        self.llathe_reading(arguments, "")
    }

    pub fn llathe_reading(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ended {
        self.run(&mut self.command(arguments), input)
    }

    /// What `examples/run.mjs` prints for `MODULE FUNCTION ARGUMENT…`.
    #[track_caller]
    pub fn call(&self, arguments: &str) -> String {
        self.run(Command::new("node").arg(example("run.mjs")).args(arguments.split_whitespace()), "")
            .quiet()
            .trim_end()
            .into()
    }

    /// What a script prints in a Node that has every feature of WebAssembly.
    #[track_caller]
    pub fn script(&self, script: &str) -> String {
        self.run(recent_node().args(["--eval", script]), "").quiet().trim_end().into()
    }

    /// The sorted names in `WebAssembly.Module.exports` or `.imports` of a module, apart by spaces.
    pub fn list(&self, what: &str, module: &str) -> String {
        let module = format!("new WebAssembly.Module(fs.readFileSync({module:?}))");
        let script = format!("WebAssembly.Module.{what}({module}).map((entry) => entry.name).sort().join(' ')");
        self.run(Command::new("node").args(["--print", &script]), "").quiet().trim_end().into()
    }

    #[track_caller]
    pub fn wasm_ld(&self, arguments: &str) {
        self.run(wasm_ld().args(arguments.split_whitespace()), "").quiet();
    }

    pub fn run(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Ended {
        let piped =
            command.current_dir(self.0.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap_or_else(|error| {
            panic!("cannot start {:?}: {error}; `cargo xtask test` installs what the tests need", command.get_program())
        });
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ended { code: output.status.code(), out, errors }
    }
}

//! The languages that IR is made from: how each is told from IR, and how it becomes IR.

use crate::bridge::text::Text;
use crate::command::quoted;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    C,
    Cpp,
    Rust,
    Numba,
}

/// The words that lines of each language begin with, and those of IR never. The first that fits counts, as C++ has C's too.
const OPENINGS: [(Source, &str); 4] = [
    (Source::Rust, "fn pub use impl let"),
    (Source::Numba, "def import @njit @jit @numba"),
    (Source::Cpp, "template namespace using class constexpr"),
    (
        Source::C,
        "#include #define #pragma typedef struct static extern const unsigned int long short char void float double bool size_t int32_t int64_t uint8_t uint32_t uint64_t return",
    ),
];
const OPENINGS_OF_IR: &str = "define |declare |target triple|target datalayout|source_filename|; ModuleID";
/// How many characters of a text are looked at.
const SAMPLE: usize = 1 << 16;

impl Source {
    pub const ALL: [Self; 4] = [Self::C, Self::Cpp, Self::Rust, Self::Numba];

    pub fn of_text(text: &Text) -> Option<Self> {
        let text = text.start(SAMPLE);
        // Any word may begin a line of a comment.
        let code: String = text
            .split("/*")
            .enumerate()
            .map(|(at, it)| if at == 0 { it } else { it.split_once("*/").unwrap_or_default().1 })
            .collect();
        let lines = || code.lines().map(str::trim_ascii);
        if lines().any(|line| OPENINGS_OF_IR.split('|').any(|it| line.starts_with(it))) {
            return None;
        }
        let is_within_word = |it: char| it.is_alphanumeric() || "_#@".contains(it);
        let words: Vec<_> = lines().filter_map(|line| line.split(|it| !is_within_word(it)).next()).collect();
        let source = OPENINGS.iter().find(|it| it.1.split(' ').any(|word| words.contains(&word)))?.0;
        // The headers of C++'s library have no suffix.
        let is_cpp =
            || code.contains("std::") || lines().any(|line| line.starts_with("#include <") && !line.contains('.'));
        Some(if source == Self::C && is_cpp() { Self::Cpp } else { source })
    }

    /// For the files that `js/documents` refuses as source code.
    pub fn of_file(name: &str) -> Self {
        match name.rsplit('.').next().unwrap_or_default() {
            "c" | "h" => Self::C,
            it if it.eq_ignore_ascii_case("rs") => Self::Rust,
            it if it.eq_ignore_ascii_case("py") => Self::Numba,
            _ => Self::Cpp,
        }
    }

    pub fn name(self) -> &'static str {
        ["C", "C++", "Rust", "Numba"][self as usize]
    }

    /// What is said before the command. Code stands between backticks.
    pub fn advice(self) -> &'static str {
        match self {
            Self::C | Self::Cpp | Self::Rust => "Run this, and drop the `.ll` file here. Add `-g` for source lines.",
            Self::Numba => {
                "Add this after a call of your `@njit` function `f`, run the program with `NUMBA_OPT=0`, and drop `app.ll` here."
            }
        }
    }

    /// What writes the IR of `file` as it is before LLVM's passes.
    pub fn command(self, file: Option<&str>) -> String {
        const CLANG: &str = "-S -emit-llvm -O2 -Xclang -disable-llvm-passes -fno-discard-value-names";
        let file = |usual| {
            let name = file.unwrap_or(usual);
            // A compiler would take such a name for an option, or for a file of options.
            format!("{}{}", if name.starts_with(['-', '@']) { "./" } else { "" }, quoted(name))
        };
        let clang = |program: &str, language: &str, file: String| {
            let is_header = file.trim_end_matches('\'').rsplit('.').next().is_some_and(|it| it.starts_with('h'));
            format!("{program} {CLANG} {}{file}", if is_header { language } else { "" })
        };
        match self {
            Self::C => clang("clang", "-x c ", file("app.c")),
            Self::Cpp => clang("clang++", "-x c++ ", file("app.cpp")),
            Self::Rust => format!(
                "rustc {} --edition=2024 --crate-type=lib --emit=llvm-ir -Copt-level=1 -Cno-prepopulate-passes -Clink-dead-code",
                file("app.rs")
            ),
            Self::Numba => r#"open("app.ll", "w").write(f.inspect_llvm(f.signatures[0]))"#.into(),
        }
    }
}

//! The C types and constants of the target that a program was compiled for.

use llathe_ir::FloatKind;
use llathe_ir::link::Platform;

/// The C types and constants of a target. Sizes are in bytes.
#[derive(Clone, Copy)]
pub struct Target {
    pub(crate) platform: Platform,
    pub(crate) big_endian: bool,
    /// A pointer and a `size_t`.
    pub(crate) word: u64,
    pub(crate) long: u64,
    pub(crate) wide_char: u64,
    pub(crate) time: u64,
    pub(crate) long_double: FloatKind,
    /// No variadic argument is aligned to more.
    pub(crate) max_align: u64,
    pub(crate) clocks_per_second: u32,
    pub(crate) math_sets_errno: bool,
}

impl Target {
    /// The target of a triple whose pointers have `word` bytes.
    pub fn new(triple: &str, word: u64, big_endian: bool) -> Self {
        let (platform, word) = (Platform::of(triple), word.clamp(1, 8));
        let has = |part: &str| triple.contains(part);
        let (is_x86, is_windows) = (has("x86_64") || triple.starts_with('i'), platform == Platform::Windows);
        let long_double = match () {
            () if is_windows && !(is_x86 && (has("gnu") || has("mingw"))) => FloatKind::Double,
            () if is_x86 && !has("android") => FloatKind::X86Fp80,
            () if has("powerpc") || has("ppc") => FloatKind::PpcFp128,
            () if platform == Platform::Wasi || has("riscv") => FloatKind::Fp128,
            () if word < 8 || platform == Platform::Darwin && !has("bsd") => FloatKind::Double,
            () => FloatKind::Fp128,
        };
        Self {
            platform,
            big_endian,
            word,
            long: if is_windows { 4 } else { word },
            wide_char: if is_windows { 2 } else { 4 },
            time: if platform == Platform::Linux && !has("musl") && !has("riscv") { word } else { 8 },
            long_double,
            max_align: match () {
                () if is_x86 && word == 4 && !is_windows => 4,
                () if has("emscripten") => 8,
                () => 16,
            },
            clocks_per_second: match platform {
                Platform::Wasi if !has("emscripten") => 1_000_000_000,
                Platform::Windows => 1000,
                Platform::Darwin if has("freebsd") => 128,
                Platform::Darwin if has("bsd") => 100,
                _ => 1_000_000,
            },
            math_sets_errno: is_windows || platform == Platform::Linux && !has("musl") && !has("android"),
        }
    }

    pub(crate) fn is_wasi(self) -> bool {
        self.platform == Platform::Wasi
    }
}

//! The WebAssembly extensions that generated code may use.

use crate::code::opcode::Opcode;

bitflags::bitflags! {
    /// A set of WebAssembly extensions.
    ///
    /// An engine accepts or rejects a module whole, so a module has one set: the union of what its functions ask for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
        /// Atomic instructions and shared memory.
        const ATOMICS = 1 << 0;
        /// Passive segments and table operations.
        const BULK_MEMORY = 1 << 1;
        /// `memory.copy` and `memory.fill`.
        const BULK_MEMORY_OPT = 1 << 2;
        /// A padded table index in `call_indirect`.
        const CALL_INDIRECT_OVERLONG = 1 << 3;
        /// Exceptions.
        const EXCEPTION_HANDLING = 1 << 4;
        /// Arithmetic in constant expressions.
        const EXTENDED_CONST = 1 << 5;
        /// Several results from a function or block.
        const MULTIVALUE = 1 << 6;
        /// Importing and exporting mutable globals.
        const MUTABLE_GLOBALS = 1 << 7;
        /// Saturating conversions from floating point to integer.
        const NONTRAPPING_FPTOINT = 1 << 8;
        /// Reference types and several tables.
        const REFERENCE_TYPES = 1 << 9;
        /// SIMD instructions whose results may depend on the engine.
        const RELAXED_SIMD = 1 << 10;
        /// Sign extension within an integer.
        const SIGN_EXT = 1 << 11;
        /// 128-bit vectors.
        const SIMD128 = 1 << 12;
        /// Tail calls.
        const TAIL_CALL = 1 << 13;
    }
}

/// Each extension under its name in `target-features`, in alphabetical order.
const NAMES: [(&str, Features); 14] = [
    ("atomics", Features::ATOMICS),
    ("bulk-memory", Features::BULK_MEMORY),
    ("bulk-memory-opt", Features::BULK_MEMORY_OPT),
    ("call-indirect-overlong", Features::CALL_INDIRECT_OVERLONG),
    ("exception-handling", Features::EXCEPTION_HANDLING),
    ("extended-const", Features::EXTENDED_CONST),
    ("multivalue", Features::MULTIVALUE),
    ("mutable-globals", Features::MUTABLE_GLOBALS),
    ("nontrapping-fptoint", Features::NONTRAPPING_FPTOINT),
    ("reference-types", Features::REFERENCE_TYPES),
    ("relaxed-simd", Features::RELAXED_SIMD),
    ("sign-ext", Features::SIGN_EXT),
    ("simd128", Features::SIMD128),
    ("tail-call", Features::TAIL_CALL),
];

/// The extensions that LLVM names and whose instructions llathe never writes. Allowing one obliges nobody to use it.
const UNUSED: [&str; 6] = ["fp16", "gc", "half-precision", "multimemory", "unimplemented-simd128", "wide-arithmetic"];

/// Each extension that includes another, with that.
const INCLUSIONS: [(Features, Features); 3] = [
    (Features::BULK_MEMORY, Features::BULK_MEMORY_OPT),
    (Features::REFERENCE_TYPES, Features::CALL_INDIRECT_OVERLONG),
    (Features::RELAXED_SIMD, Features::SIMD128),
];

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Whether an item switches its extension on, and which that is.
fn parse_item(item: &str) -> Option<(bool, Features)> {
    let name = item.strip_prefix(['+', '-'])?;
    let feature = NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    Some((item.starts_with('+'), feature.or(UNUSED.contains(&name).then_some(Features::empty()))?))
}

impl Features {
    /// What every current engine has, and what clang and rustc assume unless told otherwise.
    pub const GENERIC: Self = Self::BULK_MEMORY
        .union(Self::BULK_MEMORY_OPT)
        .union(Self::CALL_INDIRECT_OVERLONG)
        .union(Self::MULTIVALUE)
        .union(Self::MUTABLE_GLOBALS)
        .union(Self::NONTRAPPING_FPTOINT)
        .union(Self::REFERENCE_TYPES)
        .union(Self::SIGN_EXT);

    /// No extension, but the choice of the standard encoding of exceptions.
    pub(crate) const EXNREF: Self = Self::from_bits_retain(1 << 30);
    /// No extension, but the choice of the ABI that returns several values.
    pub(crate) const MULTIVALUE_ABI: Self = Self::from_bits_retain(1 << 31);

    /// Whether vectors live in `v128` values.
    pub fn simd128(self) -> bool {
        self.contains(Self::SIMD128)
    }

    /// Whether code may use this instruction.
    pub(crate) fn has(self, opcode: Opcode) -> bool {
        self.contains(opcode.feature())
    }

    /// The extensions of a `target-cpu`, if WebAssembly has one of that name.
    pub(crate) fn of_cpu(name: &str) -> Option<Self> {
        Some(match name {
            "mvp" => Self::empty(),
            "lime1" => (Self::GENERIC | Self::EXTENDED_CONST) - Self::BULK_MEMORY - Self::REFERENCE_TYPES,
            "" | "generic" => Self::GENERIC,
            "bleeding-edge" => Self::all(),
            _ => return None,
        })
    }

    /// Applies a list such as `+simd128,-sign-ext`. An extension comes with those that it includes, and goes with them.
    /// Names of anything else change nothing.
    #[must_use]
    pub fn with_list(mut self, list: &str) -> Self {
        for (is_on, feature) in items(list).filter_map(parse_item) {
            self.set(feature, is_on);
            for (larger, included) in INCLUSIONS {
                if is_on && feature == larger {
                    self.insert(included);
                } else if !is_on && feature == included {
                    self.remove(larger);
                }
            }
        }
        self
    }

    /// The first item of a list that is no extension of WebAssembly.
    pub(crate) fn unknown_item(list: &str) -> Option<&str> {
        items(list).find(|item| parse_item(item).is_none())
    }

    /// The names of the extensions in the set, in alphabetical order.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().filter(move |&(_, feature)| self.contains(feature)).map(|(name, _)| name)
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::GENERIC
    }
}

//! Interned byte strings: the names of globals, types, sections and metadata.

use std::borrow::Cow;

use super::Context;

/// An interned byte string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

macro_rules! known_symbols {
    ($($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($name,)* }

        impl Symbol {
            $(#[doc = concat!("`\"", $text, "\"`")] pub const $name: Self = Self(Known::$name as u32);)*
        }

        impl Context {
            pub(super) fn intern_known_symbols(&self) {
                $(assert_eq!(self.symbol($text), Symbol::$name);)*
            }
        }
    };
}

known_symbols! {
    EMPTY = "",
    // Kinds of attached metadata.
    DBG = "dbg", TBAA = "tbaa", TBAA_STRUCT = "tbaa.struct", ALIAS_SCOPE = "alias.scope", NOALIAS = "noalias",
    RANGE = "range", NONNULL = "nonnull", NOUNDEF = "noundef", ALIGN = "align", PROF = "prof", LOOP = "llvm.loop",
    INVARIANT_LOAD = "invariant.load", DI_ASSIGN_ID = "DIAssignID",
    // Fields of debug information.
    SCOPE = "scope", TYPE = "type", SIZE = "size", BASE_TYPE = "baseType", LINE = "line", NAME = "name", FILE = "file",
    // String attributes.
    TARGET_FEATURES = "target-features", TARGET_CPU = "target-cpu",
    DENORMAL_FP_MATH = "denormal-fp-math", DENORMAL_FP_MATH_F32 = "denormal-fp-math-f32",
}

impl Context {
    /// Interns a string.
    pub fn symbol(&self, text: impl AsRef<[u8]>) -> Symbol {
        Symbol(self.symbols.intern_slice(text.as_ref()))
    }

    /// The bytes of a symbol.
    #[inline]
    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        self.symbols.get(symbol.0)
    }

    /// A symbol as text for people; bytes that are not UTF-8 are replaced.
    pub fn text(&self, symbol: Symbol) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(symbol))
    }
}

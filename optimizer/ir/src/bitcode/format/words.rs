//! The words that text has for the numbers in debug information. A number that has none stays a number, as text allows.

use super::{flag_bits, flag_names};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vocabulary {
    Number,
    Boolean,
    Tag,
    Encoding,
    Language,
    LanguageName,
    Convention,
    Operation,
    MacroKind,
    EnumKind,
    Checksum,
    Emission,
    NameTable,
    FixedPoint,
    Flags,
    SubprogramFlags,
    Virtuality,
}

#[rustfmt::skip]
const FLAGS: [(&str, u64); 32] = [
    ("Public", 3), ("Private", 1), ("Protected", 2), ("VirtualInheritance", 3 << 16), ("SingleInheritance", 1 << 16),
    ("MultipleInheritance", 2 << 16), ("IndirectVirtualBase", 1 << 2 | 1 << 5), ("FwdDecl", 1 << 2),
    ("AppleBlock", 1 << 3), ("ReservedBit4", 1 << 4), ("Virtual", 1 << 5), ("Artificial", 1 << 6), ("Explicit", 1 << 7),
    ("Prototyped", 1 << 8), ("ObjcClassComplete", 1 << 9), ("ObjectPointer", 1 << 10), ("Vector", 1 << 11),
    ("StaticMember", 1 << 12), ("LValueReference", 1 << 13), ("RValueReference", 1 << 14), ("ExportSymbols", 1 << 15),
    ("IntroducedVirtual", 1 << 18), ("BitField", 1 << 19), ("NoReturn", 1 << 20), ("TypePassByValue", 1 << 22),
    ("TypePassByReference", 1 << 23), ("EnumClass", 1 << 24), ("Thunk", 1 << 25), ("NonTrivial", 1 << 26),
    ("BigEndian", 1 << 27), ("LittleEndian", 1 << 28), ("AllCallsDescribed", 1 << 29),
];

#[rustfmt::skip]
const SUBPROGRAM_FLAGS: [(&str, u64); 11] = [
    ("Virtual", 1), ("PureVirtual", 2), ("LocalToUnit", 1 << 2), ("Definition", 1 << 3), ("Optimized", 1 << 4),
    ("Pure", 1 << 5), ("Elemental", 1 << 6), ("Recursive", 1 << 7), ("MainSubprogram", 1 << 8), ("Deleted", 1 << 9),
    ("ObjCDirect", 1 << 11),
];

/// LLVM's own operations of an expression, from [`FRAGMENT`] on.
const OWN_OPERATIONS: &str = "fragment convert tag_offset entry_value implicit_pointer arg extract_bits_sext \
    extract_bits_zext";
const FRAGMENT: u64 = 0x1000;
const CONVERT: u64 = 0x1001;

/// LLVM's own calling conventions, from 0xc0 on.
const OWN_CONVENTIONS: &str = "vectorcall Win64 X86_64SysV AAPCS AAPCS_VFP IntelOclBicc SpirFunction DeviceKernel \
    Swift PreserveMost PreserveAll X86RegCall M68kRTD PreserveNone RISCVVectorCall SwiftTail RISCVVLSCall";

/// The first names of languages in DWARF 6, from 1 on.
const LANGUAGE_NAMES: &str = "Ada BLISS C C_plus_plus Cobol Crystal D Dylan Fortran Go Haskell Java Julia Kotlin \
    Modula2 Modula3 ObjC ObjC_plus_plus OCaml OpenCL_C Pascal PLI Python RenderScript Rust Swift UPC Zig";

/// The arguments that follow an operation of an expression.
pub fn arguments(operation: u64) -> &'static [Vocabulary] {
    use Vocabulary::{Encoding, Number};
    match operation {
        CONVERT => &[Number, Encoding],
        // `bregx`, and those that extract bits.
        0x92 | FRAGMENT | 0x1006 | 0x1007 => &[Number, Number],
        // `constu`, `consts`, `plus_uconst`, `breg0` to `regx`, `deref_size`, `tag_offset`, `entry_value` and `arg`.
        0x10 | 0x11 | 0x23 | 0x70..=0x90 | 0x94 | 0x1002 | 0x1003 | 0x1005 => &[Number],
        _ => &[],
    }
}

impl Vocabulary {
    /// The number of a word, or of flags that are joined by `|`. It searches, so a caller remembers the answer.
    pub fn number(self, word: &str) -> Option<u64> {
        let (prefix, names): (_, &[_]) = match self {
            Self::Flags => ("DIFlag", &FLAGS),
            Self::SubprogramFlags => ("DISPFlag", &SUBPROGRAM_FLAGS),
            _ => return (0..=u16::MAX.into()).find(|&number| self.spell(number).is_some_and(|it| it == word)),
        };
        word.split(" | ").try_fold(0, |all, flag| match flag.strip_prefix(prefix).unwrap_or(flag) {
            "Zero" => Some(all),
            name => Some(all | flag_bits(names, name)?),
        })
    }

    pub fn spell(self, number: u64) -> Option<String> {
        let listed = |prefix: &str, words: &str, first: u64| {
            let word = words.split(' ').nth(usize::try_from(number.checked_sub(first)?).ok()?)?;
            Some(format!("{prefix}{word}"))
        };
        let (byte, short) = (u8::try_from(number).ok(), u16::try_from(number).ok());
        // The bounds of the vendors' ranges are no words of LLVM's.
        let standard = |name: Option<&str>| name.filter(|name| !name.ends_with("_user")).map(str::to_owned);
        match self {
            Self::Number => None,
            Self::Boolean => Some((number != 0).to_string()),
            Self::Tag if number == 0x4300 => Some("DW_TAG_LLVM_ptrauth_type".to_owned()),
            Self::Tag => standard(gimli::DwTag(short?).static_string()),
            Self::Encoding => standard(gimli::DwAte(byte?).static_string()),
            Self::Language => standard(gimli::DwLang(short?).static_string()),
            Self::LanguageName => listed("DW_LNAME_", LANGUAGE_NAMES, 1),
            Self::Convention => {
                standard(gimli::DwCc(byte?).static_string()).or_else(|| listed("DW_CC_LLVM_", OWN_CONVENTIONS, 0xc0))
            }
            Self::Operation if number >= FRAGMENT => listed("DW_OP_LLVM_", OWN_OPERATIONS, FRAGMENT),
            Self::Operation => standard(gimli::DwOp(byte?).static_string()),
            Self::MacroKind => listed("DW_MACINFO_", "define undef start_file end_file", 1),
            Self::EnumKind => listed("DW_APPLE_ENUM_KIND_", "Closed Open", 0),
            Self::Virtuality => listed("DW_VIRTUALITY_", "none virtual pure_virtual", 0),
            Self::Checksum => listed("CSK_", "MD5 SHA1 SHA256", 1),
            Self::Emission => listed("", "NoDebug FullDebug LineTablesOnly DebugDirectivesOnly", 0),
            Self::NameTable => listed("", "Default GNU None Apple", 0),
            Self::FixedPoint => listed("", "Binary Decimal Rational", 0),
            Self::Flags => flags("DIFlag", &FLAGS, number),
            Self::SubprogramFlags => flags("DISPFlag", &SUBPROGRAM_FLAGS, number),
        }
    }
}

fn flags(prefix: &str, names: &[(&'static str, u64)], bits: u64) -> Option<String> {
    let (names, rest) = flag_names(names, bits);
    let words = names.iter().map(|name| format!("{prefix}{name}")).chain((rest != 0).then(|| rest.to_string()));
    (!names.is_empty()).then(|| words.collect::<Vec<_>>().join(" | "))
}

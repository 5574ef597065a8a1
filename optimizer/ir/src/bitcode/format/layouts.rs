//! Where the records of debug information keep each field, in the order and with the defaults of text.

use super::words::Vocabulary;
use crate::DiKind;

/// In a slot, says that an optional field is not there.
pub const ABSENT: u64 = u64::MAX;

/// The widest integer that no type describes. Its decimal text takes quadratic time.
pub const MAX_CONSTANT_WIDTH: u64 = 4096;

/// The fields of a record, and after them the values that were packed into one.
pub type Slots = [u64; 32];

#[derive(Clone, Copy)]
pub enum Form {
    /// Any metadata, or `null`.
    Node,
    Text,
    /// A number of bits; since LLVM 21 it is metadata, which this bit of the first field says.
    Size(u8),
    /// Metadata, which is a bare signed number if it is a constant.
    Bound,
    /// A signed 32-bit number.
    Signed,
    Word(Vocabulary),
}

#[derive(Clone, Copy)]
pub enum Shown {
    Always,
    Unless(u8),
    IfPresent,
}

pub struct Field {
    pub name: &'static str,
    pub slot: u8,
    pub form: Form,
    pub shown: Shown,
}

pub struct Layout {
    pub kind: DiKind,
    /// How many fields LLVM 22 writes, not counting those of a wide integer.
    len: usize,
    /// The bits of the first field that every version since LLVM 14 sets.
    version: u64,
    pub fields: &'static [Field],
}

const TEMPLATE_VALUE_TAG: u8 = 0x30;
const BASE_TYPE_TAG: u8 = 0x24;
const STRING_TYPE_TAG: u8 = 0x12;
const START_FILE: u8 = 3;

/// A field is its name, its slot, its form, and when it is shown if that is not "unless it is zero".
macro_rules! layouts {
    ($($code:literal => $kind:ident($len:literal, $version:literal) {
        $($name:literal $slot:literal $form:expr $(=> $shown:expr)?),* $(,)?
    })*) => {
        /// The layout of the records of a code.
        pub fn layout(code: u64) -> Option<&'static Layout> {
            use Form::*;
            use Shown::*;
            use Vocabulary::*;
            const INT: Form = Word(Number);
            const BOOL: Form = Word(Boolean);
            Some(match code {
                $($code => const { &Layout { kind: DiKind::$kind, len: $len, version: $version, fields: &[$(
                    Field { name: $name, slot: $slot, form: $form, shown: [$($shown,)? Unless(0)][0] }
                ),*] } },)*
                _ => return None,
            })
        }

        /// The code of the records of a kind, if they have a layout.
        pub fn code_of(kind: DiKind) -> Option<u64> {
            match kind {
                $(DiKind::$kind => Some($code),)*
                DiKind::Generic => None,
            }
        }
    };
}

layouts! {
    13 => Subrange(5, 4) { "count" 1 Bound, "lowerBound" 2 Bound, "upperBound" 3 Bound, "stride" 4 Bound }
    14 => Enumerator(3, 4) { "name" 2 Text => Always }
    15 => BasicType(9, 0) {
        "tag" 1 Word(Tag) => Unless(BASE_TYPE_TAG), "name" 2 Text, "size" 3 Size(1), "align" 4 INT, "dataSize" 8 INT,
        "encoding" 5 Word(Encoding), "num_extra_inhabitants" 7 INT, "flags" 6 Word(Flags),
    }
    16 => File(6, 0) {
        "filename" 1 Text => Always, "directory" 2 Text => Always, "checksumkind" 3 Word(Checksum), "checksum" 4 Text,
        "source" 5 Text => IfPresent,
    }
    17 => DerivedType(15, 0) {
        "tag" 1 Word(Tag) => Always, "name" 2 Text, "scope" 5 Node, "file" 3 Node, "line" 4 INT,
        "baseType" 6 Node => Always, "size" 7 Size(1), "align" 8 INT, "offset" 9 Size(1), "flags" 10 Word(Flags),
        "extraData" 11 Node, "dwarfAddressSpace" 12 INT => IfPresent, "annotations" 13 Node, "ptrAuthKey" 15 INT,
        "ptrAuthIsAddressDiscriminated" 16 BOOL => IfPresent, "ptrAuthExtraDiscriminator" 17 INT,
        "ptrAuthIsaPointer" 18 BOOL => IfPresent, "ptrAuthAuthenticatesNullValues" 19 BOOL => IfPresent,
    }
    18 => CompositeType(26, 2) {
        "tag" 1 Word(Tag) => Always, "name" 2 Text, "scope" 5 Node, "file" 3 Node, "line" 4 INT, "baseType" 6 Node,
        "size" 7 Size(2), "align" 8 INT, "offset" 9 Size(2), "num_extra_inhabitants" 22 INT, "flags" 10 Word(Flags),
        "elements" 11 Node, "runtimeLang" 12 Word(Language), "vtableHolder" 13 Node, "templateParams" 14 Node,
        "identifier" 15 Text, "discriminator" 16 Node, "dataLocation" 17 Node, "associated" 18 Node,
        "allocated" 19 Node, "rank" 20 Bound, "annotations" 21 Node, "specification" 23 Node,
        "enumKind" 24 Word(EnumKind) => IfPresent, "bitStride" 25 Node,
    }
    19 => SubroutineType(4, 2) { "flags" 1 Word(Flags), "cc" 3 Word(Convention), "types" 2 Node => Always }
    20 => CompileUnit(23, 0) {
        "language" 1 Word(Language) => IfPresent, "sourceLanguageName" 23 Word(LanguageName) => IfPresent,
        "sourceLanguageVersion" 22 INT, "file" 2 Node => Always, "producer" 3 Text, "isOptimized" 4 BOOL => Always,
        "flags" 5 Text, "runtimeVersion" 6 INT => Always, "splitDebugFilename" 7 Text,
        "emissionKind" 8 Word(Emission) => Always, "enums" 9 Node, "retainedTypes" 10 Node, "globals" 12 Node,
        "imports" 13 Node, "macros" 15 Node, "dwoId" 14 INT, "splitDebugInlining" 16 BOOL => Unless(1),
        "debugInfoForProfiling" 17 BOOL, "nameTableKind" 18 Word(NameTable), "rangesBaseAddress" 19 BOOL,
        "sysroot" 20 Text, "sdk" 21 Text,
    }
    21 => Subprogram(21, 6) {
        "name" 2 Text, "linkageName" 3 Text, "scope" 1 Node => Always, "file" 4 Node, "line" 5 INT, "type" 6 Node,
        "scopeLine" 7 INT, "containingType" 8 Node, "virtualIndex" 10 INT => IfPresent, "thisAdjustment" 16 Signed,
        "flags" 11 Word(Flags), "spFlags" 9 Word(SubprogramFlags) => Always, "unit" 12 Node, "templateParams" 13 Node,
        "declaration" 14 Node, "retainedNodes" 15 Node, "thrownTypes" 17 Node, "annotations" 18 Node,
        "targetFuncName" 19 Text, "keyInstructions" 20 BOOL,
    }
    22 => LexicalBlock(5, 0) { "scope" 1 Node => Always, "file" 2 Node, "line" 3 INT, "column" 4 INT }
    23 => LexicalBlockFile(4, 0) { "scope" 1 Node => Always, "file" 2 Node, "discriminator" 3 INT => Always }
    24 => Namespace(3, 0) { "name" 2 Text, "scope" 1 Node => Always, "exportSymbols" 3 BOOL }
    25 => TemplateTypeParameter(4, 0) { "name" 1 Text, "type" 2 Node => Always, "defaulted" 3 BOOL }
    26 => TemplateValueParameter(6, 0) {
        "tag" 1 Word(Tag) => Unless(TEMPLATE_VALUE_TAG), "name" 2 Text, "type" 3 Node, "defaulted" 4 BOOL,
        "value" 5 Node => Always,
    }
    27 => GlobalVariable(13, 4) {
        "name" 2 Text, "linkageName" 3 Text, "scope" 1 Node => Always, "file" 4 Node, "line" 5 INT, "type" 6 Node,
        "isLocal" 7 BOOL => Always, "isDefinition" 8 BOOL => Always, "declaration" 9 Node, "templateParams" 10 Node,
        "align" 11 INT, "annotations" 12 Node,
    }
    28 => LocalVariable(10, 2) {
        "name" 2 Text, "arg" 6 INT, "scope" 1 Node => Always, "file" 3 Node, "line" 4 INT, "type" 5 Node,
        "flags" 7 Word(Flags), "align" 8 INT, "annotations" 9 Node,
    }
    30 => ObjCProperty(8, 0) {
        "name" 1 Text, "file" 2 Node, "line" 3 INT, "setter" 4 Text, "getter" 5 Text, "attributes" 6 INT, "type" 7 Node,
    }
    31 => ImportedEntity(8, 0) {
        "tag" 1 Word(Tag) => Always, "name" 5 Text, "scope" 2 Node => Always, "entity" 3 Node, "file" 6 Node,
        "line" 4 INT, "elements" 7 Node,
    }
    32 => Module(9, 0) {
        "scope" 2 Node => Always, "name" 3 Text, "configMacros" 4 Text, "includePath" 5 Text, "apinotes" 6 Text,
        "file" 1 Node, "line" 7 INT, "isDecl" 8 BOOL,
    }
    33 => Macro(5, 0) { "type" 1 Word(MacroKind) => Always, "line" 2 INT, "name" 3 Text, "value" 4 Text }
    34 => MacroFile(5, 0) {
        "type" 1 Word(MacroKind) => Unless(START_FILE), "line" 2 INT, "file" 3 Node => Always, "nodes" 4 Node,
    }
    37 => GlobalVariableExpression(3, 0) { "var" 1 Node, "expr" 2 Node }
    40 => Label(7, 0) {
        "scope" 1 Node => Always, "name" 2 Text, "file" 3 Node, "line" 4 INT, "column" 5 INT, "isArtificial" 7 BOOL,
        "coroSuspendIdx" 6 INT => IfPresent,
    }
    41 => StringType(9, 0) {
        "tag" 1 Word(Tag) => Unless(STRING_TYPE_TAG), "name" 2 Text, "stringLength" 3 Node,
        "stringLengthExpression" 4 Node, "stringLocationExpression" 5 Node, "size" 6 Size(1), "align" 7 INT,
        "encoding" 8 Word(Encoding),
    }
    44 => CommonBlock(6, 0) {
        "scope" 1 Node => Always, "declaration" 2 Node => Always, "name" 3 Text, "file" 4 Node, "line" 5 INT,
    }
    45 => GenericSubrange(5, 0) { "count" 1 Node, "lowerBound" 2 Node, "upperBound" 3 Node, "stride" 4 Node }
    47 => AssignId(1, 0) {}
    48 => SubrangeType(13, 0) {
        "name" 1 Text, "scope" 4 Node, "file" 2 Node, "line" 3 INT, "size" 5 Size(1), "align" 6 INT,
        "flags" 7 Word(Flags), "baseType" 8 Node => Always, "lowerBound" 9 Node, "upperBound" 10 Node,
        "stride" 11 Node, "bias" 12 Node,
    }
    49 => FixedPointType(9, 0) {
        "tag" 1 Word(Tag) => Unless(BASE_TYPE_TAG), "name" 2 Text, "size" 3 Size(1), "align" 4 INT,
        "encoding" 5 Word(Encoding), "flags" 6 Word(Flags), "kind" 7 Word(FixedPoint) => Always,
    }
}

impl Layout {
    /// Gives each field of text a slot of its own, whichever version wrote the record. Also gives the fields left over.
    /// `None` if it is from before LLVM 14.
    pub fn unpack<'r>(&self, fields: &'r [u64]) -> Option<(Slots, &'r [u64])> {
        let (known, rest) = fields.split_at(self.len.min(fields.len()));
        let mut slots = Slots::default();
        slots[..known.len()].copy_from_slice(known);
        if slots[0] & self.version != self.version {
            return None;
        }
        let stated = |index: usize| known.get(index).copied().unwrap_or(ABSENT);
        match self.kind {
            DiKind::File => slots[5] = stated(5),
            DiKind::DerivedType => {
                slots[12] = slots[12].wrapping_sub(1);
                let signing = slots[14];
                let flag = |bit: u32| if signing == 0 { ABSENT } else { signing >> bit & 1 };
                slots[15..20].copy_from_slice(&[signing & 15, flag(4), signing >> 5 & 0xffff, flag(21), flag(22)]);
            }
            DiKind::CompositeType if stated(24) >= u32::MAX.into() => slots[24] = ABSENT,
            // The highest bit says that the language is one of DWARF 6, which has names and versions.
            DiKind::CompileUnit if slots[1] >> 63 != 0 => (slots[1], slots[23]) = (ABSENT, slots[1] << 1 >> 1),
            DiKind::CompileUnit => slots[23] = ABSENT,
            DiKind::Subprogram if slots[9] & 3 == 0 && slots[10] == 0 => slots[10] = ABSENT,
            DiKind::Namespace => slots[3] = slots[0] >> 1 & 1,
            DiKind::Label => (slots[6], slots[7]) = (stated(6), slots[0] >> 1 & 1),
            _ => {}
        }
        Some((slots, rest))
    }

    /// Undoes [`unpack`](Self::unpack), and tells how many of the slots the record has.
    pub fn pack(&self, slots: &mut Slots) -> usize {
        let or_zero = |slot: u64| if slot == ABSENT { 0 } else { slot };
        slots[0] |= self.version;
        match self.kind {
            DiKind::File if slots[5] == ABSENT => return 5,
            DiKind::DerivedType => {
                slots[12] = slots[12].wrapping_add(1);
                let parts = slots[15..20].iter().zip([0, 4, 5, 21, 22]);
                slots[14] = parts.fold(0, |signing, (&part, bit)| signing | or_zero(part) << bit);
            }
            DiKind::CompositeType => slots[24] = slots[24].min(u32::MAX.into()),
            DiKind::CompileUnit if slots[23] != ABSENT => slots[1] = 1 << 63 | slots[23],
            DiKind::CompileUnit => slots[1] = or_zero(slots[1]),
            DiKind::Subprogram => slots[10] = or_zero(slots[10]),
            DiKind::Namespace => slots[0] |= slots[3] << 1,
            DiKind::Label => slots[0] |= slots[7] << 1,
            _ => {}
        }
        self.len
    }
}

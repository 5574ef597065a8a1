//! The numbers of blocks, of the records in each block, and of the bits in their fields.

pub const MAGIC: &[u8] = b"BC\xc0\xde";
pub const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

/// The ids of blocks.
pub mod id {
    pub const BLOCK_INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const IDENTIFICATION: u64 = 13;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const USE_LISTS: u64 = 18;
    pub const MODULE_PATHS: u64 = 19;
    pub const THIN_SUMMARY: u64 = 20;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRING_TABLE: u64 = 23;
    pub const FULL_SUMMARY: u64 = 24;
    pub const SYMBOL_TABLE: u64 = 25;
    pub const SYNC_SCOPES: u64 = 26;
}

/// What an entry of a block starts with, and the kinds of field in an abbreviation.
pub mod stream {
    pub const END_BLOCK: u64 = 0;
    pub const ENTER_BLOCK: u64 = 1;
    pub const DEFINE_ABBREVIATION: u64 = 2;
    pub const UNABBREVIATED: u64 = 3;
    pub const FIRST_ABBREVIATION: u64 = 4;

    /// The record of the block info block that says which block the next abbreviations are for.
    pub const SET_BLOCK_ID: u64 = 1;

    pub const FIXED: u64 = 1;
    pub const VARIABLE: u64 = 2;
    pub const ARRAY: u64 = 3;
    pub const CHAR6: u64 = 4;
    pub const BLOB: u64 = 5;

    pub const CHARACTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
}

/// The block that says who wrote the file.
pub mod identification {
    pub const PRODUCER: u64 = 1;
    pub const EPOCH: u64 = 2;
}

/// The module's own records.
pub mod module {
    pub const VERSION: u64 = 1;
    pub const TRIPLE: u64 = 2;
    pub const DATA_LAYOUT: u64 = 3;
    pub const ASSEMBLY: u64 = 4;
    pub const SECTION_NAME: u64 = 5;
    pub const VARIABLE: u64 = 7;
    pub const FUNCTION: u64 = 8;
    pub const GC_NAME: u64 = 11;
    pub const COMDAT: u64 = 12;
    pub const VALUE_NAMES_OFFSET: u64 = 13;
    pub const ALIAS: u64 = 14;
    pub const SOURCE_FILENAME: u64 = 16;
    pub const HASH: u64 = 17;
    pub const IFUNC: u64 = 18;

    /// The version of the format since LLVM 5.
    pub const CURRENT_VERSION: u64 = 2;
}

/// The records that give names.
pub mod names {
    /// A kind of attached metadata.
    pub const KIND: u64 = 6;
    /// The one record of the blocks of bundle tags and of sync scopes.
    pub const NAME: u64 = 1;
    pub const VALUE_NAME: u64 = 1;
    pub const BLOCK_NAME: u64 = 2;
    /// The one record of the string table.
    pub const STRINGS: u64 = 1;
}

/// The table of types.
pub mod types {
    pub const COUNT: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const LABEL: u64 = 5;
    pub const OPAQUE: u64 = 6;
    pub const INTEGER: u64 = 7;
    pub const TYPED_POINTER: u64 = 8;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const X86_FP80: u64 = 13;
    pub const FP128: u64 = 14;
    pub const PPC_FP128: u64 = 15;
    pub const METADATA: u64 = 16;
    pub const X86_MMX: u64 = 17;
    pub const LITERAL_STRUCT: u64 = 18;
    pub const NAME: u64 = 19;
    pub const NAMED_STRUCT: u64 = 20;
    pub const FUNCTION: u64 = 21;
    pub const TOKEN: u64 = 22;
    pub const BFLOAT: u64 = 23;
    pub const X86_AMX: u64 = 24;
    pub const POINTER: u64 = 25;
    pub const TARGET: u64 = 26;
}

/// A block of constants.
pub mod constant {
    pub const SET_TYPE: u64 = 1;
    pub const NULL: u64 = 2;
    pub const UNDEF: u64 = 3;
    pub const INTEGER: u64 = 4;
    pub const WIDE_INTEGER: u64 = 5;
    pub const FLOAT: u64 = 6;
    pub const AGGREGATE: u64 = 7;
    pub const STRING: u64 = 8;
    pub const C_STRING: u64 = 9;
    pub const BINARY: u64 = 10;
    pub const CAST: u64 = 11;
    pub const PLAIN_GEP: u64 = 12;
    pub const SELECT: u64 = 13;
    pub const EXTRACT_ELEMENT: u64 = 14;
    pub const INSERT_ELEMENT: u64 = 15;
    pub const SHUFFLE: u64 = 16;
    pub const COMPARE: u64 = 17;
    pub const RESIZING_SHUFFLE: u64 = 19;
    pub const INBOUNDS_GEP: u64 = 20;
    pub const BLOCK_ADDRESS: u64 = 21;
    pub const DATA: u64 = 22;
    pub const GEP_WITH_RANGE_INDEX: u64 = 24;
    pub const UNARY: u64 = 25;
    pub const POISON: u64 = 26;
    pub const DSO_LOCAL_EQUIVALENT: u64 = 27;
    pub const UNTYPED_ASM: u64 = 28;
    pub const NO_CFI: u64 = 29;
    pub const ASM: u64 = 30;
    pub const GEP_WITH_RANGE: u64 = 31;
    pub const GEP: u64 = 32;
    pub const PTR_AUTH: u64 = 33;
    pub const PTR_AUTH_WITH_SYMBOL: u64 = 34;
}

/// The records of a body, but for debug information.
pub mod inst {
    pub const DECLARE_BLOCKS: u64 = 1;
    pub const BLOCK_ADDRESS_USERS: u64 = 60;
    pub const BUNDLE: u64 = 55;

    pub const BINARY: u64 = 2;
    pub const CAST: u64 = 3;
    pub const EXTRACT_ELEMENT: u64 = 6;
    pub const INSERT_ELEMENT: u64 = 7;
    pub const SHUFFLE: u64 = 8;
    pub const RET: u64 = 10;
    pub const BR: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const INVOKE: u64 = 13;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const VA_ARG: u64 = 23;
    pub const EXTRACT_VALUE: u64 = 26;
    pub const INSERT_VALUE: u64 = 27;
    pub const COMPARE: u64 = 28;
    pub const SELECT: u64 = 29;
    pub const INDIRECT_BR: u64 = 31;
    pub const CALL: u64 = 34;
    pub const FENCE: u64 = 36;
    pub const RESUME: u64 = 39;
    pub const ATOMIC_LOAD: u64 = 41;
    pub const GEP: u64 = 43;
    pub const STORE: u64 = 44;
    pub const ATOMIC_STORE: u64 = 45;
    pub const CMP_XCHG: u64 = 46;
    pub const LANDING_PAD: u64 = 47;
    pub const CLEANUP_RET: u64 = 48;
    pub const CATCH_RET: u64 = 49;
    pub const CATCH_PAD: u64 = 50;
    pub const CLEANUP_PAD: u64 = 51;
    pub const CATCH_SWITCH: u64 = 52;
    pub const UNARY: u64 = 56;
    pub const CALL_BR: u64 = 57;
    pub const FREEZE: u64 = 58;
    pub const ATOMIC_RMW: u64 = 59;
}

/// The fields of calls.
pub mod call {
    use crate::TailKind;

    /// Among the operands of a bundle, this field says that the next is metadata.
    pub const METADATA_FOLLOWS: u64 = 1 << 31;

    /// The bits of a call's second field. The calling convention is above the lowest.
    pub const TAIL: u64 = 1;
    pub const CONVENTION: u64 = 0x3ff << 1;
    pub const MUST_TAIL: u64 = 1 << 14;
    pub const EXPLICIT_TYPE: u64 = 1 << 15;
    pub const NO_TAIL: u64 = 1 << 16;
    pub const HAS_FLAGS: u64 = 1 << 17;
    /// An `invoke` has only its calling convention, under this bit.
    pub const INVOKE_EXPLICIT_TYPE: u64 = 1 << 13;

    pub const TAILS: [(u64, TailKind); 3] =
        [(NO_TAIL, TailKind::NoTail), (MUST_TAIL, TailKind::MustTail), (TAIL, TailKind::Tail)];
}

/// The bits of an alloca's last field. Its alignment has the five below these, and the three above.
pub mod alloca {
    pub const IN_ALLOCA: u64 = 1 << 5;
    pub const EXPLICIT_TYPE: u64 = 1 << 6;
    pub const SWIFT_ERROR: u64 = 1 << 7;
}

/// Locations, debug records and attachments in a body.
pub mod debug {
    pub const SAME_LOCATION: u64 = 33;
    pub const LOCATION: u64 = 35;
    pub const VALUE: u64 = 61;
    pub const DECLARE: u64 = 62;
    pub const ASSIGN: u64 = 63;
    /// A `#dbg_value` that names its value as an instruction does, not through metadata.
    pub const DIRECT_VALUE: u64 = 64;
    pub const LABEL: u64 = 65;
    pub const DECLARE_VALUE: u64 = 66;

    pub const ATTACHMENT: u64 = 11;
}

/// A block of metadata. The other specialized nodes have their codes in their [layouts](super::layouts).
pub mod metadata {
    pub const VALUE: u64 = 2;
    pub const TUPLE: u64 = 3;
    pub const NAME: u64 = 4;
    pub const DISTINCT_TUPLE: u64 = 5;
    pub const LOCATION: u64 = 7;
    pub const NAMED_LIST: u64 = 10;
    pub const GENERIC: u64 = 12;
    pub const EXPRESSION: u64 = 29;
    pub const STRINGS: u64 = 35;
    pub const GLOBAL_ATTACHMENTS: u64 = 36;
    pub const INDEX_OFFSET: u64 = 38;
    pub const INDEX: u64 = 39;
    pub const ARG_LIST: u64 = 46;

    /// What an expression has above its lowest bit.
    pub const EXPRESSION_VERSION: u64 = 3;
}

//! The names in debug metadata: those of fields, of DWARF's constants and of flags.

use gimli::{DwAte, DwCc, DwLang, DwTag};
use llathe_ir::{Context, MdOperand, Symbol};
use rustc_hash::FxHashMap;

macro_rules! keys {
    ($($field:ident: $name:literal,)*) => {
        /// The names of fields.
        pub(super) struct Keys {
            $(pub $field: Symbol,)*
        }

        impl Keys {
            fn new(cx: &Context) -> Self {
                Self { $($field: cx.symbol($name),)* }
            }
        }
    };
}

keys! {
    align: "align", arg: "arg", convention: "cc", checksum: "checksum", checksum_kind: "checksumkind",
    containing_type: "containingType", count: "count", declaration: "declaration", defaulted: "defaulted",
    directory: "directory", discriminator: "discriminator", elements: "elements", emission_kind: "emissionKind",
    encoding: "encoding", entity: "entity", enums: "enums", export_symbols: "exportSymbols", expression: "expr",
    extra_data: "extraData", filename: "filename", flags: "flags", globals: "globals", imports: "imports",
    is_definition: "isDefinition", is_local: "isLocal", language: "language", linkage_name: "linkageName",
    lower_bound: "lowerBound", offset: "offset", producer: "producer", retained_nodes: "retainedNodes",
    retained_types: "retainedTypes", scope_line: "scopeLine", source: "source", subprogram_flags: "spFlags", tag: "tag",
    template_params: "templateParams", types: "types", unit: "unit", upper_bound: "upperBound", value: "value",
    variable: "var", virtual_index: "virtualIndex", vtable_holder: "vtableHolder",
}

bitflags::bitflags! {
    /// The flags that DWARF has an attribute for, named as after `DIFlag` or `DISPFlag`.
    #[derive(Clone, Copy, Default)]
    pub(super) struct Flags: u32 {
        const Private = 1;
        const Protected = 1 << 1;
        const Public = 1 << 2;
        const FwdDecl = 1 << 3;
        const Virtual = 1 << 4;
        const PureVirtual = 1 << 5;
        const Artificial = 1 << 6;
        const Explicit = 1 << 7;
        const Prototyped = 1 << 8;
        const ObjectPointer = 1 << 9;
        const Vector = 1 << 10;
        const StaticMember = 1 << 11;
        const LValueReference = 1 << 12;
        const RValueReference = 1 << 13;
        const ExportSymbols = 1 << 14;
        const BitField = 1 << 15;
        const NoReturn = 1 << 16;
        const TypePassByValue = 1 << 17;
        const TypePassByReference = 1 << 18;
        const EnumClass = 1 << 19;
        const LocalToUnit = 1 << 20;
        const Definition = 1 << 21;
        const MainSubprogram = 1 << 22;
        const Deleted = 1 << 23;
    }
}

pub(super) struct Words<'a> {
    cx: &'a Context,
    pub keys: Keys,
    constants: FxHashMap<Symbol, u16>,
    flags: FxHashMap<Symbol, Flags>,
}

impl<'a> Words<'a> {
    pub fn new(cx: &'a Context) -> Self {
        let tags = (0..0x50).chain(0x4100..0x4110).map(|code| (DwTag(code).static_string(), code));
        let languages = (0..0x60).map(|code| (DwLang(code).static_string(), code));
        let small = (0..=u8::MAX)
            .flat_map(|code| [DwAte(code).static_string(), DwCc(code).static_string()].map(|name| (name, code.into())));
        let constants =
            tags.chain(languages).chain(small).filter_map(|(name, code)| Some((cx.symbol(name?), code))).collect();
        Self { cx, keys: Keys::new(cx), constants, flags: FxHashMap::default() }
    }

    /// A tag, language, encoding or calling convention.
    pub fn constant(&self, operand: MdOperand) -> Option<u16> {
        match operand {
            MdOperand::Word(word) => self.constants.get(&word).copied(),
            MdOperand::Int(number) => number.try_into().ok(),
            _ => None,
        }
    }

    pub fn flags(&mut self, operand: Option<MdOperand>) -> Flags {
        let Some(MdOperand::Word(word)) = operand else { return Flags::empty() };
        *self.flags.entry(word).or_insert_with(|| {
            let text = self.cx.text(word);
            text.split('|').filter_map(|name| Flags::from_name(name.trim().split_once("Flag")?.1)).collect()
        })
    }
}

//! The attributes and children that the fields of a node give its entry.

use gimli::constants::*;
use gimli::write::{AttributeValue, Expression};
use gimli::{DwAt, DwAte, DwCc};
use llathe_ir::{Const, DiKind, Md, MdOperand, Symbol};

use super::entries::{Entry, UnitWriter};
use super::words::Flags;

/// The flags that are an attribute each.
const MARKS: [(Flags, DwAt); 12] = [
    (Flags::FwdDecl, DW_AT_declaration),
    (Flags::Artificial, DW_AT_artificial),
    (Flags::Explicit, DW_AT_explicit),
    (Flags::Prototyped, DW_AT_prototyped),
    (Flags::Vector, DW_AT_GNU_vector),
    (Flags::LValueReference, DW_AT_reference),
    (Flags::RValueReference, DW_AT_rvalue_reference),
    (Flags::ExportSymbols, DW_AT_export_symbols),
    (Flags::NoReturn, DW_AT_noreturn),
    (Flags::EnumClass, DW_AT_enum_class),
    (Flags::MainSubprogram, DW_AT_main_subprogram),
    (Flags::Deleted, DW_AT_deleted),
];

/// The flags that are one value of an attribute.
const CHOICES: [(Flags, DwAt, u8); 7] = [
    (Flags::Private, DW_AT_accessibility, DW_ACCESS_private.0),
    (Flags::Protected, DW_AT_accessibility, DW_ACCESS_protected.0),
    (Flags::Public, DW_AT_accessibility, DW_ACCESS_public.0),
    (Flags::Virtual, DW_AT_virtuality, DW_VIRTUALITY_virtual.0),
    (Flags::PureVirtual, DW_AT_virtuality, DW_VIRTUALITY_pure_virtual.0),
    (Flags::TypePassByValue, DW_AT_calling_convention, DW_CC_pass_by_value.0),
    (Flags::TypePassByReference, DW_AT_calling_convention, DW_CC_pass_by_reference.0),
];

/// How many typedefs and qualifiers are looked through for the sign of a type.
const TYPE_DEPTH: usize = 32;

impl UnitWriter<'_, '_> {
    pub fn describe(&mut self, node: Md, entry: Entry) {
        let (Some(kind), flags) = (self.kind(node), self.flags(node)) else { return };
        if self.abstract_subprograms.contains(&node) {
            self.set(entry, DW_AT_inline, AttributeValue::Inline(DW_INL_inlined));
        }
        let declaration = self.node(node, self.words.keys.declaration).filter(|&it| self.is_full && it != node);
        self.set_reference(entry, DW_AT_specification, declaration);
        for (name, key) in [(DW_AT_name, Symbol::NAME), (DW_AT_linkage_name, self.words.keys.linkage_name)] {
            let own = self.cx.md_field(node, key);
            self.set_string(entry, name, own.filter(|_| declaration.is_none_or(|it| self.cx.md_field(it, key) != own)));
        }
        if let Some(line @ 1..) = self.number(node, Symbol::LINE).filter(|_| kind != DiKind::LexicalBlock) {
            self.file_of(node).inspect(|&file| self.set(entry, DW_AT_decl_file, AttributeValue::FileIndex(Some(file))));
            self.set(entry, DW_AT_decl_line, AttributeValue::Udata(line));
        }
        if !self.is_full {
            return;
        }
        if declaration.is_none() {
            self.describe_common(node, entry, kind, flags);
        }
        if !self.is_template_parameter(node) {
            for parameter in self.nodes(node, self.words.keys.template_params) {
                self.is_template_parameter(parameter).then(|| self.add_copy(entry, parameter));
            }
        }
        match kind {
            DiKind::Subprogram => self.describe_subprogram(node, entry, flags, declaration),
            DiKind::SubroutineType => self.describe_signature(node, entry, true),
            DiKind::DerivedType => self.describe_derived(node, entry, flags),
            DiKind::CompositeType => self.describe_composite(node, entry),
            DiKind::Subrange | DiKind::SubrangeType => self.describe_bounds(node, entry),
            DiKind::Enumerator => {
                self.set_constant(entry, DW_AT_const_value, self.cx.md_field(node, self.words.keys.value), None)
            }
            DiKind::TemplateValueParameter => self.describe_template_value(node, entry),
            DiKind::ImportedEntity => self.set_reference(entry, DW_AT_import, self.node(node, self.words.keys.entity)),
            DiKind::GlobalVariable if declaration.is_none() => {
                self.mark_if(entry, DW_AT_external, !self.is_true(node, self.words.keys.is_local));
                let is_stated = self.cx.md_field(node, self.words.keys.is_definition).is_some();
                self.mark_if(entry, DW_AT_declaration, is_stated && !self.is_true(node, self.words.keys.is_definition));
            }
            DiKind::LocalVariable if flags.contains(Flags::ObjectPointer) => self.set_object_pointer(entry),
            _ => {}
        }
    }

    /// Only nodes of the expected kinds are copied, and those have no such children, so the copying ends.
    fn is_template_parameter(&self, node: Md) -> bool {
        matches!(self.kind(node), Some(DiKind::TemplateTypeParameter | DiKind::TemplateValueParameter))
    }

    fn mark_if(&mut self, entry: Entry, name: DwAt, holds: bool) {
        if holds {
            self.set(entry, name, AttributeValue::FlagPresent);
        }
    }

    fn set_object_pointer(&mut self, parameter: Entry) {
        if let Some(id) = self.unit.get(parameter.id).parent() {
            self.set(Entry { id, ..parameter }, DW_AT_object_pointer, AttributeValue::UnitRef(parameter.id));
        }
    }

    /// What means the same in every kind of node.
    fn describe_common(&mut self, node: Md, entry: Entry, kind: DiKind, flags: Flags) {
        if kind != DiKind::Subprogram {
            self.set_reference(entry, DW_AT_type, self.node(node, Symbol::TYPE).or(self.node(node, Symbol::BASE_TYPE)));
        }
        let has_size = match kind {
            DiKind::CompositeType => {
                !matches!(self.tag(node), Some(DW_TAG_array_type | DW_TAG_variant_part))
                    || flags.contains(Flags::Vector)
            }
            DiKind::BasicType => self.tag(node) != Some(DW_TAG_unspecified_type),
            DiKind::FixedPointType | DiKind::StringType => true,
            _ => false,
        };
        let size = self.number(node, Symbol::SIZE).or((!flags.contains(Flags::FwdDecl)).then_some(0));
        if let Some(bits) = size.filter(|_| has_size) {
            self.set(entry, DW_AT_byte_size, AttributeValue::Udata(bits.div_ceil(8)));
        }
        if let Some(bits @ 8..) = self.number(node, self.words.keys.align) {
            self.set(entry, DW_AT_alignment, AttributeValue::Udata(bits / 8));
        }
        let constant = |this: &Self, key| u8::try_from(this.words.constant(this.cx.md_field(node, key)?)?).ok();
        if let Some(encoding) = constant(self, self.words.keys.encoding) {
            self.set(entry, DW_AT_encoding, AttributeValue::Encoding(DwAte(encoding)));
        }
        if let Some(convention) = constant(self, self.words.keys.convention) {
            self.set(entry, DW_AT_calling_convention, AttributeValue::CallingConvention(DwCc(convention)));
        }
        self.mark_if(entry, DW_AT_export_symbols, self.is_true(node, self.words.keys.export_symbols));
        self.mark_if(entry, DW_AT_default_value, self.is_true(node, self.words.keys.defaulted));
        if !flags.is_empty() {
            MARKS.into_iter().for_each(|(flag, name)| self.mark_if(entry, name, flags.contains(flag)));
            for (_, name, value) in CHOICES.into_iter().filter(|choice| flags.contains(choice.0)) {
                self.set(entry, name, AttributeValue::Data1(value));
            }
        }
        for key in [self.words.keys.vtable_holder, self.words.keys.containing_type] {
            self.set_reference(entry, DW_AT_containing_type, self.node(node, key));
        }
    }

    /// The result of a `DISubroutineType`, and the parameters unless those are variables.
    fn describe_signature(&mut self, node: Md, entry: Entry, lists_parameters: bool) {
        let Some((result, parameters)) = self.list(node, self.words.keys.types).split_first() else { return };
        self.set_reference(entry, DW_AT_type, result.as_node());
        for parameter in parameters {
            match parameter.as_node() {
                Some(ty) if lists_parameters => {
                    let (child, flags) = (self.add(entry, DW_TAG_formal_parameter), self.flags(ty));
                    self.set_reference(child, DW_AT_type, Some(ty));
                    self.mark_if(child, DW_AT_artificial, flags.contains(Flags::Artificial));
                    if flags.contains(Flags::ObjectPointer) && self.unit.get(entry.id).tag() == DW_TAG_subprogram {
                        self.set_object_pointer(child);
                    }
                }
                Some(_) => {}
                None => _ = self.add(entry, DW_TAG_unspecified_parameters),
            }
        }
    }

    fn describe_subprogram(&mut self, node: Md, entry: Entry, flags: Flags, declaration: Option<Md>) {
        let is_definition = flags.contains(Flags::Definition) || self.node(node, self.words.keys.unit).is_some();
        if let Some(signature) = self.node(node, Symbol::TYPE) {
            self.describe_signature(signature, entry, !is_definition);
        }
        self.mark_if(entry, DW_AT_declaration, !is_definition);
        self.mark_if(entry, DW_AT_external, declaration.is_none() && !flags.contains(Flags::LocalToUnit));
        if flags.intersects(Flags::Virtual | Flags::PureVirtual) && declaration.is_none() {
            let mut slot = Expression::new();
            slot.op_constu(self.number(node, self.words.keys.virtual_index).unwrap_or(0));
            self.set(entry, DW_AT_vtable_elem_location, AttributeValue::Exprloc(slot));
        }
        // The variables that were optimized away, where their block is left.
        for retained in self.nodes(node, self.words.keys.retained_nodes) {
            let has_scope = self.node(retained, Symbol::SCOPE).is_some_and(|scope| self.entries.contains_key(&scope));
            if has_scope || self.kind(retained) != Some(DiKind::LocalVariable) {
                self.entry(retained);
            }
        }
    }

    fn describe_derived(&mut self, node: Md, entry: Entry, flags: Flags) {
        let (offset, extra) = (
            self.number(node, self.words.keys.offset).unwrap_or(0),
            self.cx.md_field(node, self.words.keys.extra_data),
        );
        match self.tag(node) {
            _ if flags.contains(Flags::StaticMember) => {
                [DW_AT_external, DW_AT_declaration].into_iter().for_each(|name| self.mark_if(entry, name, true));
                self.set_constant(entry, DW_AT_const_value, extra, self.node(node, Symbol::BASE_TYPE));
            }
            Some(DW_TAG_member) if flags.contains(Flags::BitField) => {
                self.set(entry, DW_AT_bit_size, AttributeValue::Udata(self.number(node, Symbol::SIZE).unwrap_or(0)));
                self.set(entry, DW_AT_data_bit_offset, AttributeValue::Udata(offset));
            }
            Some(DW_TAG_inheritance) if flags.contains(Flags::Virtual) => {
                // The offset of a virtual base is in the vtable, this many bytes before where the object points.
                let mut place = Expression::new();
                place.op(DW_OP_dup);
                place.op_deref();
                place.op_constu(offset);
                [DW_OP_minus, DW_OP_deref, DW_OP_plus].into_iter().for_each(|op| place.op(op));
                self.set(entry, DW_AT_data_member_location, AttributeValue::Exprloc(place));
            }
            Some(DW_TAG_member | DW_TAG_inheritance) => {
                self.set(entry, DW_AT_data_member_location, AttributeValue::Udata(offset / 8))
            }
            Some(DW_TAG_ptr_to_member_type) => {
                self.set_reference(entry, DW_AT_containing_type, extra.and_then(MdOperand::as_node))
            }
            _ => {}
        }
    }

    fn describe_composite(&mut self, node: Md, entry: Entry) {
        let discriminator =
            self.node(node, self.words.keys.discriminator).filter(|&it| self.kind(it) == Some(DiKind::DerivedType));
        if let Some(member) = discriminator.and_then(|member| self.add_copy(entry, member)) {
            self.set(entry, DW_AT_discr, AttributeValue::UnitRef(member.id));
        }
        let is_variant_part = self.tag(node) == Some(DW_TAG_variant_part);
        for element in self.nodes(node, self.words.keys.elements) {
            match self.kind(element) {
                Some(DiKind::DerivedType) if is_variant_part => {
                    let (variant, value) =
                        (self.add(entry, DW_TAG_variant), self.cx.md_field(element, self.words.keys.extra_data));
                    self.set_constant(variant, DW_AT_discr_value, value, discriminator);
                    self.add_copy(variant, element);
                }
                Some(DiKind::DerivedType) if !self.flags(element).contains(Flags::StaticMember) => {
                    _ = self.add_copy(entry, element)
                }
                Some(DiKind::Enumerator | DiKind::Subrange) => _ = self.add_copy(entry, element),
                _ => _ = self.entry_in(entry, element),
            }
        }
    }

    fn describe_bounds(&mut self, node: Md, entry: Entry) {
        let keys = &self.words.keys;
        for (name, key) in
            [(DW_AT_count, keys.count), (DW_AT_lower_bound, keys.lower_bound), (DW_AT_upper_bound, keys.upper_bound)]
        {
            match self.cx.md_field(node, key) {
                Some(MdOperand::Node(variable)) => self.set_reference(entry, name, Some(variable)),
                // The count of an array without a size is -1.
                Some(MdOperand::Word(_)) if name == DW_AT_count => {}
                bound => self.set_constant(entry, name, bound, None),
            }
        }
    }

    fn describe_template_value(&mut self, node: Md, entry: Entry) {
        match self.cx.md_field(node, self.words.keys.value) {
            name @ Some(MdOperand::String(_)) => self.set_string(entry, DW_AT_GNU_template_name, name),
            Some(MdOperand::Node(_)) => {
                for member in self.nodes(node, self.words.keys.value) {
                    if self.is_template_parameter(member) && self.node(member, self.words.keys.value).is_none() {
                        self.add_copy(entry, member);
                    }
                }
            }
            value => self.set_constant(entry, DW_AT_const_value, value, self.node(node, Symbol::TYPE)),
        }
    }

    fn is_signed(&self, ty: Option<Md>) -> bool {
        let mut types = std::iter::successors(ty, |&ty| self.node(ty, Symbol::BASE_TYPE)).take(TYPE_DEPTH);
        let encoding = types.find_map(|ty| self.words.constant(self.cx.md_field(ty, self.words.keys.encoding)?));
        [DW_ATE_signed, DW_ATE_signed_char].iter().any(|signed| encoding == Some(signed.0.into()))
    }

    /// Sets a number, if `value` is one. A constant of the IR has the sign of the type `ty`.
    pub fn set_constant(&mut self, entry: Entry, name: DwAt, value: Option<MdOperand>, ty: Option<Md>) {
        let cx = self.cx;
        let wide = |bits: u128| AttributeValue::Block(bits.to_le_bytes().into());
        let value = value.and_then(|value| match value {
            MdOperand::Int(number) => Some(AttributeValue::Udata(number)),
            MdOperand::Word(word) => {
                let text = cx.text(word);
                let bits = text.parse::<u128>().or(text.parse::<i128>().map(|number| number as u128));
                text.parse().map(AttributeValue::Sdata).or(bits.map(wide)).ok()
            }
            MdOperand::Value(value) => match cx.constant(value)? {
                Const::Int(int) => {
                    let narrow = match self.is_signed(ty) {
                        true => cx.as_i64(value).map(AttributeValue::Sdata),
                        false => cx.as_u64(value).map(AttributeValue::Udata),
                    };
                    narrow.or_else(|| Some(AttributeValue::Block(int.to_le_bytes().to_vec())))
                }
                Const::Float(bits) => Some(AttributeValue::Block(
                    bits.to_le_bytes()[..cx.store_size(cx.const_type(value))? as usize].into(),
                )),
                Const::Zero => Some(AttributeValue::Udata(0)),
                _ => None,
            },
            _ => None,
        });
        if let Some(value) = value {
            self.set(entry, name, value);
        }
    }
}

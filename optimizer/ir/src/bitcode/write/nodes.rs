//! Turns a node, which has the fields and words of its text, into the fields of its record.

use MdOperand::{Int, Null};

use super::Writer;
use super::stream::wide_fields;
use crate::bitcode::format::codes::metadata::*;
use crate::bitcode::format::layouts::{ABSENT, Form, Layout, MAX_CONSTANT_WIDTH, Shown, Slots, code_of, layout};
use crate::bitcode::format::words::Vocabulary;
use crate::{ApInt, Context, DiKind, Md, MdNode, MdOperand, Symbol, Type};

/// What a subprogram had before `spFlags`, and front ends still write: each field with its flag.
const OLD_SUBPROGRAM_FIELDS: [(&str, &str); 3] =
    [("isLocal", "LocalToUnit"), ("isDefinition", "Definition"), ("isOptimized", "Optimized")];

/// The fields of a specialized node that have not been written yet.
struct Named<'m> {
    cx: &'m Context,
    kind: DiKind,
    fields: Vec<(&'m [u8], MdOperand)>,
}

impl Named<'_> {
    fn take(&mut self, name: &str) -> Option<MdOperand> {
        let index = self.fields.iter().position(|field| field.0 == name.as_bytes())?;
        Some(self.fields.remove(index).1)
    }

    /// The number that an operand is, with its sign. It is as wide as its digits may need.
    fn integer(&self, operand: MdOperand) -> Option<ApInt> {
        match operand {
            Int(number) => Some(ApInt::from_u64(128, number)),
            MdOperand::Word(word) => {
                let digits = Some(self.cx.bytes(word)).filter(|it| it.len() as u64 <= MAX_CONSTANT_WIDTH / 3)?;
                ApInt::parse_decimal(4 * digits.len() as u32 + 1, digits)
            }
            _ => None,
        }
    }

    /// The bits of a signed number that one field can hold.
    fn signed(&self, operand: MdOperand) -> Option<u64> {
        self.integer(operand)?.to_i64().map(|number| number as u64)
    }
}

impl<'m> Writer<'m> {
    /// An expression is written in place in text, and so is never distinct.
    pub(super) fn is_distinct(&self, node: Md) -> bool {
        self.cx.is_distinct(node) && !matches!(self.cx.md(node), MdNode::Expression(_))
    }

    /// Adds the fields of a node to those of the metadata, and gives its code.
    pub(super) fn node_record(&mut self, node: Md) -> u64 {
        let (cx, distinct) = (self.cx, u64::from(self.is_distinct(node)));
        match cx.md(node) {
            MdNode::Tuple(elements) => {
                self.elements(elements);
                if distinct == 0 { TUPLE } else { DISTINCT_TUPLE }
            }
            MdNode::Location(it) => {
                self.numbers(&[distinct, it.line.into(), it.column.into()]);
                self.elements(&[MdOperand::Node(it.scope), it.inlined_at.map_or(Null, MdOperand::Node)]);
                self.numbers(&[it.implicit.into(), it.atom_group, it.atom_rank.into()]);
                LOCATION
            }
            MdNode::Expression(steps) => {
                self.numbers(&[EXPRESSION_VERSION << 1]);
                for &step in steps {
                    let is_encoding = matches!(step, MdOperand::Word(word) if cx.bytes(word).starts_with(b"DW_ATE_"));
                    let number =
                        self.word(if is_encoding { Vocabulary::Encoding } else { Vocabulary::Operation }, step);
                    let number = number.unwrap_or_else(|| self.refuse_operand("DIExpression", "an operation", step));
                    self.numbers(&[number]);
                }
                EXPRESSION
            }
            &MdNode::Record(kind, ref fields) => {
                let fields = fields.iter().map(|&(name, value)| (cx.bytes(name), self.surviving(value))).collect();
                let mut named = Named { cx, kind, fields };
                match code_of(kind).and_then(layout) {
                    Some(layout) => self.specialized(layout, distinct, &mut named),
                    None => self.generic(distinct, &mut named),
                }
                if let Some((name, _)) = named.fields.first() {
                    self.refuse(format_args!("the field `{}` of a `!{kind}`", name.escape_ascii()));
                }
                code_of(kind).unwrap_or(GENERIC)
            }
        }
    }

    fn numbers(&mut self, numbers: &[u64]) {
        self.metadata.fields.extend(numbers.iter().map(|&number| Int(number)));
    }

    fn elements(&mut self, elements: &[MdOperand]) {
        for &element in elements {
            let field = match element {
                Int(_) | MdOperand::Word(_) => Int(self.refuse_operand("{…}", "an element", element)),
                _ => self.surviving(element),
            };
            self.metadata.fields.push(field);
        }
    }

    #[cold]
    fn refuse_operand(&mut self, kind: &str, role: &str, operand: MdOperand) -> u64 {
        let shown = match operand {
            Int(number) => format!("`{number}`"),
            MdOperand::Word(word) => format!("`{}`", self.cx.text(word)),
            MdOperand::String(_) => "a string".to_owned(),
            MdOperand::Value(_) => "a constant".to_owned(),
            MdOperand::Node(_) => "a node".to_owned(),
            Null => "`null`".to_owned(),
        };
        self.refuse(format_args!("{shown} as {role} of a `!{kind}`"))
    }

    #[cold]
    fn refuse_field(&mut self, kind: DiKind, name: &str, operand: MdOperand) -> u64 {
        self.refuse_operand(kind.keyword(), &format!("the `{name}`"), operand)
    }

    fn word(&mut self, vocabulary: Vocabulary, operand: MdOperand) -> Option<u64> {
        match operand {
            Int(number) => Some(number),
            // Each word that is not known takes a whole search.
            MdOperand::Word(word) if self.refusal.is_none() => {
                let search = || vocabulary.number(&self.cx.text(word));
                *self.metadata.words.entry((vocabulary, word)).or_insert_with(search)
            }
            _ => None,
        }
    }

    /// A field that is a number or a word, if the node has it.
    fn word_field(&mut self, named: &mut Named, name: &str, vocabulary: Vocabulary) -> Option<u64> {
        let operand = named.take(name)?;
        Some(self.word(vocabulary, operand).unwrap_or_else(|| self.refuse_field(named.kind, name, operand)))
    }

    fn generic(&mut self, distinct: u64, named: &mut Named) {
        let tag = self.word_field(named, "tag", Vocabulary::Tag).unwrap_or(0);
        self.numbers(&[distinct, tag, 0]);
        self.elements(&[named.take("header").filter(|&it| it != MdOperand::String(Symbol::EMPTY)).unwrap_or(Null)]);
        if let Some(operands) = named.take("operands") {
            match operands {
                MdOperand::Node(list) => self.elements(self.cx.md_tuple(list)),
                _ => _ = self.refuse_field(named.kind, "operands", operands),
            }
        }
    }

    fn specialized(&mut self, layout: &Layout, distinct: u64, named: &mut Named) {
        let (mut slots, mut references) = (Slots::default(), [Null; size_of::<Slots>() / 8]);
        slots[0] = distinct;
        let old_flags = (named.kind == DiKind::Subprogram).then(|| self.old_subprogram_flags(named));
        // Sizes are plain numbers, as before LLVM 21, unless one of them is computed.
        let is_computed = |field: &(&[u8], _)| {
            matches!(field.0, b"size" | b"offset") && matches!(field.1, MdOperand::Node(_) | MdOperand::Value(_))
        };
        let has_computed_size = named.fields.iter().any(is_computed);
        for field in layout.fields {
            let slot = usize::from(field.slot);
            let form = match field.form {
                Form::Size(bit) if has_computed_size => {
                    slots[0] |= 1 << bit;
                    Form::Bound
                }
                form => form,
            };
            let Some(operand) = named.take(field.name) else {
                slots[slot] = match (field.shown, field.name) {
                    (Shown::Unless(usual), _) => usual.into(),
                    (Shown::IfPresent, _) => ABSENT,
                    (_, "isDefinition") => 1,
                    (_, "spFlags") => old_flags.unwrap_or(0),
                    _ => 0,
                };
                continue;
            };
            match self.field(named, form, field.shown, operand) {
                Some(Int(number)) => slots[slot] = number,
                Some(reference) => references[slot] = reference,
                None => _ = self.refuse_field(named.kind, field.name, operand),
            }
        }
        let rest = match named.kind {
            DiKind::Enumerator => self.enumerator(named, &mut slots),
            DiKind::FixedPointType => self.scale(named, &mut slots),
            _ => Vec::new(),
        };
        let len = layout.pack(&mut slots);
        let fields = slots.iter().zip(references).map(|(&number, it)| if it == Null { Int(number) } else { it });
        self.metadata.fields.extend(fields.take(len));
        self.numbers(&rest);
    }

    /// What a record has for an operand, if that suits the `form` of its field.
    fn field(&mut self, named: &Named, form: Form, shown: Shown, operand: MdOperand) -> Option<MdOperand> {
        let cx = self.cx;
        let number = || named.signed(operand);
        match (form, operand) {
            (Form::Word(vocabulary), _) => self.word(vocabulary, operand).map(Int),
            (Form::Signed, _) => number().map(Int),
            (Form::Size(_), Int(_)) | (_, Null) => Some(operand),
            (Form::Text, MdOperand::String(Symbol::EMPTY)) if !matches!(shown, Shown::IfPresent) => Some(Null),
            (Form::Text, MdOperand::String(_)) => Some(operand),
            (Form::Text | Form::Size(_), _) => None,
            (_, MdOperand::Node(_) | MdOperand::String(_) | MdOperand::Value(_)) => Some(operand),
            (Form::Node, _) if named.kind == DiKind::GenericSubrange => {
                let steps = [MdOperand::Word(cx.symbol("DW_OP_consts")), Int(number()?)];
                Some(MdOperand::Node(cx.intern_md(MdNode::Expression(steps.into()))))
            }
            (Form::Node, _) if named.kind != DiKind::SubrangeType => None,
            (Form::Node | Form::Bound, _) => Some(MdOperand::Value(cx.int(Type::I64, number()? as i64))),
        }
    }

    /// The flags of a subprogram that has no `spFlags`. It is a definition unless it says otherwise.
    fn old_subprogram_flags(&mut self, named: &mut Named) -> u64 {
        let mut flags = self.word_field(named, "virtuality", Vocabulary::Virtuality).unwrap_or(0);
        for (name, flag) in OLD_SUBPROGRAM_FIELDS {
            if self.word_field(named, name, Vocabulary::Boolean).map_or(name == "isDefinition", |it| it != 0) {
                flags |= Vocabulary::SubprogramFlags.number(flag).unwrap_or(0);
            }
        }
        flags
    }

    /// A field that is an integer of any size: a width that holds it, and its words.
    fn wide(&mut self, named: &mut Named, name: &str, is_signed: bool) -> (u64, Vec<u64>) {
        let operand = named.take(name).unwrap_or(Int(0));
        let int = named
            .integer(operand)
            .filter(|int| int.fits(MAX_CONSTANT_WIDTH as u32, true) && (is_signed || !int.is_negative()));
        let Some(int) = int else { return (self.refuse_field(named.kind, name, operand), Vec::new()) };
        let width = if is_signed { int.significant_bits() } else { int.active_bits() }.max(1).next_multiple_of(64);
        (width.into(), wide_fields(&int.resize(width, is_signed)))
    }

    fn enumerator(&mut self, named: &mut Named, slots: &mut Slots) -> Vec<u64> {
        let is_unsigned = self.word_field(named, "isUnsigned", Vocabulary::Boolean).is_some_and(|it| it != 0);
        let (width, words) = self.wide(named, "value", !is_unsigned);
        (slots[0], slots[1]) = (slots[0] | u64::from(is_unsigned) << 1, width);
        words
    }

    /// The factor of a fixed-point type, and its ratio.
    fn scale(&mut self, named: &mut Named, slots: &mut Slots) -> Vec<u64> {
        if let Some(factor) = named.take("factor") {
            slots[8] = named.signed(factor).unwrap_or_else(|| self.refuse_field(named.kind, "factor", factor));
        }
        let mut fields = Vec::new();
        for name in ["numerator", "denominator"] {
            let (width, words) = self.wide(named, name, true);
            fields.push((words.len() as u64) << 32 | width);
            fields.extend(words);
        }
        fields
    }
}

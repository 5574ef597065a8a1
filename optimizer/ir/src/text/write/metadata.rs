//! Metadata nodes and attachments.

use super::printer::Printer;
use crate::text::spelling::is_name_byte;
use crate::write::is_dangling;
use crate::{Attachments, DiKind, Location, Md, MdNode, MdOperand, Symbol};

impl Printer<'_> {
    /// `!N`, or an expression in place.
    pub fn node(&mut self, node: Md) {
        match self.numbering.node_number(node) {
            Some(number) => _ = self.text("!").number(number),
            None => self.node_content(node),
        }
    }

    /// `!name`
    pub fn metadata_name(&mut self, name: Symbol) -> &mut Self {
        let name = self.cx.bytes(name);
        let (first, rest) = name.split_at(name.len().min(1));
        self.text("!").escaped_unless(first, |byte| is_name_byte(byte) && !byte.is_ascii_digit());
        self.escaped_unless(rest, is_name_byte)
    }

    /// Each `!kind !N`, after `separator`.
    #[inline]
    pub fn attachments(&mut self, list: Attachments, separator: &str) -> &mut Self {
        for &(kind, node) in self.cx.attachment_list(list) {
            self.text(separator).metadata_name(kind).text(" ").node(node);
        }
        self
    }

    /// What follows the type `metadata` in a call, where `null` cannot stand.
    pub fn metadata_argument(&mut self, operand: MdOperand) -> &mut Self {
        match operand {
            MdOperand::Null => _ = self.text("!{}"),
            MdOperand::Value(value) if is_dangling(self.cx, value) => _ = self.text("!{}"),
            _ => self.element(operand),
        }
        self
    }

    /// An element of a tuple.
    fn element(&mut self, operand: MdOperand) {
        self.text_if(matches!(operand, MdOperand::String(_)), "!").field(operand);
    }

    fn field(&mut self, operand: MdOperand) {
        match operand {
            MdOperand::Node(node) => self.node(node),
            MdOperand::Value(value) if !is_dangling(self.cx, value) => self.typed_constant(value),
            MdOperand::Null | MdOperand::Value(_) => _ = self.text("null"),
            MdOperand::String(text) => _ = self.string(text),
            MdOperand::Int(number) => _ = self.number(number),
            MdOperand::Word(word) => _ = self.text(self.cx.bytes(word)),
        }
    }

    /// `!N = …`
    pub fn node_definition(&mut self, node: Md) {
        let distinct = self.cx.is_distinct(node);
        self.node(node);
        self.text(" = ").text_if(distinct, "distinct ").node_content(node);
        self.text("\n");
    }

    fn elements(&mut self, elements: &[MdOperand]) -> &mut Self {
        self.text("{").list(elements.iter().copied(), Self::element).text("}")
    }

    fn node_content(&mut self, node: Md) {
        let cx = self.cx;
        match cx.md(node) {
            MdNode::Tuple(elements) => self.text("!").elements(elements),
            MdNode::Location(location) => self.location(location),
            MdNode::Expression(steps) => self.text("!DIExpression(").list(steps.iter().copied(), Self::field).text(")"),
            MdNode::Record(kind, fields) => {
                let print_field = |printer: &mut Self, &(name, value): &(Symbol, MdOperand)| {
                    printer.text(cx.bytes(name)).text(": ");
                    match value {
                        MdOperand::Node(operands) if *kind == DiKind::Generic => {
                            _ = printer.elements(cx.md_tuple(operands))
                        }
                        _ => printer.field(value),
                    }
                };
                self.text("!").text(kind.keyword()).text("(").list(fields, print_field).text(")")
            }
        };
    }

    fn location(&mut self, location: &Location) -> &mut Self {
        self.text("!DILocation(line: ").number(location.line);
        if location.column != 0 {
            self.text(", column: ").number(location.column);
        }
        self.text(", scope: ").node(location.scope);
        if let Some(inlined_at) = location.inlined_at {
            self.text(", inlinedAt: ").node(inlined_at);
        }
        self.text_if(location.implicit, ", isImplicitCode: true");
        for (field, number) in [(", atomGroup: ", location.atom_group), (", atomRank: ", location.atom_rank.into())] {
            if number != 0 {
                self.text(field).number(number);
            }
        }
        self.text(")")
    }
}

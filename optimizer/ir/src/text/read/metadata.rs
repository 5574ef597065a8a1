//! Metadata nodes and attachments. A node that is discarded debug information reads as `None`.

use smallvec::SmallVec;

use super::cursor::Cursor;
use super::parser::Parser;
use super::{Parsed, error_at};
use crate::{Attachments, DiKind, Location, Md, MdNode, MdOperand, Symbol};

pub(super) type AttachmentList = SmallVec<[(Symbol, Md); 4]>;

impl Cursor<'_> {
    /// Whether a specialized node, all of which are debug information, is next.
    pub fn at_debug_node(&self) -> bool {
        self.peek() == b'!' && self.peek_at(1).is_ascii_uppercase()
    }
}

impl Parser<'_, '_> {
    /// A node, by number or written in place.
    #[inline]
    pub fn node(&mut self) -> Parsed<Option<Md>> {
        let at = self.pos;
        if self.peek() != b'!' || !self.peek_at(1).is_ascii_digit() {
            return self.inline_node();
        }
        let number: u32 = self.number_at(1)?;
        match self.scope.node_indices.get_number(number) {
            Some(index) => Ok(self.scope.nodes[index as usize].get().copied().flatten()),
            None if self.is_probing => Ok(None),
            None => error_at(at, format!("the metadata `!{number}` is not defined")),
        }
    }

    /// A node that must be there. A discarded one is replaced with the empty tuple.
    pub fn required_node(&mut self) -> Parsed<Md> {
        Ok(self.node()?.unwrap_or_else(|| self.cx.intern_md(MdNode::Tuple(Box::new([])))))
    }

    fn inline_node(&mut self) -> Parsed<Option<Md>> {
        if self.scope.options.discard_debug_info && self.at_debug_node() {
            let name = self.word_at(1);
            self.advance(1 + name.len());
            return self.skip_parentheses().map(|_| None);
        }
        Ok(Some(self.cx.intern_md(self.nested(Self::node_content)?)))
    }

    /// `!{…}` or `!Name(…)`.
    pub fn node_content(&mut self) -> Parsed<MdNode> {
        let at = self.pos;
        if self.peek() != b'!' {
            return self.expected("a metadata node");
        }
        let name = self.word_at(1);
        self.advance(1 + name.len());
        if name.is_empty() {
            return self.tuple();
        }
        match name {
            b"DILocation" => self.location(at).map(MdNode::Location),
            b"DIExpression" => {
                self.expect(b'(')?;
                Ok(MdNode::Expression(self.list(b')', Self::bare_field)?.into()))
            }
            b"DIArgList" => error_at(at, "`!DIArgList` can only be the location of a debug record"),
            _ => match DiKind::from_keyword(name) {
                Some(kind) => self.record(kind),
                None => error_at(at, format!("`!{}` is no kind of metadata node", String::from_utf8_lossy(name))),
            },
        }
    }

    fn tuple(&mut self) -> Parsed<MdNode> {
        self.expect(b'{')?;
        Ok(MdNode::Tuple(self.list(b'}', Self::metadata_operand)?.into_iter().flatten().collect()))
    }

    /// `null`, a string, a node or a typed constant.
    pub fn metadata_operand(&mut self) -> Parsed<Option<MdOperand>> {
        Ok(Some(match self.rest() {
            [b'!', b'"', ..] => MdOperand::String(self.cx.symbol(self.string_at(1)?)),
            [b'!', ..] => return Ok(self.node()?.map(MdOperand::Node)),
            _ if self.eat_word("null") => MdOperand::Null,
            _ => {
                let outer = self.retired_expression.take();
                let value = self.typed_constant()?;
                self.refuse_retired_expression()?;
                self.retired_expression = outer;
                MdOperand::Value(value)
            }
        }))
    }

    fn record(&mut self, kind: DiKind) -> Parsed<MdNode> {
        let mut fields = SmallVec::<[(Symbol, MdOperand); 16]>::new();
        self.expect(b'(')?;
        while self.list_continues(b')', fields.is_empty())? {
            let at = self.pos;
            let word = self.field_name()?;
            let name = self.symbol(word);
            if fields.iter().any(|field| field.0 == name) || fields.len() == MAX_FIELDS {
                return error_at(at, "this field is repeated, or one too many");
            }
            fields.push((name, self.field()?));
        }
        Ok(MdNode::Record(kind, fields[..].into()))
    }

    fn field(&mut self) -> Parsed<MdOperand> {
        match self.peek() {
            b'"' => Ok(MdOperand::String(self.string_symbol()?)),
            b'{' if self.at_operand_list() => Ok(MdOperand::Node(self.cx.intern_md(self.nested(Self::tuple)?))),
            b'0'..=b'9' | b'-' | b'A'..=b'Z' => self.bare_field(),
            b'a'..=b'z' if !self.at_word("null") && !self.at_type_word() => self.bare_field(),
            _ => Ok(self.metadata_operand()?.unwrap_or(MdOperand::Null)),
        }
    }

    /// Whether the `{` that is next holds the operands of a `GenericDINode`, rather than starting a struct type.
    fn at_operand_list(&self) -> bool {
        self.source[..self.pos].trim_ascii_end().ends_with(b"operands:")
    }

    /// A number, a word, or several joined by `|`.
    fn bare_field(&mut self) -> Parsed<MdOperand> {
        let start = **self;
        if let Ok(number) = self.peek().is_ascii_digit().then(|| self.number()).transpose()
            && let Some(number) = number
            && self.peek() != b'|'
        {
            return Ok(MdOperand::Int(number));
        }
        **self = start;
        let mut words = SmallVec::<[&[u8]; 4]>::new();
        while words.is_empty() || self.eat(b'|') {
            match self.word() {
                [] => return self.expected("a number or keyword"),
                word => words.push(word),
            }
        }
        Ok(MdOperand::Word(match words[..] {
            [word] => self.symbol(word),
            _ => self.cx.symbol(words.join(&b" | "[..])),
        }))
    }

    fn location(&mut self, at: usize) -> Parsed<Location> {
        let (mut line, mut column, mut scope, mut inlined_at) = (0, 0, None, None);
        let (mut implicit, mut atom_group, mut atom_rank, mut is_first) = (false, 0, 0, true);
        self.expect(b'(')?;
        while self.list_continues(b')', std::mem::take(&mut is_first))? {
            let field = self.pos;
            match self.field_name()? {
                b"line" => line = self.number()?,
                b"column" => column = self.number()?,
                b"scope" => scope = Some(self.required_node()?),
                b"inlinedAt" => inlined_at = if self.eat_word("null") { None } else { self.node()? },
                b"isImplicitCode" => {
                    implicit = !self.eat_word("false") && self.expect_word("true").map(|()| true)?;
                }
                b"atomGroup" => atom_group = self.number()?,
                b"atomRank" => atom_rank = self.number()?,
                _ => return error_at(field, "a `!DILocation` has no such field"),
            }
        }
        let Some(scope) = scope else { return error_at(at, "a `!DILocation` needs a `scope`") };
        Ok(Location { line, column, scope, inlined_at, implicit, atom_group, atom_rank })
    }

    /// `!kind !node`, which is added to `list` unless it is discarded.
    #[inline]
    pub fn attachment(&mut self) -> Parsed<Option<(Symbol, Md)>> {
        let (kind, len) = match self.rest() {
            [b'!', b'd', b'b', b'g', b' ', ..] => (Symbol::DBG, 5),
            [b'!', b't', b'b', b'a', b'a', b' ', ..] => (Symbol::TBAA, 6),
            _ => (self.metadata_name().map(|name| self.symbol(name))?, 0),
        };
        self.advance(len);
        Ok(self.node()?.map(|node| (kind, node)))
    }

    /// `, !tbaa !N`, if that is next and the only attachment. This is only a shortcut.
    #[inline]
    pub fn lone_type_tag(&mut self) -> Parsed<Option<Attachments>> {
        const START: &[u8] = b", !tbaa ";
        let mut ahead = Cursor { source: self.source, pos: self.pos + START.len() };
        let is_tag = self.rest().starts_with(START) && ahead.peek() == b'!';
        let Some((number, len)) = is_tag.then(|| ahead.peek_short_number()).flatten() else { return Ok(None) };
        ahead.advance(len);
        if ahead.peek() == b',' {
            return Ok(None);
        }
        let list = match self.caches.type_tags.get(&number) {
            Some(&list) => list,
            None => {
                self.pos += START.len();
                let list =
                    self.node()?.map_or(Attachments::NONE, |node| self.intern_attachments(&[(Symbol::TBAA, node)]));
                *self.caches.type_tags.entry(number).or_insert(list)
            }
        };
        self.pos = ahead.pos;
        Ok(Some(list))
    }

    pub fn intern_attachments(&mut self, list: &[(Symbol, Md)]) -> Attachments {
        match *list {
            [] => Attachments::NONE,
            [only] => *self.caches.attachments.entry(only).or_insert_with(|| self.cx.intern_attachments(list)),
            _ => self.cx.intern_attachments(list),
        }
    }

    /// `!name = !{…}`
    pub fn named_metadata(&mut self) -> Parsed<(Symbol, Vec<Md>)> {
        let name = self.cx.symbol(self.metadata_name()?);
        b"=!{".iter().try_for_each(|&byte| self.expect(byte))?;
        Ok((name, self.list(b'}', Self::node)?.into_iter().flatten().collect()))
    }
}

/// More fields than any kind of node has.
const MAX_FIELDS: usize = 64;

impl<'a> Cursor<'a> {
    fn field_name(&mut self) -> Parsed<&'a [u8]> {
        let name = self.peek_word();
        if name.is_empty() || self.peek_at(name.len()) != b':' {
            return self.expected("a field such as `name:`");
        }
        self.advance(name.len() + 1);
        Ok(name)
    }
}

//! Metadata: immutable nodes, and the lists of them that instructions and globals carry.
//!
//! A node is either interned by content or made by reserving an id and defining it later, which is how distinct
//! nodes and cycles arise.

use std::sync::OnceLock;

use cranelift_entity::packed_option::ReservedValue;
use smallvec::SmallVec;

use super::{Context, Symbol};
use crate::Value;
use crate::keyword::keywords;

/// A metadata node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Md(u32);

impl Md {
    /// An index for side tables, below [`Context::metadata_count`]. Nothing may be ordered by it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ReservedValue for Md {
    fn reserved_value() -> Self {
        Self(u32::MAX)
    }

    fn is_reserved_value(&self) -> bool {
        self.0 == u32::MAX
    }
}

/// An element of a tuple, or the value of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MdOperand {
    /// `null`
    Null,
    /// Another node.
    Node(Md),
    /// A string.
    String(Symbol),
    /// A constant. If it names a global that has been deleted, it prints as `null`.
    Value(Value),
    /// A bare number in a field or expression that is not negative and fits.
    Int(u64),
    /// Any other bare text in a field or expression: `DW_TAG_member`, `true`, `-1`, `DIFlagA | DIFlagB`.
    Word(Symbol),
}

impl MdOperand {
    /// The node that this is.
    pub fn as_node(self) -> Option<Md> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    /// The constant that this is.
    pub fn as_value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

keywords! {
    /// The kinds of specialized node that have named fields, other than `DILocation`.
    #[non_exhaustive]
    pub enum DiKind {
        AssignId = "DIAssignID", BasicType = "DIBasicType", CommonBlock = "DICommonBlock",
        CompileUnit = "DICompileUnit", CompositeType = "DICompositeType", DerivedType = "DIDerivedType",
        Enumerator = "DIEnumerator", File = "DIFile", FixedPointType = "DIFixedPointType",
        GenericSubrange = "DIGenericSubrange", GlobalVariable = "DIGlobalVariable",
        GlobalVariableExpression = "DIGlobalVariableExpression", ImportedEntity = "DIImportedEntity",
        Label = "DILabel", LexicalBlock = "DILexicalBlock", LexicalBlockFile = "DILexicalBlockFile",
        LocalVariable = "DILocalVariable", Macro = "DIMacro", MacroFile = "DIMacroFile", Module = "DIModule",
        Namespace = "DINamespace", ObjCProperty = "DIObjCProperty", StringType = "DIStringType",
        Subprogram = "DISubprogram", Subrange = "DISubrange", SubrangeType = "DISubrangeType",
        SubroutineType = "DISubroutineType", TemplateTypeParameter = "DITemplateTypeParameter",
        TemplateValueParameter = "DITemplateValueParameter", Generic = "GenericDINode",
    }
}

/// A `DILocation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The line, or 0 for none.
    pub line: u32,
    /// The column, or 0 for none.
    pub column: u16,
    /// The subprogram or lexical block.
    pub scope: Md,
    /// The location of the call that this was inlined through.
    pub inlined_at: Option<Md>,
    /// `isImplicitCode`
    pub implicit: bool,
    /// `atomGroup`, or 0.
    pub atom_group: u64,
    /// `atomRank`, or 0.
    pub atom_rank: u8,
}

/// The content of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MdNode {
    /// `!{…}`
    Tuple(Box<[MdOperand]>),
    /// `!DILocation(…)`
    Location(Location),
    /// `!DIExpression(…)`: words and numbers.
    Expression(Box<[MdOperand]>),
    /// Any other specialized node, with its fields as written.
    Record(DiKind, Box<[(Symbol, MdOperand)]>),
}

#[derive(Clone)]
pub(super) struct MdEntry {
    node: MdNode,
    distinct: bool,
}

/// An interned list of metadata by kind, such as `!tbaa !3, !range !7`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attachments(u32);

impl Attachments {
    /// The empty list.
    pub const NONE: Self = Self(0);
}

impl Context {
    /// The node with this content.
    pub fn intern_md(&self, node: MdNode) -> Md {
        let same = |key: &MdNode, entry: &OnceLock<MdEntry>| entry.get().is_some_and(|entry| entry.node == *key);
        Md(self.metadata.intern_by(node, same, |node| MdEntry { node, distinct: false }.into()))
    }

    /// A new node that equals no other.
    pub fn distinct_md(&self, node: MdNode) -> Md {
        Md(self.metadata.push(MdEntry { node, distinct: true }.into()))
    }

    /// The id of a node that [`define_md`](Self::define_md) must fill before anything reads it.
    pub fn reserve_md(&self) -> Md {
        Md(self.metadata.push(OnceLock::new()))
    }

    /// Gives a distinct node other contents, which no checkpoint undoes. Panics if it is not distinct.
    pub fn redefine_md(&mut self, id: Md, node: MdNode) {
        assert!(self.is_distinct(id), "{id:?} is found by its contents");
        *self.metadata.get_mut(id.0) = MdEntry { node, distinct: true }.into();
    }

    /// Fills a reserved node. Panics if it was filled before.
    pub fn define_md(&self, id: Md, node: MdNode, distinct: bool) {
        assert!(self.metadata.get(id.0).set(MdEntry { node, distinct }).is_ok(), "{id:?} is defined twice");
    }

    #[inline]
    fn md_entry(&self, id: Md) -> &MdEntry {
        self.metadata.get(id.0).get().expect("a reserved node is defined before it is read")
    }

    /// The content of a node.
    #[inline]
    pub fn md(&self, id: Md) -> &MdNode {
        &self.md_entry(id).node
    }

    /// Whether a node is `distinct`.
    pub fn is_distinct(&self, id: Md) -> bool {
        self.md_entry(id).distinct
    }

    /// The number of nodes so far.
    pub fn metadata_count(&self) -> usize {
        self.metadata.len()
    }

    /// The elements of a tuple; empty for any other node.
    #[inline]
    pub fn md_tuple(&self, id: Md) -> &[MdOperand] {
        if let MdNode::Tuple(elements) = self.md(id) { elements } else { &[] }
    }

    /// The `DILocation` that a node is.
    pub fn md_location(&self, id: Md) -> Option<&Location> {
        if let MdNode::Location(location) = self.md(id) { Some(location) } else { None }
    }

    /// A field of a specialized node.
    pub fn md_field(&self, id: Md, name: Symbol) -> Option<MdOperand> {
        let MdNode::Record(_, fields) = self.md(id) else { return None };
        fields.iter().find(|field| field.0 == name).map(|field| field.1)
    }

    /// The list of these attachments, in this order.
    pub fn intern_attachments(&self, list: &[(Symbol, Md)]) -> Attachments {
        Attachments(self.attachments.intern_slice(list))
    }

    /// The kinds and nodes in a list.
    #[inline]
    pub fn attachment_list(&self, list: Attachments) -> &[(Symbol, Md)] {
        if list == Attachments::NONE { &[] } else { self.attachments.get(list.0) }
    }

    /// The first node of a kind in a list.
    #[inline]
    pub fn attachment(&self, list: Attachments, kind: Symbol) -> Option<Md> {
        self.attachment_list(list).iter().find(|entry| entry.0 == kind).map(|entry| entry.1)
    }

    /// The list with each node replaced by what `map` gives, or left out.
    pub fn map_attachments(&self, list: Attachments, mut map: impl FnMut(Symbol, Md) -> Option<Md>) -> Attachments {
        let old = self.attachment_list(list);
        let new: SmallVec<[_; 4]> = old.iter().filter_map(|&(kind, node)| Some((kind, map(kind, node)?))).collect();
        if *new == *old { list } else { self.intern_attachments(&new) }
    }

    /// The list with the node of `kind` set or removed.
    pub fn with_attachment(&self, list: Attachments, kind: Symbol, node: Option<Md>) -> Attachments {
        let others = self.attachment_list(list).iter().copied().filter(|entry| entry.0 != kind);
        let new: SmallVec<[_; 4]> = others.chain(node.map(|node| (kind, node))).collect();
        self.intern_attachments(&new)
    }
}

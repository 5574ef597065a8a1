//! The numbers and names that hold across a module's text. All follow first use, never an interned id.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::Used;
use crate::write::{Tag, unique_tags, unnamed_numbers};
use crate::{
    Attr, AttrSet, AttrValue, Const, Context, Global, Intrinsic, Md, MdNode, MdOperand, Op, Sort, Symbol, Type,
    TypeKind, Value,
};

pub(super) struct Numbering<'m> {
    pub cx: &'m Context,
    /// Whether only a piece of the module is printed, without definitions of types or the bodies of other functions.
    pub is_excerpt: bool,
    seen: FxHashSet<Used>,
    /// The struct types that have a definition.
    pub structs: Vec<Type>,
    pub literal_structs: Vec<Type>,
    pub struct_tags: FxHashMap<Type, Tag>,
    pub groups: Vec<AttrSet>,
    pub group_numbers: FxHashMap<AttrSet, u32>,
    pub nodes: Vec<Md>,
    /// One more than the number of each node, by its index; 0 or absent if it has none.
    node_numbers: Vec<u32>,
    /// The numbers in an excerpt, which must not take time for each node of the module.
    excerpt_numbers: FxHashMap<Md, u32>,
    pub intrinsics: Vec<(Intrinsic, Type)>,
    pub intrinsic_names: FxHashMap<(Intrinsic, Type), Vec<u8>>,
    /// The text of each block that a `blockaddress` can name.
    pub labels: FxHashMap<(Global, Symbol), Vec<u8>>,
    unnamed_globals: OnceLock<FxHashMap<Global, u32>>,
}

impl<'m> Numbering<'m> {
    pub fn new(cx: &'m Context, is_excerpt: bool) -> Self {
        Self {
            cx,
            is_excerpt,
            seen: FxHashSet::default(),
            structs: Vec::new(),
            literal_structs: Vec::new(),
            struct_tags: FxHashMap::default(),
            groups: Vec::new(),
            group_numbers: FxHashMap::default(),
            nodes: Vec::new(),
            node_numbers: Vec::new(),
            excerpt_numbers: FxHashMap::default(),
            intrinsics: Vec::new(),
            intrinsic_names: FxHashMap::default(),
            labels: FxHashMap::default(),
            unnamed_globals: OnceLock::new(),
        }
    }

    /// Takes in `used` and all that it refers to.
    pub fn add(&mut self, used: Used) {
        let cx = self.cx;
        match used {
            Used::Node(node) => self.add_nodes(node),
            Used::Type(ty) if ty.is_scalar() => {}
            Used::Constant(value) if value.as_interned().is_none() => {}
            _ if !self.seen.insert(used) => {}
            Used::Type(ty) => self.add_type_parts(ty),
            Used::Constant(value) => self.add_constant_parts(value),
            Used::Attachments(list) => cx.attachment_list(list).iter().for_each(|entry| self.add_nodes(entry.1)),
            Used::Group(AttrSet::EMPTY) => {}
            Used::Group(set) => {
                self.group_numbers.insert(set, self.groups.len() as u32);
                self.groups.push(set);
                self.add_attr_types(set);
            }
            Used::Attrs(list) => {
                self.add(Used::Group(cx.function_attrs(list)));
                self.add_attr_types(cx.result_attrs(list));
                cx.all_param_attrs(list).iter().for_each(|&set| self.add_attr_types(set));
            }
            Used::Intrinsic(intrinsic, ty) => {
                self.intrinsics.push((intrinsic, ty));
                self.intrinsic_names.insert((intrinsic, ty), intrinsic.mangled_name(cx, ty));
            }
        }
    }

    fn add_types(&mut self, types: &[Type]) {
        types.iter().for_each(|&ty| self.add(Used::Type(ty)));
    }

    fn add_attr_types(&mut self, set: AttrSet) {
        for attr in self.cx.attrs(set) {
            if let Attr::Keyword(_, AttrValue::Type(ty)) = *attr {
                self.add_types(&[ty]);
            }
        }
    }

    fn add_type_parts(&mut self, ty: Type) {
        match self.cx.type_kind(ty) {
            TypeKind::Array { element, .. } => self.add_types(&[element]),
            TypeKind::Vector(shape) => self.add_types(&[shape.element]),
            TypeKind::Struct(data) => {
                if data.name.is_some() { &mut self.structs } else { &mut self.literal_structs }.push(ty);
                if data.name.is_none() || !self.is_excerpt {
                    self.add_types(data.fields());
                }
            }
            TypeKind::Function(signature) => {
                self.add_types(&[signature.result]);
                self.add_types(&signature.params);
            }
            TypeKind::Target(data) => self.add_types(&data.types),
            _ => {}
        }
    }

    fn add_constant_parts(&mut self, value: Value) {
        let cx = self.cx;
        self.add_types(&[cx.const_type(value)]);
        match cx.constant(value) {
            Some(Const::Expr(expr)) => {
                if let Op::Gep(source) = expr.op {
                    self.add_types(&[source]);
                }
            }
            Some(Const::Metadata(MdOperand::Node(node))) => self.add_nodes(node),
            _ => {}
        }
        cx.const_operands(value).iter().for_each(|&part| self.add(Used::Constant(part)));
    }

    /// Numbers the nodes that `root` reaches, in preorder. Expressions print in place and get no number.
    fn add_nodes(&mut self, root: Md) {
        let mut stack: smallvec::SmallVec<[MdOperand; 16]> = smallvec::smallvec![MdOperand::Node(root)];
        while let Some(operand) = stack.pop() {
            let node = match operand {
                MdOperand::Node(node) if self.node_number(node).is_none() => node,
                MdOperand::Value(value) => {
                    self.add(Used::Constant(value));
                    continue;
                }
                _ => continue,
            };
            match self.cx.md(node) {
                MdNode::Expression(_) => continue,
                MdNode::Tuple(elements) => stack.extend(elements.iter().rev().copied()),
                // An excerpt shows no debug information, in which one node leads to nearly all.
                _ if self.is_excerpt => {}
                MdNode::Location(location) => {
                    stack.extend(location.inlined_at.into_iter().chain([location.scope]).map(MdOperand::Node));
                }
                MdNode::Record(_, fields) => stack.extend(fields.iter().rev().map(|field| field.1)),
            }
            if self.is_excerpt {
                self.excerpt_numbers.insert(node, self.nodes.len() as u32);
                self.nodes.push(node);
                continue;
            }
            if self.node_numbers.len() <= node.index() {
                self.node_numbers.resize(self.cx.metadata_count().max(node.index() + 1), 0);
            }
            self.nodes.push(node);
            self.node_numbers[node.index()] = self.nodes.len() as u32;
        }
    }

    #[inline]
    pub fn node_number(&self, node: Md) -> Option<u32> {
        if self.is_excerpt {
            return self.excerpt_numbers.get(&node).copied();
        }
        self.node_numbers.get(node.index())?.checked_sub(1)
    }

    pub fn tuples(&self) -> impl Iterator<Item = Md> {
        self.nodes.iter().copied().filter(|&node| matches!(self.cx.md(node), MdNode::Tuple(_)))
    }

    /// Once all types have been added, puts the numbered ones first and makes the names of the others unique.
    pub fn name_structs(&mut self) {
        let cx = self.cx;
        let name = |&ty: &Type| cx.bytes(cx.as_struct(ty).and_then(|data| data.name).unwrap_or_default());
        self.structs.sort_on(|ty| !name(ty).is_empty());
        self.struct_tags = self.structs.iter().copied().zip(unique_tags(self.structs.iter().map(name))).collect();
    }

    /// The number of a global that has no name.
    pub fn global_number(&self, id: Global) -> u32 {
        self.unnamed_globals.get_or_init(|| unnamed_numbers(self.cx))[&id]
    }
}

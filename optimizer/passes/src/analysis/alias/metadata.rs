//! What metadata says about aliasing: `!tbaa` access paths, and `!alias.scope` against `!noalias`.

use llathe_ir::{Attachments, Context, Md, MdOperand, Symbol};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Type descriptors are followed no deeper than this, which also ends cycles.
const MAX_DEPTH: usize = 64;
/// Longer lists of scopes are not compared.
const MAX_SCOPES: usize = 32;

/// Whether one access is in scopes that the other is declared not to alias.
pub(super) fn scopes_exclude(cx: &Context, first: Attachments, second: Attachments) -> bool {
    let excludes = |inside, outside| {
        let (Some(scopes), Some(excluded)) =
            (cx.attachment(inside, Symbol::ALIAS_SCOPE), cx.attachment(outside, Symbol::NOALIAS))
        else {
            return false;
        };
        let (scopes, excluded) = (cx.md_tuple(scopes), cx.md_tuple(excluded));
        let domain = |scope: &MdOperand| cx.md_tuple(scope.as_node()?).get(1).copied();
        // In some domain, all the scopes of the one must be excluded by the other.
        let covers =
            |wanted| scopes.iter().filter(|scope| domain(scope) == Some(wanted)).all(|scope| excluded.contains(scope));
        scopes.len().max(excluded.len()) <= MAX_SCOPES && scopes.iter().filter_map(domain).any(covers)
    };
    excludes(first, second) || excludes(second, first)
}

/// The answers so far for pairs of `!tbaa` tags.
#[derive(Default)]
pub(super) struct Tbaa(FxHashMap<(Md, Md), bool>);

impl Tbaa {
    pub(super) fn may_alias(&mut self, cx: &Context, first: Attachments, second: Attachments) -> bool {
        match (cx.attachment(first, Symbol::TBAA), cx.attachment(second, Symbol::TBAA)) {
            (Some(first), Some(second)) if first != second => {
                *self.0.entry((first, second)).or_insert_with(|| paths_may_alias(cx, first, second).unwrap_or(true))
            }
            _ => true,
        }
    }
}

/// An access of a scalar type at an offset in a base type.
#[derive(Clone, Copy)]
struct Tag {
    base: Md,
    access: Md,
    offset: u64,
}

impl Tag {
    fn read(cx: &Context, node: Md) -> Option<Self> {
        let [MdOperand::Node(base), MdOperand::Node(access), MdOperand::Value(offset), ..] = *cx.md_tuple(node) else {
            return None;
        };
        // Descriptors that start with a node are of the sized format, which is not read.
        matches!(cx.md_tuple(access).first()?, MdOperand::String(_)).then_some(Self {
            base,
            access,
            offset: cx.as_u64(offset)?,
        })
    }

    /// Each type that the access goes through with the offset in it, from the base type down to the root.
    fn path(self, cx: &Context) -> Option<SmallVec<[(Md, u64); 8]>> {
        let mut path: SmallVec<_> = smallvec![(self.base, self.offset)];
        while path.len() < MAX_DEPTH {
            let (ty, offset) = path[path.len() - 1];
            let mut inner = None;
            for member in cx.md_tuple(ty).get(1..).unwrap_or_default().chunks(2) {
                let start = member.get(1).map_or(Some(0), |start| cx.as_u64(start.as_value()?))?;
                // Members are listed by rising offset.
                if start > offset {
                    break;
                }
                inner = Some((member[0].as_node()?, offset - start));
            }
            match inner {
                Some(inner) => path.push(inner),
                None => return (cx.md_tuple(ty).len() < 2).then_some(path),
            }
        }
        None
    }
}

/// LangRef's rule: two accesses may alias if one's base type and offset lie on the other's path. `None` if the
/// metadata is not understood.
fn paths_may_alias(cx: &Context, first: Md, second: Md) -> Option<bool> {
    let (first, second) = (Tag::read(cx, first)?, Tag::read(cx, second)?);
    let (first_path, second_path) = (first.path(cx)?, second.path(cx)?);
    let root = |path: &[(Md, u64)]| path.last().map(|step| step.0);
    // A path that misses its access type was not written by these rules.
    let reaches = |path: &[(Md, u64)], ty: Md| path.iter().any(|step| step.0 == ty);
    if root(&first_path) != root(&second_path)
        || !reaches(&first_path, first.access)
        || !reaches(&second_path, second.access)
    {
        return None;
    }
    let lies_on = |tag: Tag, path: &[(Md, u64)]| {
        path.iter().any(|&(ty, offset)| ty == tag.base && (offset == tag.offset || tag.base == tag.access))
    };
    Some(lies_on(first, &second_path) || lies_on(second, &first_path))
}

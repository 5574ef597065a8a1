//! The tree of lexical blocks and inlined calls that a function's code lies in.

use std::ops::Range;

use llathe_ir::{Context, DiKind, Md, MdNode, Symbol};
use rustc_hash::FxHashMap;

use super::{Origin, Trace, Variable};
use crate::graph::NONE;

/// A scope that lies deeper counts as its parent. That bounds the work for each run, and the recursion in readers.
const MAX_DEPTH: u32 = 128;

pub(crate) struct Scope {
    /// A `DISubprogram` or a `DILexicalBlock`.
    pub node: Md,
    /// The location of the call, if this is the whole of an inlined function.
    pub call: Option<Md>,
    pub parent: u32,
    /// Its runs and those of the scopes in it, in order.
    pub runs: Vec<Range<u32>>,
    pub variables: Vec<Variable>,
    depth: u32,
}

/// A scope of the source, with the call that it was inlined through.
type Instance = (Md, Option<Md>);

pub(super) struct Scopes<'a> {
    cx: &'a Context,
    pub list: Vec<Scope>,
    /// `NONE` for what is too deep, or belongs to another function.
    indices: FxHashMap<Instance, u32>,
    /// For the former, the scope that stands in.
    stand_ins: FxHashMap<Instance, u32>,
}

impl<'a> Scopes<'a> {
    pub fn new(cx: &'a Context, subprogram: Md, trace: &Trace, runs: &[Origin]) -> Self {
        let all = std::iter::once(0..runs.len() as u32).collect();
        let root = Scope { node: subprogram, call: None, parent: NONE, runs: all, variables: Vec::new(), depth: 0 };
        let indices = FxHashMap::from_iter([((subprogram, None), 0)]);
        let mut this = Self { cx, list: vec![root], indices, stand_ins: FxHashMap::default() };
        let mut of_location = vec![NONE; trace.locations.len()];
        for (run, origin) in (0..).zip(runs) {
            let Some(index) = of_location.get_mut(origin.location as usize) else { continue };
            if *index == NONE {
                *index = this.instance_at(trace.locations[origin.location as usize]).map_or(0, |it| this.add(it));
            }
            let mut index = *index;
            while index != 0 {
                let scope = &mut this.list[index as usize];
                match scope.runs.last_mut() {
                    Some(last) if last.end == run => last.end += 1,
                    _ => scope.runs.push(run..run + 1),
                }
                index = scope.parent;
            }
        }
        this
    }

    /// The scope that a variable is in when it is described at `location`, if that has any code.
    pub fn find(&self, variable: Md, location: Md) -> Option<u32> {
        let scope = self.cx.md_field(variable, Symbol::SCOPE)?.as_node()?;
        self.indices.get(&(scope, self.cx.md_location(location)?.inlined_at)).copied().filter(|&index| index != NONE)
    }

    fn instance_at(&self, location: Md) -> Option<Instance> {
        self.cx.md_location(location).map(|location| (location.scope, location.inlined_at))
    }

    fn kind(&self, node: Md) -> Option<DiKind> {
        if let MdNode::Record(kind, _) = self.cx.md(node) { Some(*kind) } else { None }
    }

    /// Adds a scope with those around it, and gives the index of the one that its code counts to.
    fn add(&mut self, instance: Instance) -> u32 {
        let (mut missing, mut next) = (Vec::new(), Some(instance));
        while let Some(instance @ (node, call)) = next.filter(|instance| !self.indices.contains_key(instance)) {
            self.indices.insert(instance, NONE);
            missing.push(instance);
            next = match self.kind(node) {
                Some(DiKind::Subprogram) => call.and_then(|call| self.instance_at(call)),
                _ => self.cx.md_field(node, Symbol::SCOPE).and_then(|parent| Some((parent.as_node()?, call))),
            };
        }
        let mut index = next.map_or(NONE, |known| self.indices[&known]);
        let mut nearest =
            if index == NONE { next.and_then(|it| self.stand_ins.get(&it).copied()).unwrap_or(0) } else { index };
        for instance @ (node, call) in missing.into_iter().rev() {
            let depth = self.list[nearest as usize].depth + 1;
            if index == NONE || depth > MAX_DEPTH {
                index = NONE;
                self.stand_ins.insert(instance, nearest);
            } else if self.kind(node) != Some(DiKind::LexicalBlockFile) {
                let call = call.filter(|_| self.kind(node) == Some(DiKind::Subprogram));
                self.list.push(Scope { node, call, parent: index, runs: Vec::new(), variables: Vec::new(), depth });
                index = self.list.len() as u32 - 1;
                nearest = index;
            }
            self.indices.insert(instance, index);
        }
        nearest
    }
}

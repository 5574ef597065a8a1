//! Who calls whom, and an order in levels that puts callees before callers.
//!
//! Functions of one level never need each other's bodies, so they can be worked on at once. An SCC is cut
//! where a depth-first search closes a cycle, which keeps a program that is one large SCC parallel.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use llathe_ir::{Executor, Global, Module, Sort};

use super::references;

#[derive(Clone, Default)]
struct Node {
    callees: Vec<Global>,
    call_count: u32,
    last_caller: Option<Global>,
    /// Whether something other than a direct call can reach it.
    escapes: bool,
    level: u32,
    sole_caller_depth: u32,
}

/// The direct calls between the functions of a module.
pub struct CallGraph {
    nodes: SecondaryMap<Global, Node>,
    /// The defined functions, by level and then in module order.
    order: Vec<Global>,
}

impl CallGraph {
    /// The call graph of a module.
    pub fn new(module: &Module, executor: &dyn Executor) -> Self {
        let mut nodes = SecondaryMap::<Global, Node>::with_capacity(module.cx.global_id_bound());
        let mut references = references::of_module(module, executor);
        for (id, data) in module.cx.globals() {
            let references = std::mem::take(&mut references[id.as_u32() as usize]);
            nodes[id].escapes |= !data.linkage.is_local();
            references.others.iter().for_each(|&other| nodes[other].escapes = true);
            for &callee in &references.calls {
                nodes[callee].call_count += 1;
                nodes[callee].last_caller = Some(id);
            }
            nodes[id].callees = references.calls;
        }
        let mut graph = Self { nodes, order: module.definitions().map(|f| f.id).collect() };
        graph.assign_levels(module);
        graph.order.sort_on(|&id| graph.nodes[id].level);
        graph
    }

    /// The function of each direct call in `id`, in order.
    pub fn callees(&self, id: Global) -> &[Global] {
        &self.nodes[id].callees
    }

    /// The function that holds the only call of `id`, if nothing else can reach `id`.
    pub(crate) fn sole_caller(&self, id: Global) -> Option<Global> {
        let node = &self.nodes[id];
        node.last_caller.filter(|&caller| node.call_count == 1 && !node.escapes && caller != id)
    }

    pub(crate) fn call_count(&self, id: Global) -> u32 {
        self.nodes[id].call_count
    }

    /// How many sole callers stand in a row above `id`.
    pub(crate) fn sole_caller_depth(&self, id: Global) -> u32 {
        self.nodes[id].sole_caller_depth
    }

    pub(crate) fn level(&self, id: Global) -> u32 {
        self.nodes[id].level
    }

    /// The defined functions of each level, lowest first.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &[Global]> {
        self.order.chunk_by(|&a, &b| self.level(a) == self.level(b))
    }

    fn assign_levels(&mut self, module: &Module) {
        // A call that closes a cycle cannot be inlined. Starting from large functions with several callers makes
        // it likely that nobody wants to.
        let mut roots: Vec<_> = module.definitions().collect();
        roots.sort_on(|f| (self.sole_caller(f.id).is_some(), Reverse(f.inst_count())));
        let mut visited = SecondaryMap::<Global, bool>::with_capacity(module.cx.global_id_bound());
        let mut stack = Vec::new();
        for root in roots {
            if !std::mem::replace(&mut visited[root.id], true) {
                stack.push((root.id, 0));
            }
            while let Some((id, next)) = stack.last_mut() {
                let id = *id;
                let Some(&callee) = self.nodes[id].callees.get(*next) else {
                    // Callees that are still on the stack have level 0 yet, as have declarations.
                    self.nodes[id].level =
                        1 + self.callees(id).iter().map(|&callee| self.level(callee)).max().unwrap_or(0);
                    stack.pop();
                    continue;
                };
                *next += 1;
                if module.function(callee).is_some() && !std::mem::replace(&mut visited[callee], true) {
                    if self.sole_caller(callee).is_some() {
                        self.nodes[callee].sole_caller_depth = self.nodes[id].sole_caller_depth + 1;
                    }
                    stack.push((callee, 0));
                }
            }
        }
    }
}

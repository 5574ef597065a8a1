//! Who calls whom, and an order in levels that puts callees before callers.
//!
//! Functions of one level never need each other's bodies, so they can be worked on at once. An SCC is cut
//! where a depth-first search closes a cycle, which keeps a program that is one large SCC parallel.
//!
//! A function also comes after those whose addresses it names, itself or through constants such as a vtable, as
//! inlining may turn an indirect call into a call of one of them. In a cycle, that gives way to the calls.

use std::cmp::Reverse;

use cranelift_entity::{EntitySet, SecondaryMap};
use llathe_ir::graph::SccFinder;
use llathe_ir::{AttrKind, Executor, Global, Module, Sort};
use smallvec::SmallVec;

use super::references;

/// No function is made larger than this many instructions by choice. Engines take long over a huge function, and past
/// about 8,000 values the V8 of Node 20 falls back to a register allocator that spills twice as much.
pub(crate) const HUGE: usize = 6000;
/// A chain of absorbed functions is cut after this many, so that no instruction is copied more often.
const MAX_CHAIN: u32 = 16;

#[derive(Clone, Default)]
struct Node {
    callees: Vec<Global>,
    /// The other globals that a function or constant names.
    mentions: Vec<Global>,
    call_count: u32,
    last_caller: Option<Global>,
    is_local: bool,
    is_address_taken: bool,
    level: u32,
    /// The highest level in its SCC, once all of that has levels.
    top: u32,
    is_absorbed: bool,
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
        Self::from_references(module, references::read_module(module, executor))
    }

    pub(crate) fn from_references(module: &Module, mut references: Vec<references::References>) -> Self {
        let mut nodes = SecondaryMap::<Global, Node>::with_capacity(module.cx.global_id_bound());
        for (id, data) in module.cx.globals() {
            let references = std::mem::take(&mut references[id.as_u32() as usize]);
            nodes[id].is_local = data.linkage.is_local();
            references.others.iter().for_each(|&other| nodes[other].is_address_taken = true);
            for &callee in &references.calls {
                nodes[callee].call_count += 1;
                nodes[callee].last_caller = Some(id);
            }
            nodes[id].callees = references.calls;
            if data.as_variable().is_none_or(|info| info.is_constant) {
                nodes[id].mentions = references.others;
            }
        }
        let mut graph = Self { nodes, order: module.definitions().map(|f| f.id).collect() };
        graph.assign_levels(module);
        graph.order.sort_on(|&id| graph.nodes[id].level);
        graph.choose_absorbed(module);
        graph
    }

    /// The function of each direct call in `id`, in order.
    pub fn callees(&self, id: Global) -> &[Global] {
        &self.nodes[id].callees
    }

    /// Whether the module mentions `id` other than to call it.
    pub fn is_address_taken(&self, id: Global) -> bool {
        self.nodes[id].is_address_taken
    }

    /// The function that holds the only call of `id`, if nothing else can reach `id`.
    fn sole_caller(&self, id: Global) -> Option<Global> {
        let node = &self.nodes[id];
        node.last_caller
            .filter(|&caller| node.call_count == 1 && node.is_local && !node.is_address_taken && caller != id)
    }

    pub(crate) fn call_count(&self, id: Global) -> u32 {
        self.nodes[id].call_count
    }

    /// The function that holds the only call of `id` and has room to take it in, after which `id` can go.
    pub(crate) fn absorber(&self, id: Global) -> Option<Global> {
        self.nodes[id].last_caller.filter(|_| self.nodes[id].is_absorbed)
    }

    pub(crate) fn level(&self, id: Global) -> u32 {
        self.nodes[id].level
    }

    /// The defined functions of each level, lowest first.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &[Global]> {
        self.order.chunk_by(|&a, &b| self.level(a) == self.level(b))
    }

    fn choose_absorbed(&mut self, module: &Module) {
        // The size of each function with all that it absorbs, and the longest chain of those.
        let mut totals = SecondaryMap::<Global, (usize, u32)>::with_capacity(module.cx.global_id_bound());
        for &id in &self.order {
            let has = |id, kind| module.cx.function_has_attr(id, kind);
            // The cold half of a function that is itself inlined in many places would be copied to all of them.
            let is_wanted = |&callee: &Global| {
                self.sole_caller(callee).is_some()
                    && (1..self.level(id)).contains(&self.level(callee))
                    && totals[callee].1 < MAX_CHAIN
                    && !has(callee, AttrKind::NoInline)
                    && (!has(callee, AttrKind::Cold) || self.call_count(id) <= 1)
            };
            let mut callees: SmallVec<[Global; 8]> = self.callees(id).iter().copied().filter(is_wanted).collect();
            callees.sort_on(|&callee| totals[callee].0);
            let (mut size, mut chain) = (module.function(id).map_or(0, |f| f.inst_count()), 0);
            for callee in callees {
                if size + totals[callee].0 <= HUGE && !has(id, AttrKind::OptNone) {
                    (size, chain) = (size + totals[callee].0, chain.max(totals[callee].1 + 1));
                    self.nodes[callee].is_absorbed = true;
                }
            }
            totals[id] = (size, chain);
        }
    }

    fn assign_levels(&mut self, module: &Module) {
        let bound = module.cx.global_id_bound();
        let (mut members, mut ends) = (Vec::with_capacity(bound), Vec::new());
        let edges = |id| {
            let node = &self.nodes[Global::from_u32(id)];
            node.callees.iter().chain(&node.mentions).map(|target| target.as_u32())
        };
        SccFinder::new(bound).search(self.order.iter().map(|id| id.as_u32()), edges, |scc| {
            members.extend(scc.iter().copied().map(Global::from_u32));
            ends.push(members.len());
        });
        let (mut visited, mut start) = (EntitySet::with_capacity(bound), 0);
        for end in ends {
            let scc = &mut members[std::mem::replace(&mut start, end)..end];
            // A call that closes a cycle cannot be inlined. Starting from large functions with several callers makes
            // it likely that nobody wants to.
            let size = |id| module.function(id).map_or(0, |f| f.inst_count());
            scc.sort_on(|&id| (self.sole_caller(id).is_some(), Reverse(size(id)), id));
            scc.iter().for_each(|&root| self.search_from(module, root, &mut visited));
            let top = scc.iter().map(|&id| self.level(id)).max().unwrap_or(0);
            scc.iter().for_each(|&id| self.nodes[id].top = top);
        }
    }

    /// Gives levels to what `root` calls in its SCC. The SCCs below that have theirs.
    fn search_from(&mut self, module: &Module, root: Global, visited: &mut EntitySet<Global>) {
        let mut stack = SmallVec::<[_; 8]>::from_iter(visited.insert(root).then_some((root, 0)));
        while let Some((id, next)) = stack.last_mut() {
            let (id, node) = (*id, &self.nodes[*id]);
            if let Some(&callee) = node.callees.get(*next) {
                *next += 1;
                stack.extend(visited.insert(callee).then_some((callee, 0)));
                continue;
            }
            // Callees that are still on the stack have level 0 yet, as have declarations.
            let callees = node.callees.iter().map(|&callee| self.level(callee).max(self.nodes[callee].top));
            let below = callees.chain(node.mentions.iter().map(|&other| self.nodes[other].top)).max().unwrap_or(0);
            self.nodes[id].level = below + u32::from(module.function(id).is_some());
            stack.pop();
        }
    }
}

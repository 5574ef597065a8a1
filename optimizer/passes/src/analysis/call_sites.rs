//! The direct calls of each function, and the SCCs of the call graph.

use cranelift_entity::EntitySet;
use llathe_ir::graph::SccFinder;
use llathe_ir::{AttrKind, Global, GlobalData, Inst, Intrinsic, Module, Op};

use super::references::{self, References};
use crate::PassContext;

/// A direct call.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub caller: Global,
    pub inst: Inst,
}

pub(crate) struct CallSites {
    references: Vec<References>,
    /// The calls of each global, in module order.
    sites: Vec<Vec<Site>>,
    address_taken: EntitySet<Global>,
}

fn index(id: Global) -> usize {
    id.as_u32() as usize
}

/// Whether a code generator may add calls of this name: a reserved one, or one that an intrinsic or `frem` stands for.
fn may_be_runtime_call(name: &[u8]) -> bool {
    let is_operation = |stem: &[u8]| stem == b"fmod" || Intrinsic::from_name(&[b"llvm.", stem].concat()).is_some();
    let is_short = name.len() < 12;
    name.starts_with(b"__")
        || is_short && (is_operation(name) || matches!(name, [stem @ .., b'f' | b'l'] if is_operation(stem)))
}

impl CallSites {
    pub(crate) fn new(module: &Module, context: &mut PassContext<'_>) -> Self {
        let references = references::of_module(module, context);
        let mut sites = vec![Vec::new(); references.len()];
        let mut address_taken = EntitySet::with_capacity(references.len());
        for (caller, _) in module.cx.globals() {
            let found = &references[index(caller)];
            for (&callee, &inst) in found.calls.iter().zip(&found.call_insts) {
                sites[index(callee)].push(Site { caller, inst });
            }
            address_taken.extend(found.others.iter().copied());
        }
        Self { references, sites, address_taken }
    }

    pub(crate) fn of(&self, id: Global) -> &[Site] {
        &self.sites[index(id)]
    }

    /// Notes a call in a function that has been added since.
    pub(crate) fn add(&mut self, callee: Global, site: Site) {
        if let Some(sites) = self.sites.get_mut(index(callee)) {
            sites.push(site);
        }
    }

    /// The function of each direct call in `id`.
    pub(crate) fn callees(&self, id: Global) -> &[Global] {
        &self.references[index(id)].calls
    }

    /// Whether the module mentions `id` other than to call it.
    pub(crate) fn is_address_taken(&self, id: Global) -> bool {
        self.address_taken.contains(id)
    }

    /// Whether `id` is a defined function that only its direct calls can reach.
    pub(crate) fn knows_every_call(&self, module: &Module, id: Global) -> bool {
        let is_hidden =
            |data: &GlobalData| data.linkage.is_local() && !may_be_runtime_call(module.cx.bytes(data.name()));
        module.function(id).is_some_and(|f| is_hidden(f.global())) && !self.is_address_taken(id)
    }

    /// Whether the type and convention of `id` may change together with its calls.
    pub(crate) fn may_change_signature(&self, module: &Module, id: Global) -> bool {
        use AttrKind::*;
        let Some(f) = module.function(id).filter(|_| self.knows_every_call(module, id)) else { return false };
        let (cx, convention) = (f.cx, f.global().as_function().map(|info| info.convention));
        let has_fixed_place = |index| {
            [InAlloca, Preallocated, SwiftError, SwiftAsync].iter().any(|&kind| cx.has_attr(f.param_attrs(index), kind))
        };
        let is_ordinary = |site: &Site| {
            let caller = module.function(site.caller).expect("a caller has a body");
            let call = caller.call(site.inst).expect("a site is a call");
            // A bundle may take the result, or tie the call to its arguments.
            !call.is_must_tail()
                && call.info.bundles.iter().all(|bundle| cx.bytes(bundle.0) == b"funclet")
                && Some(call.info.convention) == convention
                && !matches!(caller.op(site.inst), Op::CallBr(_))
                && !call.has_attr(AllocSize)
        };
        let ends_in_must_tail = |block| {
            f.op(f.terminator(block)) == Op::Ret
                && f.block_insts_reversed(block)
                    .take(3)
                    .any(|inst| f.call(inst).is_some_and(|call| call.is_must_tail()))
        };
        ![Naked, OptNone, PresplitCoroutine, AllocSize, AllocKind].iter().any(|&kind| f.has_attr(kind))
            && !(0..f.param_count() as u32).any(has_fixed_place)
            && self.of(id).iter().all(is_ordinary)
            && !f.blocks().any(ends_in_must_tail)
    }

    /// The defined functions in strongly connected components, callees first.
    pub(crate) fn sccs(&self, module: &Module) -> Vec<Vec<Global>> {
        let callees = |node| {
            let all = self.callees(Global::from_u32(node)).iter();
            all.filter(|&&callee| module.function(callee).is_some()).map(|callee| callee.as_u32())
        };
        let mut sccs = Vec::new();
        SccFinder::new(self.sites.len()).search(module.definitions().map(|f| f.id.as_u32()), callees, |members| {
            sccs.push(members.iter().copied().map(Global::from_u32).collect());
        });
        sccs
    }
}

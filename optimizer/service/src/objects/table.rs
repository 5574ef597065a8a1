//! The modules that are open, and the requests that make them or work on two.

use std::sync::{Mutex, MutexGuard, PoisonError};

use llathe_driver::{Error, ErrorKind};
use llathe_ir::{Module, bitcode, link};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::handles::Constants;
use super::target::{Machine, adopt_triple, set_triple};
use crate::{Reply, Service, to_json};

pub(super) struct OpenModule {
    pub module: Module,
    pub constants: Constants,
    /// Whether it has not been verified since it was read or last edited.
    pub is_edited: bool,
}

impl OpenModule {
    /// Passes, the linker and the writers rely on valid IR.
    pub(super) fn verified(&mut self, service: Service<'_>) -> Result<&mut Module, Error> {
        if self.is_edited {
            super::check(&self.module, service.executor)?;
        }
        self.is_edited = false;
        Ok(&mut self.module)
    }
}

fn modules() -> MutexGuard<'static, FxHashMap<u32, OpenModule>> {
    static MODULES: Mutex<FxHashMap<u32, OpenModule>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
    MODULES.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn open(id: u32, module: Module, is_verified: bool) {
    modules().insert(id, OpenModule { module, constants: Constants::default(), is_edited: !is_verified });
}

/// Frees a module.
pub fn close_module(id: u32) {
    drop(take(id));
}

fn take(id: u32) -> Result<OpenModule, Error> {
    let open = modules().remove(&id);
    open.ok_or_else(|| Error::new(ErrorKind::Stale, "the module is closed, or a pipeline is running on it"))
}

/// The module is out of the table meanwhile, as a scripted pass or another thread may use other modules.
pub(super) fn with_module<T>(id: u32, work: &mut dyn FnMut(&mut OpenModule) -> Result<T, Error>) -> Result<T, Error> {
    let mut open = take(id)?;
    let result = work(&mut open);
    modules().insert(id, open);
    result
}

pub(crate) fn clone(id: u32, original: u32) -> Reply {
    with_module(original, &mut |original| {
        open(id, original.module.clone(), !original.is_edited);
        Ok(to_json(&()))
    })
}

/// Links `other` into the module `id`, and closes it.
pub(crate) fn link(service: Service<'_>, id: u32, other: u32) -> Reply {
    let mut other = Some(take(other)?);
    with_module(id, &mut |open| {
        let mut other = other.take().expect("the work is done once");
        let (module, input) = (open.verified(service)?, other.verified(service)?);
        let triple = module.cx.triple.clone();
        adopt_triple(input, &triple);
        adopt_triple(module, &input.cx.triple);
        let linked = link::absorb(module, other.module).inspect_err(|_| set_triple(module, &triple));
        open.constants = Constants::default();
        linked.map(|()| to_json(&())).map_err(Error::input)
    })
}

pub(crate) fn write_bitcode(service: Service<'_>, id: u32) -> Result<Vec<u8>, Error> {
    with_module(id, &mut |open| bitcode::write(open.verified(service)?).map_err(Error::input))
}

/// A valid copy of a module, made ready for `machine`.
pub(crate) fn copy_for(service: Service<'_>, id: u32, machine: &Machine) -> Result<Module, Error> {
    let mut module = with_module(id, &mut |open| Ok(open.verified(service)?.clone()))?;
    machine.apply(&mut module, None);
    Ok(module)
}

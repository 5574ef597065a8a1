//! Turns units into objects, or finds those in the cache.

use std::collections::BTreeMap;

use llathe_driver::{Error, Options, Session};
use llathe_ir::link::{self, Part};
use llathe_ir::{Executor, Global, Linkage, Serial};

use super::cache::{Cache, Key};
use super::program::{Node, Program};
use super::units::{Role, Share, Unit};
use crate::{codegen, jobs};

/// The object of each unit, and how many were in the cache.
pub(super) fn all(
    program: &mut Program<'_>,
    units: &[Unit],
    options: &Options,
    cache: &Cache,
    executor: &dyn Executor,
) -> Result<(Vec<Vec<u8>>, usize), Error> {
    let keys: Vec<_> = units.iter().map(|unit| key(program, unit, options, cache)).collect();
    let mut objects = executor.map(&keys, |&key| cache.get(key));
    let missing: Vec<usize> = (0..units.len()).filter(|&index| objects[index].is_none()).collect();
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for share in missing.iter().flat_map(|&index| &units[index].shares) {
        wanted.entry(share.source).or_default().extend(share.globals.iter().map(|&(id, _)| id));
    }
    program.read(wanted, executor)?;

    let compile = |index: usize, executor: &dyn Executor| {
        let mut result = compile(program, &units[index], options, executor);
        match &mut result {
            Ok(object) => cache.put(keys[index], object),
            Err(error) => error.message = format!("{}: {}", units[index].name, error.message),
        }
        (index, result)
    };
    // A large unit gets all threads in turn, and the small ones each get one.
    let share = missing.iter().map(|&index| units[index].size).sum::<usize>() / (2 * jobs::cores());
    let (large, small): (Vec<usize>, Vec<usize>) = missing.iter().partition(|&&index| units[index].size > share);
    let mut results = executor.map_largest_first(small, |&index| units[index].size, |index| compile(index, &Serial));
    results.extend(large.into_iter().map(|index| compile(index, executor)));
    results.sort_by_key(|result| result.0);
    for (index, result) in results {
        objects[index] = Some(result?);
    }
    Ok((objects.into_iter().flatten().collect(), units.len() - missing.len()))
}

/// All that [`compile`] reads, apart from the names in errors.
fn key(program: &Program<'_>, unit: &Unit, options: &Options, cache: &Cache) -> Key {
    let share = |share: &'_ Share| (program.sources[share.source].hash, share.is_lent, share.globals.clone());
    let shares: Vec<_> = unit.shares.iter().map(share).collect();
    cache.key(&("object", format!("{:?} {options:?}", unit.level), shares))
}

fn compile(program: &Program<'_>, unit: &Unit, options: &Options, executor: &dyn Executor) -> Result<Vec<u8>, Error> {
    let parts: Vec<_> = unit.shares.iter().map(|share| part(program, share)).collect();
    let module = link::parts(&parts).map_err(|error| {
        Error::input(format!("cannot link {}: {error}", program.sources[unit.shares[error.input].source].object.name))
    })?;
    let mut options = options.clone();
    options.pipeline.passes = Some(codegen::pipeline(unit.level));
    Ok(Session::new(options).with_executor(executor).compile_module(module)?.wasm)
}

fn part<'a>(program: &'a Program<'_>, share: &Share) -> Part<'a> {
    let module = program.sources[share.source].module();
    let linkage = |&(id, role): &(u32, Role)| {
        let id = Global::from_u32(id);
        let linkage = match (role, module.cx.global(id).linkage) {
            (Role::Shadowed, _) => return None,
            (Role::Internal, _) => Linkage::Internal,
            (Role::Final, _) => Linkage::External,
            (Role::Copy, _) => Linkage::AvailableExternally,
            (Role::Wrapped, _) | (Role::Open, Linkage::LinkOnce) => Linkage::Weak,
            (Role::Open, Linkage::LinkOnceOdr) => Linkage::WeakOdr,
            (Role::Local | Role::Open, own) => own,
        };
        Some((id, linkage))
    };
    let definitions: Vec<_> = share.globals.iter().filter_map(linkage).collect();
    let mentioned = share.globals.iter().flat_map(|&(id, _)| program.mentions(Node { source: share.source, id }));
    let mut declarations: Vec<_> = mentioned.map(|node| Global::from_u32(node.id)).collect();
    declarations.sort_unstable();
    declarations.dedup();
    declarations.retain(|id| definitions.binary_search_by_key(id, |entry| entry.0).is_err());
    // What was local and is shared now gets a name that all its users come to alike.
    let source = &program.sources[share.source];
    let public = definitions.iter().filter(|(_, linkage)| !linkage.is_local()).map(|(id, _)| id).chain(&declarations);
    let promoted = public.filter(|&&id| module.cx.global(id).linkage.is_local());
    let names = promoted.map(|&id| (id, format!("{}.{:032x}.{}", module.cx.global_name(id), source.hash, id.as_u32())));
    Part { module, promoted: names.collect(), definitions, declarations, is_lent: share.is_lent }
}

//! Splits a linked module into a main module and parts, which are loaded when they are first needed.
//!
//! A part has the functions that only its entries reach. It imports the memory, the tables, the globals and the
//! functions that it calls from the main module, which calls the entries through one more table. Instantiating the part
//! fills its slots there. All data stays in the main module, and so does each function whose address is taken.

mod linked;
mod write;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use linked::Linked;

pub struct Part {
    /// The name of its file. `web/package/js/engine/load.ts` finds that, and `api.ts` says which calls need it.
    pub file: &'static str,
    /// The paths of the functions through which the rest calls it. Each has to be `#[inline(never)]`.
    pub entries: &'static [&'static str],
    /// The most bytes that the file of a release may have when gzipped.
    pub size_limit: usize,
}

pub struct Split {
    pub main: Vec<u8>,
    pub parts: Vec<Vec<u8>>,
}

/// Which module has a function's body.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Main,
    Part(usize),
}

/// An entry of a part. Its position in [`Plan::entries`] is its slot in the table.
struct Entry {
    function: u32,
    part: usize,
}

struct Plan {
    entries: Vec<Entry>,
    homes: Vec<Home>,
}

/// Splits a module that has the names of its functions. The results have none.
pub fn split(wasm: &[u8], parts: &[Part]) -> Result<Split> {
    let linked = Linked::read(wasm)?;
    let callees = linked.callees()?;
    let plan = plan(&linked, &callees, parts)?;
    let imports: Vec<_> = (0..parts.len()).map(|part| plan.imports(part, &callees)).collect();
    let write_part = |(index, part): (usize, &Part)| {
        let moved = plan.functions(index).count();
        let entries = plan.entries.iter().filter(|entry| entry.part == index).count();
        ensure!(moved > entries, "nothing but its entries would move to {}", part.file);
        let wasm = write::part(&linked, &plan, index, &imports[index])?;
        wasmparser::validate(&wasm).with_context(|| format!("{} cannot stand apart", part.file))?;
        Ok(wasm)
    };
    let parts = parts.iter().enumerate().map(write_part).collect::<Result<_>>()?;
    Ok(Split { main: write::main(&linked, &plan, imports.into_iter().flatten().collect())?, parts })
}

/// The module in one piece, without the names of its functions.
pub fn whole(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = wasm_encoder::Module::new();
    for section in Linked::read(wasm)?.sections {
        module.section(&section);
    }
    Ok(module.finish())
}

fn plan(linked: &Linked<'_>, callees: &[Vec<u32>], parts: &[Part]) -> Result<Plan> {
    let mut entries = Vec::new();
    for (part, Part { file, entries: paths, .. }) in parts.iter().enumerate() {
        for path in *paths {
            let found = linked.functions_named(path);
            ensure!(!found.is_empty(), "{file} has the entry `{path}`, which is unused or was inlined");
            entries.extend(found.into_iter().map(|function| Entry { function, part }));
        }
    }

    // Whoever calls an entry reaches only the table.
    let reach = |mut work: Vec<u32>| {
        let mut is_reached = vec![false; callees.len()];
        entries.iter().for_each(|entry| is_reached[entry.function as usize] = true);
        while let Some(function) = work.pop() {
            if !std::mem::replace(&mut is_reached[function as usize], true) {
                work.extend(&callees[function as usize]);
            }
        }
        is_reached
    };
    let mut homes: Vec<_> = reach(linked.roots.clone()).into_iter().map(|it| it.then_some(Home::Main)).collect();
    for part in 0..parts.len() {
        let own = entries.iter().filter(|entry| entry.part == part);
        let reached = reach(own.flat_map(|entry| &callees[entry.function as usize]).copied().collect());
        for (home, _) in homes.iter_mut().zip(reached).filter(|it| it.1) {
            // What two parts need stays, so that neither needs the other.
            *home = Some(if home.is_some() { Home::Main } else { Home::Part(part) });
        }
    }
    entries.iter().for_each(|entry| homes[entry.function as usize] = Some(Home::Part(entry.part)));
    Ok(Plan { entries, homes: homes.into_iter().map(|home| home.unwrap_or(Home::Main)).collect() })
}

impl Plan {
    fn functions(&self, part: usize) -> impl Iterator<Item = u32> {
        (0..).zip(&self.homes).filter(move |it| *it.1 == Home::Part(part)).map(|it| it.0)
    }

    /// The functions that a part calls and does not have, in order.
    fn imports(&self, part: usize, callees: &[Vec<u32>]) -> BTreeSet<u32> {
        let called = self.functions(part).flat_map(|function| &callees[function as usize]).copied();
        called.filter(|&callee| self.homes[callee as usize] != Home::Part(part)).collect()
    }
}

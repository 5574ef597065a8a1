//! Splits a linked module into a main module and parts, which are loaded when they are first needed.
//!
//! A part has the functions, the read-only data and the slots of the table that only its entries reach. It imports the
//! rest from the main module, which calls the entries through one more table. Instantiating the part fills its slots
//! there. A call of an entry whose part is missing sets the exported global `lacks NAME`, and traps.

mod linked;
mod plan;
mod relocations;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Profile, gzipped_size, limit_size, reorder};
use linked::Linked;
use relocations::Relocations;
use write::Writer;

pub struct Part {
    pub name: &'static str,
    /// The crates, modules, types and functions that belong to it. The longest path of all parts decides. What rustc
    /// has inlined stays with its caller, so the way in should be `#[inline(never)]`.
    pub paths: &'static [&'static str],
    /// Whether it holds the places of all panics. Then it must also have the panic hook, which alone reads them.
    pub has_panic_places: bool,
    /// The most bytes that the file of a release may have when gzipped. A part that has no limit is left out.
    pub size_limit: Option<usize>,
}

pub struct Split {
    main: Vec<u8>,
    /// Each one's name, bytes and limit.
    parts: Vec<(&'static str, Vec<u8>, usize)>,
}

impl Split {
    /// Writes `STEM-core.wasm`, and `STEM-NAME.wasm` for each part. A release that is too large is an error.
    pub fn write(self, stem: &Path, core_limit: usize, profile: Profile) -> Result<()> {
        fs::create_dir_all(stem.with_file_name(""))?;
        let mut outcome = Ok(());
        for (part, bytes, limit) in [("core", self.main, core_limit)].into_iter().chain(self.parts) {
            let name = format!("{}-{part}.wasm", stem.file_name().unwrap_or_default().display());
            let file = stem.with_file_name(&name);
            fs::write(&file, bytes)?;
            if profile == Profile::Release {
                (part == "core").then(|| reorder(&file)).transpose()?;
                outcome = limit_size(&name, gzipped_size(&file)?, limit).and(outcome);
            }
        }
        outcome
    }
}

/// Splits a module that has the names of its functions. `original` is the linker's file, from which it was made.
/// A `.tsv` file beside that tells where each function went.
pub fn split(wasm: &[u8], original: &Path, parts: &[Part]) -> Result<Split> {
    let (linked, relocations) = (Linked::read(wasm)?, Relocations::read(&fs::read(original)?)?);
    let plan = plan::plan(&linked, &relocations, parts);
    report(&linked, &plan, parts, &original.with_extension("tsv"))?;
    let writer = Writer::new(&linked, &relocations, parts, &plan);
    let valid = |name: &str, wasm: Vec<u8>| {
        wasmparser::validate(&wasm).map(|_| wasm).with_context(|| format!("the part `{name}` cannot stand apart"))
    };
    let mut split = Split { main: valid("main", writer.main()?)?, parts: Vec::new() };
    for (index, Part { name, size_limit, .. }) in parts.iter().enumerate() {
        if let Some(limit) = *size_limit {
            split.parts.push((name, valid(name, writer.part(index)?)?, limit));
        }
    }
    Ok(split)
}

/// Writes a line for each function of each module: the module, the size, the name, and the entries of other modules that
/// it calls.
fn report(linked: &Linked<'_>, plan: &plan::Plan, parts: &[Part], file: &Path) -> Result<()> {
    let names: BTreeMap<_, _> = linked.names.iter().map(|(&name, function)| (function, name)).collect();
    let mut lines = Vec::new();
    for (module, contents) in parts.iter().map(|part| part.name).zip(&plan.parts).chain([("core", &plan.main)]) {
        for (&function, name) in contents.functions.iter().filter_map(|it| names.get_key_value(it)) {
            let size = linked.body(*function).map_or(0, |body| body.as_bytes().len());
            let callees = linked.callees[*function as usize].iter().filter(|it| !contents.functions.contains(it));
            let entries: BTreeSet<_> =
                callees.filter_map(|it| Some((parts[*plan.entries.get(it)?].name, names[it]))).collect();
            lines.push(format!("{module}\t{size}\t{name}\t{entries:?}\n"));
        }
    }
    Ok(fs::write(file, lines.concat())?)
}

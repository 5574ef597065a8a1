//! Links modules into one, by the rules that a linker applies to their objects.
//!
//! `resolve` decides which definition each name gets. Then the winners move into a new module, and as each input
//! has a context of its own, `import` makes their types, constants, attributes and metadata anew. Linear in the
//! size of the inputs, and serial, so that the names it invents do not depend on scheduling. `parts` takes the place of
//! `resolve` for a linker that decides by itself.

mod absorb;
mod import;
mod metadata;
mod parts;
mod platform;
mod resolve;
mod substitute;
#[cfg(test)]
mod tests;
mod transfer;

pub use absorb::absorb;
pub use parts::{Part, parts};
pub use platform::{Platform, c_name, rename_or_merge, use_c_names};
pub use substitute::replace_globals;

use crate::{Context, Module, SourcePos, Type};

/// What two inputs disagree about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkErrorKind {
    /// A global or comdat.
    Symbol,
    /// The `target triple`.
    Triple,
    /// The `target datalayout`.
    DataLayout,
    /// An entry of `!llvm.module.flags`.
    ModuleFlag,
}

/// Why modules cannot be linked. Positions count the inputs as one text, joined in order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct LinkError {
    /// What the inputs disagree about.
    pub kind: LinkErrorKind,
    /// The index of the input that clashes with an earlier one.
    pub input: usize,
    /// Where its global was read, if the clash is between globals.
    pub pos: SourcePos,
    /// Where the earlier global was read.
    pub earlier: SourcePos,
    /// What is wrong.
    pub message: String,
}

impl LinkError {
    fn new(kind: LinkErrorKind, input: usize, message: String) -> Self {
        Self { kind, input, pos: SourcePos::NONE, earlier: SourcePos::NONE, message }
    }
}

/// Links verified modules. Of two definitions that may replace each other, the earlier stays. The globals of the first
/// keep their ids.
///
/// # Errors
///
/// If a name has two strong definitions or two that cannot stand for each other, or the targets differ.
pub fn modules(mut inputs: Vec<Module>) -> Result<Module, LinkError> {
    if inputs.len() <= 1 {
        return Ok(inputs.pop().unwrap_or_default());
    }
    merge(inputs)
}

#[inline(never)]
fn merge(inputs: Vec<Module>) -> Result<Module, LinkError> {
    let mut linked = Module::default();
    choose_target(&mut linked.cx, &inputs.iter().map(|input| &input.cx).collect::<Vec<_>>())?;
    let mut starts = Vec::new();
    for input in &inputs {
        starts.push(linked.source_len);
        linked.source_len += input.source_len;
    }
    let plans = resolve::resolve(&inputs, &starts, &mut linked)?;
    let mut merger = transfer::Merger::new(linked);
    for (index, (mut input, plan)) in inputs.into_iter().zip(&plans).enumerate() {
        let moves: Vec<_> = plan.moves(&input.cx).collect();
        let moves = moves.into_iter().map(|(id, target)| (id, target, input.take_body(id))).collect();
        merger.add(index, &input, moves, plan, starts[index])?;
    }
    Ok(merger.finish())
}

/// A position in an input that begins at byte `start` of the joined text.
fn shifted(pos: SourcePos, start: usize) -> SourcePos {
    pos.offset().map_or(pos, |offset| SourcePos::at(start + offset))
}

/// Takes the first triple and layout that are stated. Front ends name one machine in several ways
/// (`wasm32-unknown-unknown`, `wasm32-wasip1`), so only the architectures have to agree.
fn choose_target(linked: &mut Context, inputs: &[&Context]) -> Result<(), LinkError> {
    let Some(&first) = inputs.first() else { return Ok(()) };
    let stating = |states: fn(&Context) -> bool| inputs.iter().copied().find(|cx| states(cx));
    let with_triple = stating(|cx| !cx.triple.is_empty()).unwrap_or(first);
    linked.triple.clone_from(&with_triple.triple);
    linked
        .set_data_layout(stating(|cx| cx.data_layout().text().is_some()).unwrap_or(with_triple).data_layout().clone());

    let basics = |cx: &Context| {
        let layout = cx.data_layout();
        let aligns = [Type::I16, Type::I32, Type::I64, Type::DOUBLE, Type::PTR].map(|ty| cx.abi_align(ty));
        (layout.big_endian, layout.pointer_bits(0), layout.index_bits(0), layout.program_space, aligns)
    };
    for (index, cx) in inputs.iter().enumerate() {
        let (ours, theirs) = (architecture(&cx.triple), architecture(&linked.triple));
        if ours != theirs {
            let message = format!("this module is for `{ours}`, but another is for `{theirs}`");
            return Err(LinkError::new(LinkErrorKind::Triple, index, message));
        } else if basics(cx) != basics(linked) {
            let message = "this module's data layout differs from another's in byte order, pointers or alignment";
            return Err(LinkError::new(LinkErrorKind::DataLayout, index, message.into()));
        }
    }
    Ok(())
}

fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "" => "wasm32",
        "amd64" => "x86_64",
        "arm64" => "aarch64",
        name => name,
    }
}

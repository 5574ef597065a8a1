//! Sends the references to functions and constants with the same bytes to one of them.
//!
//! All stay defined, as others may name them; the linker or the writer drops those that nothing reaches any more. Only
//! symbols of one size are compared, and callers may become equal in turn, so it takes a few rounds.

use llathe_ir::{AttrKind, Context, Global, Sort, UnnamedAddr};
use rustc_hash::FxHashMap;

use crate::code::{Fixup, FixupKind, SymbolId};
use crate::graph::{NONE, UnionFind};
use crate::output::{Binding, Content, Lowered, Runs, Symbol};
use crate::{Output, Signature};

const MOST_ROUNDS: usize = 4;

#[derive(PartialEq, Eq, Hash)]
enum Contents<'a> {
    Code(&'a Signature, &'a [u8], &'a [Signature]),
    Data(&'a Runs, u32, u8),
}

struct Classes {
    kept: UnionFind,
    /// For each symbol, whether its address does not matter.
    is_unnamed: Vec<bool>,
}

impl Classes {
    fn target(&mut self, fixup: &Fixup) -> u32 {
        let follows =
            fixup.kind == FixupKind::Function || fixup.kind.names_symbol() && self.is_unnamed[fixup.target as usize];
        if follows { self.kept.find(fixup.target) } else { fixup.target }
    }
}

pub(super) fn fold(cx: &Context, lowered: &mut Lowered, output: Output) {
    let count = lowered.symbols.len();
    // There is room for an alias of each.
    let mut classes = Classes { kept: UnionFind::new(2 * count), is_unnamed: vec![false; count] };
    let mut sized = Vec::new();
    for (id, global) in cx.globals() {
        let symbol = lowered.symbol(id.as_u32());
        let is_unnamed = global.linkage.is_local() && global.unnamed_addr == Some(UnnamedAddr::Global);
        let size = match (symbol.body(), symbol.segment()) {
            (Some(body), _) if may_fold(cx, id) => body.bytes.len() as u32,
            (_, Some(segment)) if is_unnamed && global.as_variable().is_some_and(|it| it.is_constant) => !segment.size,
            _ => continue,
        };
        // A linker may send the references to such a name elsewhere, as for `--wrap`.
        let is_linked_by_name = output == Output::Object && global.is_exact() && !global.linkage.is_local();
        if global.section.is_none() && !is_linked_by_name && !symbol.per_thread && !is_private_to_comdat(symbol) {
            classes.is_unnamed[id.as_u32() as usize] = is_unnamed && !symbol.retained;
            // The first of a class is kept.
            sized.push((size, output != Output::Module && !global.is_exact(), id.as_u32()));
        }
    }
    sized.sort_values();
    let candidates: Vec<_> = sized.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1).flatten().collect();
    let mut has_twin = vec![false; count];
    for _ in 0..MOST_ROUNDS {
        let (mut first, mut changed) = (FxHashMap::default(), false);
        for &&(.., id) in &candidates {
            let Some(key) = (classes.kept.find(id) == id).then(|| key(lowered, id, &mut classes)).flatten() else {
                continue;
            };
            let kept = *first.entry(key).or_insert(id);
            if kept != id {
                classes.kept.attach(id, kept);
                (has_twin[id as usize], has_twin[kept as usize], changed) = (true, true, true);
            }
        }
        if !changed {
            break;
        }
    }
    for &&(_, is_replaceable, id) in candidates.iter().filter(|it| has_twin[it.2 as usize]) {
        if classes.kept.find(id) != id {
            // It would make its twin's code look repeated.
            lowered.symbols[id as usize].body_mut().into_iter().for_each(|body| body.code = None);
        } else if is_replaceable {
            // Another object's copy may count on what is undefined in this function's source, and not in its twins'.
            let symbol = &mut lowered.symbols[id as usize];
            symbol.comdat = None;
            let alias =
                Symbol::new(format!("{}.own", symbol.name), Binding::Local, Content::Alias { target: id, offset: 0 });
            classes.kept.attach(id, lowered.add(alias));
        }
    }
    if has_twin.contains(&true) {
        lowered.symbols.iter_mut().flat_map(Symbol::fixups_mut).for_each(|fixup| fixup.target = classes.target(fixup));
    }
}

fn may_fold(cx: &Context, id: Global) -> bool {
    let is_apart =
        [AttrKind::OptNone, AttrKind::Naked, AttrKind::NoMerge].iter().any(|&it| cx.function_has_attr(id, it));
    !is_apart && !cx.global(id).is_interposable()
}

/// Nothing outside its comdat may name such a symbol.
fn is_private_to_comdat(symbol: &Symbol) -> bool {
    symbol.binding == Binding::Local && symbol.comdat.is_some()
}

fn key<'a>(lowered: &'a Lowered, id: SymbolId, classes: &mut Classes) -> Option<(Contents<'a>, Vec<Fixup>)> {
    let symbol = lowered.symbol(id);
    let contents = match (symbol.function().zip(symbol.body()), symbol.segment()) {
        (Some((function, body)), _) => Contents::Code(&function.signature, &body.bytes, &body.signatures),
        (_, segment) => segment.map(|it| Contents::Data(&it.runs, it.size, it.align_log2))?,
    };
    let numbers = symbol.fixups().iter().filter(|fixup| fixup.kind != FixupKind::Location).map(|fixup| {
        let target = classes.target(fixup);
        let is_recursive = fixup.kind == FixupKind::Function && target == id;
        let is_private = fixup.kind.names_symbol() && is_private_to_comdat(lowered.symbol(target));
        (!is_private).then_some(Fixup { target: if is_recursive { NONE } else { target }, ..*fixup })
    });
    Some((contents, numbers.collect::<Option<_>>()?))
}

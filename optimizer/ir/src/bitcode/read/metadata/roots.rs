//! What refers to nodes from outside the metadata: names, and the attachments of globals and instructions.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Scope, code};
use crate::bitcode::read::error::{at, fail, missing};
use crate::bitcode::read::fields::text;
use crate::bitcode::read::tables::Tables;
use crate::bitcode::read::values::{ValueTable, Values};
use crate::read::Parsed;
use crate::{Attachments, Context, Md, Module, Symbol};

impl Tables<'_> {
    /// The attachments that pairs of a kind and a `node` state, without those that are discarded.
    pub fn attachments(
        &self,
        cx: &Context,
        pairs: &[u64],
        node: &mut dyn FnMut(u64) -> Parsed<Option<Md>>,
    ) -> Parsed<Attachments> {
        let mut list = SmallVec::<[(Symbol, Md); 4]>::new();
        for &[kind, number] in pairs.as_chunks().0 {
            match self.metadata_kinds.get(&kind) {
                Some(&(Symbol::DBG | Symbol::DI_ASSIGN_ID)) if self.options.discard_debug_info => {}
                Some(&kind) => list.extend(node(number)?.map(|node| (kind, node))),
                None => return missing("kind of metadata", kind),
            }
        }
        Ok(if list.is_empty() { Attachments::NONE } else { cx.intern_attachments(&list) })
    }

    /// Reads the named metadata, and the attachments of variables and declared functions.
    pub fn read_metadata_roots(&self, module: &mut Module) -> Parsed<()> {
        let (mut fields, mut name, mut names) = (Vec::new(), None, FxHashSet::default());
        let (mut loader, locals) = (self.nodes.lock().expect("no job panics"), ValueTable::default());
        for &position in &self.metadata.roots {
            let (code, offset) = self.metadata.record_at(position, &mut fields)?;
            let mut read = || {
                let scope = Scope { cx: &module.cx, tables: self, block: &self.metadata, locals: &locals };
                match (code, name.take(), &fields[..]) {
                    (code::NAME, None, [_, ..]) => name = Some(text(&fields)),
                    (code::NAMED_LIST, Some(name), _)
                        if self.options.discard_debug_info && name.starts_with(b"llvm.dbg.") => {}
                    (code::NAMED_LIST, Some(name), numbers) if names.insert(scope.cx.symbol(&name)) => {
                        let nodes = numbers.iter().filter_map(|&number| loader.node(scope, number).transpose());
                        module.named_metadata.push((scope.cx.symbol(name), nodes.collect::<Parsed<_>>()?));
                    }
                    (code::GLOBAL_ATTACHMENTS, None, &[global, ref pairs @ ..]) if pairs.len() % 2 == 0 => {
                        let attachments =
                            self.attachments(scope.cx, pairs, &mut |number| loader.node(scope, number))?;
                        let global_entry = Values(&self.values, &locals).get(global);
                        match global_entry.value.as_global() {
                            Some(id) => module.cx.global_mut(id).attachments = attachments,
                            // The declaration of an old intrinsic is gone.
                            None if global < self.globals.intrinsics.len() as u64 => {}
                            None => return missing("global", global),
                        }
                    }
                    _ => return fail("named or attached metadata is malformed"),
                }
                Ok(())
            };
            read().map_err(at(offset))?;
        }
        Ok(())
    }
}

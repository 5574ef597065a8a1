//! A copy of all that can change in a module, to go back to.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::{DataLayout, GlobalData, Md, Symbol};
use crate::{Body, Comdat, Global, Module};

/// The state of a module at one moment. It has no types, constants or metadata, as a context only ever adds to those.
pub struct Checkpoint {
    globals: PrimaryMap<Global, Option<GlobalData>>,
    global_names: FxHashMap<Symbol, Global>,
    data_layout: DataLayout,
    triple: String,
    source_filename: Option<Symbol>,
    assembly: Vec<Symbol>,
    comdats: Vec<Comdat>,
    named_metadata: Vec<(Symbol, Vec<Md>)>,
    bodies: Vec<(Global, Body)>,
}

impl Module {
    /// Copies the globals and bodies, so that [`restore`](Self::restore) can undo later changes.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            globals: self.cx.globals.clone(),
            global_names: self.cx.global_names.clone(),
            data_layout: self.cx.data_layout.clone(),
            triple: self.cx.triple.clone(),
            source_filename: self.source_filename,
            assembly: self.assembly.clone(),
            comdats: self.comdats.clone(),
            named_metadata: self.named_metadata.clone(),
            bodies: self.definitions().map(|f| (f.id, f.body().clone())).collect(),
        }
    }

    /// Goes back to a checkpoint of this module. Its context must not have been replaced by another since.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        let defined: Vec<Global> = self.definitions().map(|f| f.id).collect();
        defined.into_iter().for_each(|id| drop(self.take_body(id)));
        self.cx.globals = checkpoint.globals;
        self.cx.global_names = checkpoint.global_names;
        self.cx.set_data_layout(checkpoint.data_layout);
        self.cx.triple = checkpoint.triple;
        self.source_filename = checkpoint.source_filename;
        self.assembly = checkpoint.assembly;
        self.comdats = checkpoint.comdats;
        self.named_metadata = checkpoint.named_metadata;
        checkpoint.bodies.into_iter().for_each(|(id, body)| self.set_body(id, Box::new(body)));
    }
}

//! A module whose bodies are read when they are asked for.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::blocks::Span;
use super::body::{ReadBody, Scratch};
use super::error::{at, describe, entry};
use super::file::File;
use super::tables::Tables;
use super::values::BlockReference;
use crate::read::{ParseError, Parsed, ReadOptions, error_at, finish};
use crate::verify::Typing;
use crate::{Block, Executor, Global, Module, Sort};

/// How much bitcode is worth a job of its own.
const BITS_PER_JOB: usize = 8 * (16 << 10);

/// A module in bitcode, of which all but some bodies have been read.
pub struct LazyModule<'a> {
    module: Module,
    file: File<'a>,
    tables: Tables<'a>,
    /// The bodies that have not been read, by the ids of their functions.
    unread: Vec<Option<Span>>,
    /// The `blockaddress`es that wait for the body of their function.
    block_references: FxHashMap<Global, Vec<BlockReference>>,
    idle: Mutex<Vec<Scratch>>,
    /// After an error, nothing more is read.
    failure: Option<ParseError>,
}

impl<'a> LazyModule<'a> {
    /// Reads everything but the bodies: types, globals with their initializers, comdats, named metadata and module
    /// assembly. Metadata that only bodies use is left for them.
    pub fn open(bytes: &'a [u8], options: &ReadOptions) -> Result<Self, ParseError> {
        let (file, mut module) = (File::open(bytes)?, Module::default());
        let mut tables = Tables::read(&file, *options, &mut module).map_err(|error| file.describe(error))?;
        finish(&mut module, bytes.len());
        let mut unread = vec![None; module.cx.global_id_bound()];
        for (id, &span) in tables.globals.definitions.iter().zip(&tables.bodies) {
            unread[id.as_u32() as usize] = Some(span);
        }
        let references = std::mem::take(&mut tables.values.block_references);
        let (block_references, idle) = Default::default();
        let mut lazy = Self { module, file, tables, unread, block_references, idle, failure: None };
        lazy.label_blocks(references).map_err(|error| lazy.file.describe(error))?;
        Ok(lazy)
    }

    /// The module so far. A function counts as defined before its body is read, and gets its metadata with the body.
    /// The ids of globals do not depend on which bodies have been read.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Reads the bodies of those `functions` that have one still unread, in parallel. Of several errors, the first in
    /// the file is given.
    pub fn read_bodies(&mut self, functions: &[Global], executor: &dyn Executor) -> Result<(), ParseError> {
        if self.failure.is_none() {
            let unread = |&id: &Global| Some((id, self.unread.get_mut(id.as_u32() as usize)?.take()?));
            let mut bodies: Vec<_> = functions.iter().filter_map(unread).collect();
            bodies.sort_on(|body| body.0);
            self.failure = self.read_spans(&bodies, executor).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Reads the remaining bodies, and gives the module.
    pub fn read_all(mut self, executor: &dyn Executor) -> Result<Module, ParseError> {
        let functions = std::mem::take(&mut self.tables.globals.definitions);
        self.read_bodies(&functions, executor)?;
        Ok(self.into_module())
    }

    /// The module as it is. The caller deletes the functions that count as defined but have not been read.
    pub fn into_module(mut self) -> Module {
        self.tables.globals.old_markers.drop_uncalled(&mut self.module);
        self.module
    }

    fn read_spans(&mut self, bodies: &[(Global, Span)], executor: &dyn Executor) -> Result<(), ParseError> {
        let cx = &self.module.cx;
        let job = |bodies: &[(Global, Span)]| {
            let mut scratch = self.idle.lock().expect("no job panics").pop().unwrap_or_default();
            let mut typing = Typing::new(cx);
            let read = |&(id, span)| {
                let body = self.tables.read_body(cx, id, span, &mut scratch, &mut typing);
                body.map_err(|error| describe(&error, Some(&cx.global_name(id)), &self.file.producer))
            };
            let read: Result<Vec<ReadBody>, _> = bodies.iter().map(read).collect();
            self.idle.lock().expect("no job panics").push(scratch);
            read
        };
        let mut bits = 0;
        let jobs = bodies.split_inclusive(|body| {
            bits += body.1.len();
            bits >= BITS_PER_JOB && std::mem::take(&mut bits) > 0
        });
        let size = |bodies: &&[(Global, Span)]| bodies.iter().map(|body| body.1.len()).sum::<usize>() / BITS_PER_JOB;
        let jobs: Vec<_> = executor.map_largest_first(jobs, size, job).into_iter().collect::<Result<_, _>>()?;

        let mut references = Vec::new();
        for (&(id, _), read) in bodies.iter().zip(jobs.into_iter().flatten()) {
            self.module.set_body(id, read.body);
            self.module.cx.global_mut(id).attachments = read.attachments;
            references.extend(self.block_references.remove(&id).into_iter().flatten().chain(read.block_references));
        }
        self.label_blocks(references).map_err(|error| self.file.describe(error))
    }

    /// Registers the label of each reference with its block, or keeps it until that has been read.
    fn label_blocks(&mut self, mut references: Vec<BlockReference>) -> Parsed<()> {
        references.sort_on(|reference| reference.function);
        for references in references.chunk_by(|a, b| a.function == b.function) {
            let BlockReference { function, offset, .. } = references[0];
            if self.unread[function.as_u32() as usize].is_some() {
                self.block_references.entry(function).or_default().extend(references);
                continue;
            }
            let Some(mut editor) = self.module.edit(function) else {
                return error_at(offset, "`blockaddress` needs a function that is defined here");
            };
            let blocks: Vec<Block> = editor.blocks().collect();
            let label =
                |it: &BlockReference| Ok((it.label, *entry(&blocks, "block", it.block).map_err(at(it.offset))?));
            editor.add_labels(references.iter().map(label).collect::<Parsed<_>>()?);
        }
        Ok(())
    }
}

//! One module of bitcode in a link. It is opened only if the cache does not know enough, and its bodies are read one by one.

use llathe_driver::Error;
use llathe_ir::bitcode::LazyModule;
use llathe_ir::text::ReadOptions;
use llathe_ir::{Executor, Global, Module};

use super::cache::{Cache, Key};
use super::objects::Object;
use super::summary::{Contents, Summary};

pub(super) struct Source<'a> {
    pub object: &'a Object<'a>,
    /// Its index among all objects.
    pub index: usize,
    /// Of its bitcode.
    pub hash: u128,
    pub summary: Summary,
    options: ReadOptions,
    module: Option<LazyModule<'a>>,
    has_learned: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(object: &'a Object<'a>, index: usize, debug_info: bool, cache: &Cache) -> Result<Self, Error> {
        let hash = xxhash_rust::xxh3::xxh3_128(object.bitcode.unwrap_or_default());
        let options = ReadOptions { discard_names: true, discard_debug_info: !debug_info };
        let known = cache.get(key(hash, options, cache)).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let (summary, module) = match known {
            Some(summary) => (summary, None),
            None => open(object, options).map(|module| (Summary::new(module.module()), Some(module)))?,
        };
        Ok(Self { object, index, hash, summary, options, has_learned: module.is_some(), module })
    }

    /// Reads these globals, and adds them to the summary.
    pub(super) fn read(&mut self, ids: &[u32], executor: &dyn Executor) -> Result<(), Error> {
        let module = match &mut self.module {
            Some(module) => module,
            absent => absent.insert(open(self.object, self.options)?),
        };
        let functions = ids.iter().filter(|&&id| self.summary.globals[id as usize].is_function);
        let functions: Vec<_> = functions.map(|&id| Global::from_u32(id)).collect();
        module.read_bodies(&functions, executor).map_err(|error| self.object.fault(&error))?;
        for &id in ids {
            let contents = &mut self.summary.globals[id as usize].contents;
            self.has_learned |= contents.is_none();
            contents.get_or_insert_with(|| Contents::new(module.module(), Global::from_u32(id)));
        }
        Ok(())
    }

    /// Panics unless something of it has been read.
    pub(super) fn module(&self) -> &Module {
        self.module.as_ref().expect("the module has been opened").module()
    }

    pub(super) fn save(&self, cache: &Cache) {
        if let Some(Ok(bytes)) = self.has_learned.then(|| postcard::to_stdvec(&self.summary)) {
            cache.put(key(self.hash, self.options, cache), &bytes);
        }
    }
}

fn key(hash: u128, options: ReadOptions, cache: &Cache) -> Key {
    cache.key(&("summary", hash, options.discard_debug_info))
}

fn open<'a>(object: &Object<'a>, options: ReadOptions) -> Result<LazyModule<'a>, Error> {
    LazyModule::open(object.bitcode.unwrap_or_default(), &options).map_err(|error| object.fault(&error))
}

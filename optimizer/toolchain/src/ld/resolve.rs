//! Decides, as `wasm-ld` would, which members of archives are linked and which definition each name gets.

use std::collections::VecDeque;

use llathe_driver::Error;
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::objects::Object;

/// No routine that generated code calls has a longer name, and nearly every name from C++ or Rust does.
const LONGEST_RUNTIME_CALL: usize = 48;

#[derive(Clone, Copy, Default)]
pub(super) struct Resolved {
    /// The object whose definition it gets, and whether that is weak.
    definition: Option<(usize, bool)>,
    /// The first member of an archive that defines it.
    offer: Option<usize>,
    /// Whether something other than bitcode names it, or may come to.
    pub is_seen_outside: bool,
}

pub(super) struct Resolution<'a> {
    names: FxHashMap<&'a [u8], Resolved>,
    /// Whether each object is linked.
    pub is_linked: Vec<bool>,
}

struct Resolver<'a> {
    objects: &'a [Object<'a>],
    result: Resolution<'a>,
    undefined: VecDeque<&'a [u8]>,
    allows_duplicates: bool,
    /// Whether the members that are added now are only there in case generated code calls them.
    is_speculating: bool,
}

impl<'a> Resolution<'a> {
    pub(super) fn new(objects: &'a [Object<'a>], arguments: &'a Arguments) -> Result<Self, Error> {
        let result = Self { names: FxHashMap::default(), is_linked: vec![false; objects.len()] };
        let (undefined, allows_duplicates) = (VecDeque::new(), arguments.allows_duplicates);
        let mut resolver = Resolver { objects, result, undefined, allows_duplicates, is_speculating: false };
        let mut runtime_calls = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            for symbol in object.symbols.iter().filter(|symbol| symbol.is_defined) {
                runtime_calls.extend(is_runtime_call(symbol.name).then_some(symbol.name));
                if object.file.is_lazy {
                    resolver.result.entry(symbol.name).offer.get_or_insert(index);
                }
            }
            if !object.file.is_lazy {
                resolver.add(index)?;
            }
        }
        let required = arguments.required.iter().map(String::as_bytes);
        resolver.satisfy(required.clone())?;
        resolver.is_speculating = true;
        resolver.satisfy(runtime_calls.iter().copied())?;

        // The code generator gives `main` the other names that a C library calls it by.
        let others = arguments.optional.iter().map(String::as_bytes).chain([&b"main"[..]]);
        required.chain(runtime_calls).chain(others).for_each(|name| resolver.result.entry(name).is_seen_outside = true);
        Ok(resolver.result)
    }

    fn entry(&mut self, name: &'a [u8]) -> &mut Resolved {
        self.names.entry(name).or_default()
    }

    pub(super) fn get(&self, name: &[u8]) -> Resolved {
        self.names.get(name).copied().unwrap_or_default()
    }
}

impl Resolved {
    /// The object whose definition it gets.
    pub(super) fn home(self) -> Option<usize> {
        self.definition.map(|(object, _)| object)
    }
}

impl<'a> Resolver<'a> {
    /// Adds the members that define these names, and all that the linked objects need.
    fn satisfy(&mut self, names: impl Iterator<Item = &'a [u8]>) -> Result<(), Error> {
        self.undefined.extend(names);
        while let Some(name) = self.undefined.pop_front() {
            if let Resolved { definition: None, offer: Some(member), .. } = self.result.get(name) {
                self.add(member)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, index: usize) -> Result<(), Error> {
        let object = &self.objects[index];
        self.result.is_linked[index] = true;
        for symbol in &object.symbols {
            let entry = self.result.entry(symbol.name);
            entry.is_seen_outside |= object.bitcode.is_none();
            match entry.definition {
                None if !symbol.is_defined => self.undefined.extend((!symbol.is_weak).then_some(symbol.name)),
                None => entry.definition = Some((index, symbol.is_weak)),
                Some(_) if !symbol.is_defined || symbol.is_weak || self.is_speculating => {}
                Some((_, true)) => entry.definition = Some((index, false)),
                // The linker sees for itself if neither is bitcode.
                Some((other, false))
                    if self.allows_duplicates || object.bitcode.or(self.objects[other].bitcode).is_none() => {}
                Some((other, false)) => {
                    let (name, first, second) =
                        (String::from_utf8_lossy(symbol.name), self.objects[other].name, object.name);
                    return Err(Error::input(format!(
                        "duplicate symbol `{name}`: it is defined in {first} and in {second}"
                    )));
                }
            }
        }
        Ok(())
    }
}

fn is_runtime_call(name: &[u8]) -> bool {
    name.len() <= LONGEST_RUNTIME_CALL && str::from_utf8(name).is_ok_and(llathe_wasm::is_runtime_call)
}

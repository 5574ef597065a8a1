//! Decides, as `wasm-ld` would, which members of archives are linked and which definition each name gets.

use llathe_driver::Error;
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::objects::{Object, Strength, Symbol};

/// No routine that generated code calls has a longer name, and nearly every name from C++ or Rust does.
const LONGEST_RUNTIME_CALL: usize = 48;

#[derive(Clone, Copy, Default)]
pub(super) struct Resolved {
    /// The object whose definition it gets, and how firm that is.
    definition: Option<(usize, Strength)>,
    /// The first member of an archive that defines it.
    offer: Option<usize>,
    /// Whether a linked object cannot do without it.
    is_needed: bool,
    /// Whether something other than bitcode names it, or may come to.
    pub is_seen_outside: bool,
}

pub(super) struct Resolution<'a> {
    names: FxHashMap<&'a [u8], Resolved>,
    /// For each object.
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Unneeded,
    /// It is only needed if generated code comes to call a routine of the runtime.
    Possible,
    Linked,
}

struct Resolver<'a> {
    objects: &'a [Object<'a>],
    result: Resolution<'a>,
    allows_duplicates: bool,
    /// What becomes of the members that are added now.
    adding: Use,
}

impl<'a> Resolution<'a> {
    pub(super) fn new(objects: &'a [Object<'a>], arguments: &'a Arguments) -> Result<Self, Error> {
        let result = Self { names: FxHashMap::default(), uses: vec![Use::Unneeded; objects.len()] };
        let mut resolver =
            Resolver { objects, result, allows_duplicates: arguments.allows_duplicates, adding: Use::Linked };
        for (index, object) in objects.iter().enumerate() {
            if !object.file.is_lazy || resolver.offer(index) {
                resolver.add(index)?;
            }
        }
        let required = arguments.required.iter().map(String::as_bytes);
        required.clone().try_for_each(|name| resolver.require(name))?;
        resolver.adding = Use::Possible;
        let defined = objects.iter().flat_map(|object| &object.symbols).filter(|symbol| symbol.is_defined);
        let runtime_calls: Vec<_> = defined.map(|symbol| symbol.name).filter(|name| is_runtime_call(name)).collect();
        runtime_calls.iter().try_for_each(|name| resolver.require(name))?;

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
    /// Notes what a member of an archive defines, and says whether the objects before it need any of that.
    fn offer(&mut self, member: usize) -> bool {
        let mut is_needed = false;
        for symbol in self.objects[member].symbols.iter().filter(|symbol| symbol.is_defined) {
            let entry = self.result.entry(symbol.name);
            entry.offer.get_or_insert(member);
            is_needed |= entry.is_needed && entry.definition.is_none();
        }
        is_needed
    }

    fn require(&mut self, name: &'a [u8]) -> Result<(), Error> {
        self.need(name).map_or(Ok(()), |member| self.add(member))
    }

    /// Gives the member to add for a name, if it lacks a definition.
    fn need(&mut self, name: &'a [u8]) -> Option<usize> {
        let entry = self.result.entry(name);
        entry.is_needed = true;
        let member = entry.offer.filter(|_| entry.definition.is_none());
        member.filter(|&member| self.result.uses[member] == Use::Unneeded)
    }

    /// Adds an object, and each member that it needs at the symbol that names it. Which weak definition stays depends on that order.
    fn add(&mut self, object: usize) -> Result<(), Error> {
        let objects = self.objects;
        let mut stack = vec![(object, objects[object].symbols.iter())];
        while let Some((index, symbols)) = stack.last_mut() {
            let index = *index;
            self.result.uses[index] = self.adding;
            let Some(symbol) = symbols.next() else {
                stack.pop();
                continue;
            };
            self.result.entry(symbol.name).is_seen_outside |= objects[index].bitcode.is_none();
            if symbol.is_defined {
                self.define(index, symbol)?;
            } else if symbol.strength == Strength::Strong {
                stack.extend(self.need(symbol.name).map(|member| (member, objects[member].symbols.iter())));
            }
        }
        Ok(())
    }

    fn define(&mut self, index: usize, symbol: &Symbol<'a>) -> Result<(), Error> {
        use Strength::{Odr, Strong, WeakFunction};
        let (object, definition) = (&self.objects[index], &mut self.result.entry(symbol.name).definition);
        let (other, held) = *definition.get_or_insert((index, symbol.strength));
        match (held, symbol.strength) {
            _ if other == index || self.adding == Use::Possible => {}
            // The linker sees for itself if neither is bitcode.
            (Strong, Strong) if self.allows_duplicates || object.bitcode.or(self.objects[other].bitcode).is_none() => {}
            (Strong, Strong) => {
                let (name, first, second) =
                    (String::from_utf8_lossy(symbol.name), self.objects[other].name, object.name);
                return Err(Error::input(format!(
                    "duplicate symbol `{name}`: it is defined in {first} and in {second}"
                )));
            }
            // Both mean the same. The linker would point the object's debug information at our code, so its own code stays.
            (_, Strong) | (Odr, WeakFunction) => *definition = Some((index, symbol.strength)),
            _ => {}
        }
        Ok(())
    }
}

fn is_runtime_call(name: &[u8]) -> bool {
    name.len() <= LONGEST_RUNTIME_CALL && str::from_utf8(name).is_ok_and(llathe_wasm::is_runtime_call)
}

//! The bitcode of a link as one graph of globals, and the part of it that the exports and other objects reach.

use std::collections::BTreeMap;

use llathe_driver::Error;
use llathe_ir::{Executor, Serial};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::{Arguments, Exported};
use super::resolve::Resolution;
use super::source::Source;
use super::summary::{Binding, Contents, Entry};

/// One global of one source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node {
    pub source: usize,
    pub id: u32,
}

pub(super) struct Program<'a> {
    pub sources: Vec<Source<'a>>,
    /// For each global of each source, the definition that a reference to it means, if that is in bitcode.
    meanings: Vec<Vec<Option<Node>>>,
    /// The definitions that have to keep their names, whatever the rest of the bitcode does.
    pub roots: FxHashSet<Node>,
    /// The definitions that only show what an object without bitcode defines.
    pub copies: FxHashSet<Node>,
    /// In order.
    pub reached: Vec<Node>,
}

impl<'a> Program<'a> {
    pub(super) fn new(sources: Vec<Source<'a>>, resolution: &Resolution<'_>, arguments: &Arguments) -> Self {
        let (mut named, mut roots, mut copies) = (FxHashMap::default(), FxHashSet::default(), FxHashMap::default());
        for (node, entry) in entries(&sources).filter(|(_, entry)| entry.binding != Binding::Declared) {
            let resolved = resolution.get(&entry.name);
            let is_exported = match arguments.exported {
                Exported::None => false,
                Exported::Visible => !entry.is_hidden,
                Exported::All => true,
            };
            match entry.binding {
                Binding::Local => roots.extend(entry.is_retained.then_some(node)),
                Binding::Plain | Binding::Odr if resolved.home() == Some(sources[node.source].index) => {
                    named.insert(&entry.name[..], node);
                    roots.extend((entry.is_retained || resolved.is_seen_outside || is_exported).then_some(node));
                }
                Binding::Odr | Binding::Copy if entry.is_copyable && !entry.is_aliased => {
                    _ = copies.entry(&entry.name[..]).or_insert(node)
                }
                _ => {}
            }
        }
        // The linker gives each reference to a wrapped name another meaning, so no copy shows what it will be.
        copies.retain(|name, _| !named.contains_key(name) && !arguments.is_wrapped(name));
        named.extend(&copies);
        let mut meanings = vec![Vec::new(); sources.len()];
        for (node, entry) in entries(&sources) {
            let meaning =
                if entry.binding == Binding::Local { Some(node) } else { named.get(&entry.name[..]).copied() };
            meanings[node.source].push(meaning);
        }
        let copies = copies.into_values().collect();
        Self { sources, meanings, roots, copies, reached: Vec::new() }
    }

    pub(super) fn entry(&self, node: Node) -> &Entry {
        &self.sources[node.source].summary.globals[node.id as usize]
    }

    /// Panics unless it has been reached.
    pub(super) fn contents(&self, node: Node) -> &Contents {
        self.entry(node).contents.as_ref().expect("the global has been read")
    }

    pub(super) fn meaning(&self, node: Node) -> Option<Node> {
        self.meanings[node.source][node.id as usize]
    }

    /// The globals of its own source that a definition names.
    pub(super) fn mentions(&self, node: Node) -> impl Iterator<Item = Node> {
        self.contents(node).references.iter().map(move |&id| Node { id, ..node })
    }

    /// The definitions that a definition needs. An alias needs the one beside it, even if another has taken its name.
    pub(super) fn uses(&self, node: Node) -> impl Iterator<Item = Node> {
        let is_alias = self.entry(node).is_alias;
        let beside = move |named: Node| is_alias && self.entry(named).binding != Binding::Declared;
        self.mentions(node).flat_map(move |named| self.meaning(named).into_iter().chain(beside(named).then_some(named)))
    }

    /// The definitions in bitcode that the linker would find, by their names.
    fn definitions(&self) -> FxHashMap<Vec<u8>, Node> {
        let chosen = entries(&self.sources).filter(|&(node, entry)| {
            entry.binding != Binding::Local && self.meaning(node) == Some(node) && !self.copies.contains(&node)
        });
        chosen.map(|(node, entry)| (entry.name.clone(), node)).collect()
    }

    /// Follows the references from the roots. Those that the summaries lack are read together, in waves.
    pub(super) fn reach(&mut self, executor: &dyn Executor) -> Result<(), Error> {
        let (mut reached, mut work) = (self.roots.clone(), Vec::from_iter(self.roots.iter().copied()));
        let mut definitions = None;
        let mut names: Vec<String> = self.sources.iter().flat_map(|it| it.summary.in_assembly.clone()).collect();
        while !work.is_empty() || !names.is_empty() {
            // The passes do not see what assembly names, so that has to stay as if it were exported.
            for name in names.drain(..) {
                let node = definitions.get_or_insert_with(|| self.definitions()).get(name.as_bytes()).copied();
                self.roots.extend(node);
                work.extend(node.filter(|&node| reached.insert(node)));
            }
            let (mut unread, mut wanted) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
            while let Some(node) = work.pop() {
                match &self.entry(node).contents {
                    Some(contents) => {
                        names.extend_from_slice(&contents.in_assembly);
                        work.extend(self.uses(node).filter(|&used| reached.insert(used)));
                    }
                    None => unread.push(node),
                }
            }
            unread.iter().for_each(|node| wanted.entry(node.source).or_default().push(node.id));
            self.read(wanted, executor)?;
            work = unread;
        }
        self.reached = reached.into_iter().collect();
        self.reached.sort_unstable();
        Ok(())
    }

    /// Opens each of these sources, and reads the definitions beside it.
    pub(super) fn read(&mut self, mut wanted: BTreeMap<usize, Vec<u32>>, executor: &dyn Executor) -> Result<(), Error> {
        let inner = if wanted.len() == 1 { executor } else { &Serial };
        let jobs =
            self.sources.iter_mut().enumerate().filter_map(|(index, source)| Some((source, wanted.remove(&index)?)));
        let read = |(source, mut ids): (&mut Source<'_>, Vec<u32>)| {
            ids.sort_unstable();
            ids.dedup();
            source.read(&ids, inner)
        };
        executor.map_largest_first(jobs, |job| job.1.len(), read).into_iter().collect()
    }
}

fn entries<'a>(sources: &'a [Source<'_>]) -> impl Iterator<Item = (Node, &'a Entry)> {
    let of_source = |(source, it): (usize, &'a Source<'_>)| {
        (0..).zip(&it.summary.globals).map(move |(id, entry)| (Node { source, id }, entry))
    };
    sources.iter().enumerate().flat_map(of_source)
}

//! Decides what goes into which module.
//!
//! Two graphs are walked. The calls of the module that is split tell which functions are needed. The relocations of the
//! module that it was made from tell which data and slots: the tools in between move and merge constants, but the same
//! bytes are read. Both walks stop at the entries, which those tools do not inline.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Part;
use super::linked::Linked;
use super::relocations::{Relocations, Symbol};

/// A smaller function is an entry only by its own name. It may have been merged with one that is far from its part.
const SMALLEST_ENTRY: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// Of the module that is split.
    Function(u32),
    Relocated(Symbol),
}

/// What one module holds.
#[derive(Default)]
pub struct Contents {
    pub functions: BTreeSet<u32>,
    pub slots: BTreeSet<u32>,
    /// Indices of [`Relocations::constants`].
    pub constants: BTreeSet<usize>,
}

pub struct Plan {
    pub main: Contents,
    pub parts: Vec<Contents>,
    /// The part of each function that is called from outside that part.
    pub entries: BTreeMap<u32, usize>,
    /// The parts that a call from the main module into each part may lead to, itself included.
    pub leads_to: Vec<BTreeSet<usize>>,
}

/// A function that a part's paths name, in both graphs.
#[derive(Clone, Copy)]
struct Border {
    part: usize,
    function: u32,
    original: u32,
}

impl Border {
    fn nodes(&self) -> [Node; 2] {
        [Node::Function(self.function), Node::Relocated(Symbol::Function(self.original))]
    }
}

struct Walk<'a> {
    linked: &'a Linked<'a>,
    relocations: &'a Relocations,
    borders: HashMap<Node, Border>,
    /// The borders that have been met from outside, and not yet followed.
    met: Vec<Border>,
}

pub fn plan(linked: &Linked<'_>, relocations: &Relocations, parts: &[Part]) -> Plan {
    let mut walk = Walk { linked, relocations, borders: borders(linked, relocations, parts), met: Vec::new() };
    // wasm-bindgen may fill slots of its own.
    let added =
        linked.slots.keys().map(|&slot| Symbol::Slot(slot)).filter(|it| !relocations.references.contains_key(it));
    let relocated = relocations.roots.iter().copied().chain(added).map(Node::Relocated);
    let keeper = parts.iter().position(|part| part.has_panic_places);
    let places: HashSet<_> = keeper.iter().flat_map(|_| panic_places(linked, relocations)).collect();
    // So that no other module takes them, they count as reached.
    let mut main = places.clone();
    walk.reach(linked.roots().map(Node::Function).chain(relocated).collect(), None, &HashSet::new(), &mut main);

    let from_main = walk.met.clone();

    // What two parts need is in both, so that neither needs the other.
    let (mut reached, mut entries) = (vec![HashSet::new(); parts.len()], BTreeMap::new());
    while let Some(border @ Border { part, function, .. }) = walk.met.pop() {
        if entries.insert(function, part).is_none() {
            walk.reach(border.nodes().into(), Some(part), &main, &mut reached[part]);
        }
    }
    main.retain(|node| !places.contains(node));
    if let Some(keeper) = keeper {
        walk.reach(places.into_iter().collect(), Some(keeper), &main, &mut reached[keeper]);
    }
    let borders = std::mem::take(&mut walk.borders);
    let leads_to = (0..parts.len()).map(|part| {
        let mut all = HashSet::new();
        walk.reach(
            from_main.iter().filter(|it| it.part == part).flat_map(Border::nodes).collect(),
            None,
            &HashSet::new(),
            &mut all,
        );
        borders.iter().filter(|it| all.contains(it.0)).map(|it| it.1.part).collect()
    });
    let parts = reached.iter().map(|it| contents(linked, it)).collect();
    Plan { main: contents(linked, &main), parts, entries, leads_to: leads_to.collect() }
}

impl Walk<'_> {
    fn reach(&mut self, mut work: Vec<Node>, part: Option<usize>, main: &HashSet<Node>, reached: &mut HashSet<Node>) {
        while let Some(node) = work.pop() {
            if let Some(&border) = self.borders.get(&node).filter(|it| Some(it.part) != part) {
                self.met.push(border);
            } else if !main.contains(&node) && reached.insert(node) {
                match node {
                    Node::Function(function) => {
                        work.extend(self.linked.callees[function as usize].iter().map(|&it| Node::Function(it)));
                    }
                    Node::Relocated(symbol) => {
                        let references = self.relocations.references.get(&symbol).into_iter().flatten();
                        work.extend(references.map(|&it| Node::Relocated(it)));
                        if let Symbol::Slot(slot) = symbol {
                            work.extend(self.linked.slots.get(&slot).map(|&it| Node::Function(it)));
                        }
                    }
                }
            }
        }
    }
}

/// Each `Location` of Rust: a pointer to the name of a file, its length, a line and a column.
fn panic_places<'a>(linked: &'a Linked<'a>, relocations: &'a Relocations) -> impl Iterator<Item = Node> + 'a {
    let is_file_name = |index: usize| {
        let end = relocations.constants[index].end;
        let before = |&(start, bytes): &(u32, &'a [u8])| bytes.get(..end.checked_sub(start)? as usize);
        linked.data.iter().filter_map(before).any(|bytes| bytes.ends_with(b".rs\0"))
    };
    let is_place = move |(symbol, references): &(&Symbol, &Vec<Symbol>)| match (symbol, references.as_slice()) {
        (Symbol::Constant(place), &[Symbol::Constant(file)]) => {
            relocations.constants[*place].len() == 16 && is_file_name(file)
        }
        _ => false,
    };
    relocations.references.iter().filter(is_place).map(|it| Node::Relocated(*it.0))
}

fn contents(linked: &Linked<'_>, nodes: &HashSet<Node>) -> Contents {
    let mut contents = Contents::default();
    for node in nodes {
        _ = match *node {
            Node::Function(function) => contents.functions.insert(function),
            Node::Relocated(Symbol::Slot(slot)) => linked.slots.contains_key(&slot) && contents.slots.insert(slot),
            Node::Relocated(Symbol::Constant(index)) => contents.constants.insert(index),
            Node::Relocated(Symbol::Function(_)) => false,
        };
    }
    contents
}

fn borders(linked: &Linked<'_>, relocations: &Relocations, parts: &[Part]) -> HashMap<Node, Border> {
    let mut originals = HashMap::<&str, Vec<u32>>::new();
    relocations.names.iter().for_each(|(&index, name)| originals.entry(renamed(name)).or_default().push(index));
    let mut unused: BTreeSet<_> = parts.iter().flat_map(|part| part.paths).collect();
    let mut borders = HashMap::new();
    for (name, &function) in &linked.names {
        let Some(&[original]) = originals.get(name).map(Vec::as_slice) else { continue };
        // In the newer mangling, a hash in brackets follows the name of a crate.
        let name: String = name.split(['[', ']']).filter(|word| !is_hash(word)).collect();
        let paths = parts.iter().enumerate().flat_map(|(index, part)| part.paths.iter().map(move |path| (index, path)));
        let Some((part, path)) = paths.filter(|it| is_within(&name, it.1)).max_by_key(|it| it.1.len()) else {
            continue;
        };
        let is_named = name[path.len()..].strip_prefix("::h").is_some_and(is_hash);
        if linked.body(function).is_none_or(|body| body.as_bytes().len() < SMALLEST_ENTRY && !is_named) {
            continue;
        }
        unused.remove(path);
        let border = Border { part, function, original };
        borders.extend(border.nodes().map(|it| (it, border)));
    }
    // Another compiler inlines other functions. The limits on the sizes tell whether that matters.
    unused.iter().for_each(|path| eprintln!("xtask: `{path}` is unused or was inlined, so it is not split off"));
    borders
}

/// A method of a trait counts as within the path of its type.
fn is_within(name: &str, path: &str) -> bool {
    let rest = name.trim_start_matches('<').strip_prefix(path);
    rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
}

fn is_hash(word: &str) -> bool {
    word.len() == 16 && u64::from_str_radix(word, 16).is_ok()
}

/// wasm-bindgen takes the hash off the name of an export.
fn renamed(name: &str) -> &str {
    name.rsplit_once('_').filter(|it| is_hash(it.1)).map_or(name, |it| it.0)
}

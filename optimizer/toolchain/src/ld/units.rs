//! Divides a program into units, each of which becomes one object and one entry of the cache.
//!
//! Each crate of Rust is a unit, so an edit leaves the others as they were. All other bitcode is one unit. A unit has only
//! what the program reaches, and keeps to itself what no other needs.

use std::collections::BTreeMap;

use llathe_passes::OptLevel;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::Arguments;
use super::imports;
use super::program::{Node, Program};
use super::source::Source;
use super::summary::Binding;

/// What becomes of a global in a unit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// It is local already, and stays so.
    Local,
    /// No other object needs it.
    Internal,
    /// It is the program's definition.
    Final,
    /// Another link or a loader may choose another definition if its linkage says so.
    Open,
    /// The linker redirects every reference to it.
    Wrapped,
    /// Another object defines it.
    Copy,
    /// Another definition has taken its name, but an alias still stands for it.
    Shadowed,
}

/// What a unit takes from one source.
pub(super) struct Share {
    pub source: usize,
    pub is_lent: bool,
    /// In order.
    pub globals: Vec<(u32, Role)>,
}

pub(super) struct Unit {
    pub name: String,
    pub level: OptLevel,
    pub shares: Vec<Share>,
    /// In instructions.
    pub size: usize,
}

/// The sources that are compiled together.
struct Group {
    sources: Vec<usize>,
    level: OptLevel,
    own: Vec<Node>,
    borrowed: Vec<Node>,
}

pub(super) fn divide(program: &Program<'_>, arguments: &Arguments) -> Vec<Unit> {
    let (mut groups, group_of) = group(&program.sources, arguments);
    program.reached.iter().for_each(|&node| groups[group_of[node.source]].own.push(node));
    let is_wrapped = |node| arguments.is_wrapped(&program.entry(node).name);
    let is_optimized: Vec<_> = groups.iter().map(|group| group.level != OptLevel::O0).collect();

    let mut shared = FxHashSet::default();
    for (index, group) in groups.iter_mut().enumerate() {
        let is_foreign = |node: Node| group_of[node.source] != index;
        if is_optimized[index] {
            let may_lend = |node: Node| is_foreign(node) && is_optimized[group_of[node.source]] && !is_wrapped(node);
            group.borrowed = imports::choose(program, &group.own, may_lend);
        }
        let used = group.own.iter().chain(&group.borrowed).flat_map(|&node| program.uses(node));
        shared.extend(used.filter(|&node| is_foreign(node)));
    }

    let role = |node: Node, is_lent: bool| match program.entry(node).binding {
        Binding::Local if program.entry(node).is_function || !shared.contains(&node) => Role::Local,
        _ if program.meaning(node) != Some(node) => Role::Shadowed,
        _ if is_lent || program.copies.contains(&node) => Role::Copy,
        Binding::Local => Role::Final,
        _ if is_wrapped(node) => Role::Wrapped,
        _ if !shared.contains(&node) && !program.roots.contains(&node) => Role::Internal,
        _ if arguments.is_partial => Role::Open,
        _ => Role::Final,
    };
    let unit = |group: Group| {
        // A source of which nothing is reached may still have custom sections.
        let mut shares: BTreeMap<_, Vec<_>> =
            group.sources.iter().map(|&source| ((false, source), Vec::new())).collect();
        for (nodes, is_lent) in [(&group.own, false), (&group.borrowed, true)] {
            for &node in nodes {
                shares.entry((is_lent, node.source)).or_default().push((node.id, role(node, is_lent)));
            }
        }
        let shares =
            shares.into_iter().map(|((is_lent, source), globals)| Share { source, is_lent, globals }).collect();
        let functions = group.own.iter().chain(&group.borrowed).filter(|&&node| program.entry(node).is_function);
        let size = functions.map(|&node| program.contents(node).size as usize).sum();
        Unit { name: program.sources[group.sources[0]].object.file.name.clone(), level: group.level, shares, size }
    };
    groups.into_iter().map(unit).collect()
}

/// What the sources of one group have in common.
#[derive(PartialEq, Eq, Hash)]
enum Kinship {
    Archive(usize),
    /// They are the crate that is being linked.
    Crate,
    /// Nothing is inlined into it, so it gains nothing from company. Under incremental compilation, few such sources change.
    Alone(usize),
    Rest,
}

/// The groups, and the index of each source's.
fn group(sources: &[Source<'_>], arguments: &Arguments) -> (Vec<Group>, Vec<usize>) {
    // The link has the level of its last crate, and a profile may set a higher one for the dependencies.
    let marked = sources.iter().filter(|source| source.summary.has_lifetime_markers).map(|source| source.object.file);
    let optimized: FxHashSet<usize> =
        marked.filter(|file| file.is_rust() && file.is_archive).map(|file| file.item).collect();
    let (mut groups, mut group_of, mut indices) = (Vec::<Group>::new(), Vec::new(), FxHashMap::default());
    for (index, source) in sources.iter().enumerate() {
        let file = source.object.file;
        let level = match arguments.level {
            OptLevel::O0 if optimized.contains(&file.item) && !arguments.is_one_unit => OptLevel::O2,
            level => level,
        };
        let kinship = match () {
            _ if arguments.is_one_unit || !file.is_rust() => Kinship::Rest,
            _ if level == OptLevel::O0 => Kinship::Alone(index),
            _ if file.is_archive => Kinship::Archive(file.item),
            _ => Kinship::Crate,
        };
        let group = *indices.entry(kinship).or_insert_with(|| {
            groups.push(Group { sources: Vec::new(), level, own: Vec::new(), borrowed: Vec::new() });
            groups.len() - 1
        });
        groups[group].sources.push(index);
        group_of.push(group);
    }
    // The standard library is the same for every profile, so it goes by the rest of the program.
    let is_users = |source: &&Source<'_>| !source.object.is_embedded();
    let usual = size_level(sources.iter().filter(is_users));
    for group in groups.iter_mut().filter(|group| group.level != OptLevel::O0) {
        let mut own = group.sources.iter().map(|&index| &sources[index]).filter(is_users).peekable();
        group.level = if own.peek().is_some() { size_level(own) } else { usual }.unwrap_or(group.level);
    }
    (groups, group_of)
}

/// No linker has a level for size, but the front end marks the functions.
fn size_level<'a>(sources: impl Iterator<Item = &'a Source<'a>>) -> Option<OptLevel> {
    let add = |sum: [usize; 3], source: &Source<'_>| {
        std::array::from_fn(|index| sum[index] + source.summary.functions[index])
    };
    let [all, small, smallest] = sources.fold([0; 3], add);
    (smallest * 2 > all).then_some(OptLevel::Oz).or((small * 2 > all).then_some(OptLevel::Os))
}

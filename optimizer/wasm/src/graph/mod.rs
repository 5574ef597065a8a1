//! Control-flow graphs over plain numbers, with their dominators and loops.
//!
//! Nodes are numbered in reverse postorder, so an edge leads backward exactly if its target is not above its source.

mod nesting;

pub(crate) use nesting::Nesting;

/// Stands for "no node" in tables of nodes.
pub(crate) const NONE: u32 = u32::MAX;

/// A list of numbers for each of a range of keys, in two flat arrays.
pub(crate) struct Groups {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Groups {
    /// Groups `(key, item)` pairs, keeping their order within each key.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![0; starts[keys + 1] as usize];
        pairs.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// The predecessors of each node, in ascending order and without repeats.
pub(crate) fn predecessors<'a>(successors: impl ExactSizeIterator<Item = &'a [u32]>) -> Groups {
    let count = successors.len();
    let mut last_source = vec![NONE; count];
    let mut edges = Vec::with_capacity(2 * count);
    for (source, targets) in (0..).zip(successors) {
        for &target in targets {
            if std::mem::replace(&mut last_source[target as usize], source) != source {
                edges.push((target, source));
            }
        }
    }
    Groups::new(count, edges.iter().copied())
}

/// The nodes that `entry` reaches, in reverse postorder. Of two successors, the first tends to come first.
pub(crate) fn reverse_postorder<'a>(count: usize, entry: u32, successors: impl Fn(u32) -> &'a [u32]) -> Vec<u32> {
    let mut seen = vec![false; count];
    let mut order = Vec::with_capacity(count);
    let mut path = vec![(entry, successors(entry).iter())];
    seen[entry as usize] = true;
    while let Some((node, rest)) = path.last_mut() {
        match rest.next_back() {
            Some(&next) if !std::mem::replace(&mut seen[next as usize], true) => {
                path.push((next, successors(next).iter()));
            }
            Some(_) => {}
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Disjoint sets of numbers.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The member that stands for the set of `item`.
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let above = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = above;
            item = above;
        }
        item
    }

    /// Puts the set that `root` stands for into that of `into`.
    pub fn attach(&mut self, root: u32, into: u32) {
        self.0[root as usize] = into;
    }
}

//! Path conditions as a tree of decisions. Where two paths meet, only what came after their fork chooses between
//! their values, so a branch around a value and a `select` of it give the same term.

use rustc_hash::FxHashMap;

use crate::terms::{Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path(u32);

impl Path {
    pub const ALWAYS: Self = Self(0);
}

#[derive(Clone, Copy)]
struct Decision {
    parent: Path,
    depth: u32,
    own: Term,
    /// This decision and all before it.
    whole: Term,
}

pub(super) struct Paths {
    decisions: Vec<Decision>,
    children: FxHashMap<(Path, Term), Path>,
}

impl Paths {
    pub fn new() -> Self {
        let root = Decision { parent: Path::ALWAYS, depth: 0, own: Term::TRUE, whole: Term::TRUE };
        Self { decisions: vec![root], children: FxHashMap::default() }
    }

    fn get(&self, path: Path) -> Decision {
        self.decisions[path.0 as usize]
    }

    pub fn condition(&self, path: Path) -> Term {
        self.get(path).whole
    }

    pub fn extend(&mut self, terms: &mut Terms, parent: Path, own: Term) -> Path {
        let Decision { depth, whole, .. } = self.get(parent);
        let narrower = terms.and(whole, own);
        if narrower == whole {
            return parent;
        }
        *self.children.entry((parent, own)).or_insert_with(|| {
            self.decisions.push(Decision { parent, depth: depth + 1, own, whole: narrower });
            Path(self.decisions.len() as u32 - 1)
        })
    }

    /// The last point that two paths share.
    pub fn fork(&self, terms: &mut Terms, mut a: Path, mut b: Path) -> Path {
        let depths = self.get(a).depth + self.get(b).depth;
        while a != b {
            if a.0 > b.0 { a = self.get(a).parent } else { b = self.get(b).parent }
        }
        terms.steps += u64::from(depths - 2 * self.get(a).depth) / 8;
        a
    }

    pub fn depth(&self, path: Path) -> u32 {
        self.get(path).depth
    }

    /// The path that is one of two which exclude each other, and a condition that there tells the first.
    pub fn join(&mut self, terms: &mut Terms, a: Path, b: Path) -> (Path, Term) {
        let fork = self.fork(terms, a, b);
        let [first, second] = [a, b].map(|end| {
            let ancestors = std::iter::successors(Some(end), |&path| Some(self.get(path).parent));
            let mut own: Vec<Term> =
                ancestors.take_while(|&path| path != fork).map(|path| self.get(path).own).collect();
            own.reverse();
            own
        });
        let is_plain_fork = first.first().zip(second.first()).is_some_and(|(&a, &b)| terms.are_opposite(a, b));
        let (selector, either) = if is_plain_fork {
            let rests = [&first, &second].map(|own| terms.all(own[1..].iter().copied()));
            (first[0], terms.ite(first[0], rests[0], rests[1]))
        } else {
            let [first, second] = [first, second].map(|own| terms.all(own));
            (first, terms.or(first, second))
        };
        (self.extend(terms, fork, either), selector)
    }
}

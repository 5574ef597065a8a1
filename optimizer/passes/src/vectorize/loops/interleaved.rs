//! Accesses to the fields of short records, such as the channels of a pixel: whole vectors are loaded or stored, and
//! shuffles sort their lanes.

use llathe_ir::{Builder, Type, Value};

use crate::analysis::dependence::MemRef;
use crate::loops::memory::PlainAccess;

const MAX_FIELDS: u64 = 4;

/// The loads or the stores of one array, by their index among the loop's accesses.
pub(super) struct Group {
    /// The first is always there. Only loads leave out others.
    pub fields: Vec<Option<usize>>,
}

impl Group {
    /// Loads happen with the first of them, and stores with the last.
    pub(super) fn place(&self, is_store: bool) -> Option<usize> {
        let members = self.fields.iter().flatten().copied();
        if is_store { members.max() } else { members.min() }
    }

    /// The cost of the accesses and shuffles, if a field's vector fills one register.
    pub(super) fn cost(&self, size: u64) -> u32 {
        let (count, used) = (self.fields.len() as u32, self.fields.iter().flatten().count() as u32);
        // Engines have single instructions for few shuffles of narrow lanes.
        let shuffle = if size < 4 { 4 } else { 2 };
        let sorting = match count {
            2 => used * shuffle,
            3 => used * (4 + shuffle),
            _ => (used + 2 * used.min(2)) * shuffle,
        };
        1 + count + sorting + u32::from(self.fields.last() == Some(&None))
    }
}

/// Groups those of the accesses that `may_move` admits.
pub(super) fn groups(mem_refs: &[MemRef], may_move: &dyn Fn(usize) -> bool) -> Vec<Group> {
    let field_count = |index: usize| {
        let (size, stride) = (mem_refs[index].access.size, u64::try_from(mem_refs[index].stride()?).ok()?);
        (size <= 4 && stride % size == 0 && (2..=MAX_FIELDS).contains(&(stride / size))).then_some(stride / size)
    };
    let field = |first: usize, other: usize| {
        let [a, b] = [first, other].map(|index| &mem_refs[index]);
        let gap = u64::try_from(a.address.as_ref()?.distance_to(b.address.as_ref()?)?).ok()?;
        let is_alike = (a.access.ty, a.access.is_store) == (b.access.ty, b.access.is_store) && gap % a.access.size == 0;
        is_alike.then_some(gap / a.access.size)
    };
    let mut left: Vec<usize> = (0..mem_refs.len()).filter(|&it| field_count(it).is_some() && may_move(it)).collect();
    let mut groups = Vec::new();
    while let Some(&any) = left.first() {
        let first = left.iter().copied().max_by_key(|&it| field(it, any)).unwrap_or(any);
        let member = |wanted| left.iter().copied().find(|&it| field(first, it) == Some(wanted));
        let fields: Vec<Option<usize>> = (0..field_count(first).unwrap_or(1)).map(member).collect();
        left.retain(|&it| !fields.contains(&Some(it)));
        let (group, PlainAccess { size, is_store, .. }) = (Group { fields }, mem_refs[first].access);
        let by_lane = 2 * 16 / size as usize * group.fields.iter().flatten().count();
        if (!is_store || !group.fields.contains(&None)) && group.cost(size) as usize <= by_lane {
            groups.push(group);
        }
    }
    groups
}

pub(super) fn shuffled(build: &mut Builder<'_, '_>, [a, b]: [Value; 2], lanes: impl Iterator<Item = u32>) -> Value {
    build.shuffle(a, b, &lanes.map(Some).collect::<Vec<_>>())
}

/// Takes each lane from the one of three vectors that `source` names for it.
fn blend(build: &mut Builder<'_, '_>, vectors: &[Value], lanes: u32, source: &dyn Fn(u32) -> u32) -> Value {
    let cx = build.ed.cx;
    (1..3).fold(vectors[0], |rest, index| {
        let mask: Vec<Value> = (0..lanes).map(|lane| (source(lane) == index).into()).collect();
        build.select(cx.aggregate(cx.vector_type(Type::I1, lanes), &mask), vectors[index as usize], rest)
    })
}

/// Which of three consecutive vectors has a field in this lane. Just one has, as `lanes` is a power of two.
fn holder(field: u32, lane: u32, lanes: u32) -> u32 {
    (0..3).find(|vector| (vector * lanes + lane) % 3 == field).unwrap_or(0)
}

/// The vector of each field, from the vectors as they lie in memory.
pub(super) fn unzip(build: &mut Builder<'_, '_>, vectors: &[Value], lanes: u32) -> Vec<Value> {
    let mut halves = |pair| [0, 1].map(|first| shuffled(build, pair, (0..lanes).map(|lane| 2 * lane + first)));
    match *vectors {
        [a, b] => halves([a, b]).into(),
        [a, b, c, d] => {
            let ([even, odd], [later_even, later_odd]) = (halves([a, b]), halves([c, d]));
            let ([first, third], [second, fourth]) = (halves([even, later_even]), halves([odd, later_odd]));
            vec![first, second, third, fourth]
        }
        _ => Vec::from_iter((0..3).map(|field| {
            let mixed = blend(build, vectors, lanes, &|lane| holder(field, lane, lanes));
            shuffled(build, [mixed; 2], (0..lanes).map(|record| (3 * record + field) % lanes))
        })),
    }
}

/// The reverse of [`unzip`].
pub(super) fn zip(build: &mut Builder<'_, '_>, fields: &[Value], lanes: u32) -> Vec<Value> {
    let mut merged =
        |pair| [0, lanes / 2].map(|first| shuffled(build, pair, (0..lanes).map(|it| first + it / 2 + it % 2 * lanes)));
    match *fields {
        [a, b] => merged([a, b]).into(),
        [a, b, c, d] => {
            let ([even, later_even], [odd, later_odd]) = (merged([a, c]), merged([b, d]));
            [merged([even, odd]), merged([later_even, later_odd])].concat()
        }
        _ => {
            let record = |field, lane| (holder(field, lane, lanes) * lanes + lane) / 3;
            let place = |(&vector, field)| shuffled(build, [vector; 2], (0..lanes).map(|lane| record(field, lane)));
            let placed: Vec<Value> = fields.iter().zip(0..).map(place).collect();
            (0..3).map(|vector| blend(build, &placed, lanes, &|lane| (vector * lanes + lane) % 3)).collect()
        }
    }
}

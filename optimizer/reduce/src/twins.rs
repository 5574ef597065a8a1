//! Two functions that are compared with each other, and where they are alike.

use llathe_ir::{Function, Global, Inst, Module, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};

use crate::references::reached_from;

pub(crate) struct Twins {
    pub functions: [Global; 2],
    /// The instructions that the two have in common. The rest is their difference, which stays.
    pub alike: Vec<[Inst; 2]>,
    /// What only one of them reaches, which is part of that difference.
    one_sided: FxHashSet<Global>,
}

impl Twins {
    pub fn find(module: &Module, names: &[String; 2]) -> Option<Self> {
        let [first, second] = names.each_ref().map(|name| module.cx.find_global(name));
        let functions = [first?, second.filter(|_| first != second)?];
        let [first, second] = functions.map(|id| reached_from(module, vec![id]));
        let one_sided = first.symmetric_difference(&second).copied().chain(functions).collect();
        let alike = match functions.map(|id| module.function(id)) {
            [Some(first), Some(second)] => align([first, second]),
            _ => Vec::new(),
        };
        Some(Self { functions, alike, one_sided })
    }

    /// Whether a change to this global alone would change one twin and not the other.
    pub fn is_one_sided(&self, id: Global) -> bool {
        self.one_sided.contains(&id)
    }
}

/// Matches instructions as a diff matches lines.
fn align(functions: [Function<'_>; 2]) -> Vec<[Inst; 2]> {
    let insts = functions.map(|f| f.insts().collect::<Vec<_>>());
    let mut numbers = FxHashMap::default();
    let [first, second] = functions.map(|f| {
        let number = |inst| {
            let shared = |&value: &Value| (value.is_const() || value.as_param().is_some()).then_some(value);
            let operands: Vec<_> = f.operands(inst).iter().map(shared).collect();
            let next = numbers.len();
            *numbers.entry((f.op(inst), f.flags(inst), f.result_type(inst), operands)).or_insert(next)
        };
        f.insts().map(number).collect::<Vec<_>>()
    });
    let mut pairs = Vec::new();
    for part in similar::capture_diff_slices(Algorithm::Patience, &first, &second) {
        if let DiffOp::Equal { old_index, new_index, len } = part {
            pairs.extend((0..len).map(|at| [insts[0][old_index + at], insts[1][new_index + at]]));
        }
    }
    // Two that look alike still differ if they use common values in other ways, as `a - b` and `b - a` do.
    let places = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).zip(0..).collect::<FxHashMap<Inst, u32>>());
    let sources = |side: usize, inst| {
        let (f, places) = (functions[side], &places[side]);
        f.body().operands(inst).iter().map(move |value| match value.kind() {
            ValueKind::Inst(source) => places.get(&source),
            ValueKind::Block(block) => places.get(&f.terminator(block)),
            _ => None,
        })
    };
    pairs.retain(|pair| sources(0, pair[0]).eq(sources(1, pair[1])));
    pairs
}

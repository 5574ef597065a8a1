//! Circuits for the operations on bit vectors, as clauses of the SAT solver. A word is its bits, the lowest first.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, lbool};
use llathe_ir::ApInt;
use rustc_hash::FxHashMap;

/// What a conflict counts as while the solver runs. Afterwards its propagations are counted too.
const STEPS_PER_CONFLICT: u64 = 200;
const STEPS_PER_CLAUSE: u64 = 3;

/// Stops the search after so many conflicts.
#[derive(Default)]
struct Patience(u64);

impl Callbacks for Patience {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub((kind == ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Mux(Lit, Lit, Lit),
    Majority(Lit, Lit, Lit),
}

pub(super) struct Circuits {
    sat: batsat::Solver<Patience>,
    truth: Lit,
    gates: FxHashMap<Gate, Lit>,
    clause: Vec<Lit>,
    clauses: u64,
}

impl Circuits {
    pub fn new() -> Self {
        let mut sat = batsat::Solver::new(Default::default(), Patience::default());
        let truth = Lit::new(sat.new_var_default(), true);
        sat.add_clause_reuse(&mut vec![truth]);
        Self { sat, truth, gates: FxHashMap::default(), clause: Vec::new(), clauses: 0 }
    }

    /// The work so far, which is the same on every machine.
    pub fn steps(&self) -> u64 {
        STEPS_PER_CLAUSE * self.clauses
            + STEPS_PER_CONFLICT / 4 * self.sat.num_conflicts()
            + self.sat.num_propagations()
    }

    pub fn size(&self) -> u32 {
        self.sat.num_vars()
    }

    /// Whether the clauses can hold together with `assumptions`, if about so many steps tell.
    pub fn solve(&mut self, assumptions: &[Lit], steps: u64) -> Option<bool> {
        self.sat.cb_mut().0 = steps / (STEPS_PER_CONFLICT + u64::from(self.size()) / 16) + 1;
        let answer = self.sat.solve_limited(assumptions);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// A bit's value in the last solution.
    pub fn is_set(&self, bit: Lit) -> bool {
        self.sat.value_lit(bit) == lbool::TRUE
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.sat.new_var_default(), true)
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    pub fn word(&self, value: &ApInt) -> Vec<Lit> {
        (0..value.width()).map(|index| self.constant(value.bit(index))).collect()
    }

    pub fn require(&mut self, any_of: &[Lit]) {
        self.clauses += 1;
        self.clause.clear();
        self.clause.extend_from_slice(any_of);
        self.sat.add_clause_reuse(&mut self.clause);
    }

    /// Makes two words equal wherever `condition` holds.
    pub fn equate(&mut self, condition: Lit, a: &[Lit], b: &[Lit]) {
        for (&a, &b) in a.iter().zip(b) {
            self.require(&[!condition, !a, b]);
            self.require(&[!condition, a, !b]);
        }
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(&out) = self.gates.get(&gate) {
            return out;
        }
        let out = self.fresh();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Mux(c, a, b) => &[&[!c, !a, out], &[!c, a, !out], &[c, !b, out], &[c, b, !out]],
            Gate::Majority(a, b, c) => {
                &[&[!a, !b, out], &[!a, !c, out], &[!b, !c, out], &[a, b, !out], &[a, c, !out], &[b, c, !out]]
            }
        };
        clauses.iter().for_each(|clause| self.require(clause));
        self.gates.insert(gate, out);
        out
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match (a.min(b), a.max(b)) {
            (a, b) if a == self.truth || a == b => b,
            (a, b) if a == !self.truth || a == !b => !self.truth,
            (a, b) => self.gate(Gate::And(a, b)),
        }
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let positive = |bit: Lit| Lit::new(bit.var(), true);
        let out = match (positive(a.min(b)), positive(a.max(b))) {
            (a, b) if a == b => !self.truth,
            (a, b) if a == self.truth => !b,
            (a, b) => self.gate(Gate::Xor(a, b)),
        };
        if a.sign() == b.sign() { out } else { !out }
    }

    pub fn mux(&mut self, condition: Lit, yes: Lit, no: Lit) -> Lit {
        match () {
            () if condition == self.truth || yes == no => yes,
            () if condition == !self.truth => no,
            () if no == !self.truth => self.and(condition, yes),
            () if yes == !self.truth => self.and(!condition, no),
            () if no == self.truth || yes == self.truth => !self.mux(condition, !yes, !no),
            () => self.gate(Gate::Mux(condition, yes, no)),
        }
    }

    fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let (a, b, c) = (a.min(b).min(c), a.max(b).min(a.min(b).max(c)), a.max(b).max(c));
        match () {
            () if a == b || b == c => b,
            () if a == !b => c,
            () if b == !c => a,
            () if a == self.truth => !self.and(!b, !c),
            () if a == !self.truth => self.and(b, c),
            () => self.gate(Gate::Majority(a, b, c)),
        }
    }

    pub fn select(&mut self, condition: Lit, yes: &[Lit], no: &[Lit]) -> Vec<Lit> {
        yes.iter().zip(no).map(|(&yes, &no)| self.mux(condition, yes, no)).collect()
    }

    pub fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let mut differences: Vec<Lit> = a.iter().zip(b).map(|(&a, &b)| self.xor(a, b)).collect();
        let out = self.fresh();
        differences.iter().for_each(|&differs| self.require(&[!out, !differs]));
        differences.push(out);
        self.require(&differences);
        out
    }

    pub fn less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(!self.truth, |below, (&a, &b)| self.majority(!a, b, below))
    }

    /// Adds or subtracts `b` in place, and gives the carry: for a subtraction, whether nothing was borrowed.
    pub fn accumulate(&mut self, sum: &mut [Lit], b: &[Lit], subtracts: bool) -> Lit {
        sum.iter_mut().zip(b).fold(self.constant(subtracts), |carry, (a, &b)| {
            let (b, old) = (if subtracts { !b } else { b }, *a);
            let half = self.xor(old, b);
            *a = self.xor(half, carry);
            self.majority(old, b, carry)
        })
    }

    /// Adds a multiple of `a` in place. A run of ones in the factor costs one subtraction and one addition.
    pub fn add_multiple(&mut self, sum: &mut [Lit], a: &[Lit], factor: &ApInt) {
        let mut carry = false;
        for index in 0..factor.width() {
            if factor.bit(index) != carry {
                carry = index + 1 < factor.width() && factor.bit(index + 1);
                self.accumulate(&mut sum[index as usize..], a, carry);
            }
        }
    }

    pub fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Vec<Lit> {
        let mut product = vec![!self.truth; a.len()];
        for (index, &bit) in b.iter().enumerate() {
            let row: Vec<Lit> = a[..a.len() - index].iter().map(|&a| self.and(a, bit)).collect();
            self.accumulate(&mut product[index..], &row, false);
        }
        product
    }

    /// The quotient and remainder, by long division.
    pub fn divide(&mut self, a: &[Lit], b: &[Lit]) -> [Vec<Lit>; 2] {
        // Whether the divisor has no bit at or above each position.
        let mut is_short = vec![self.truth; a.len() + 1];
        for index in (0..a.len()).rev() {
            is_short[index] = self.and(is_short[index + 1], !b[index]);
        }
        let (mut quotient, mut rest) = (a.to_vec(), Vec::new());
        for index in (0..a.len()).rev() {
            rest.insert(0, a[index]);
            let mut less = rest.clone();
            let is_enough = self.accumulate(&mut less, b, true);
            quotient[index] = self.and(is_enough, is_short[rest.len()]);
            rest = self.select(quotient[index], &less, &rest);
        }
        [quotient, rest]
    }

    /// Shifts towards the lowest bit, and shifts `fill` in.
    pub fn shift_down(&mut self, a: &[Lit], amount: &[Lit], fill: Lit) -> Vec<Lit> {
        let stages = (a.len().next_power_of_two().ilog2() as usize).min(amount.len());
        let mut word = a.to_vec();
        for (stage, &bit) in amount[..stages].iter().enumerate() {
            let moved: Vec<Lit> = (0..a.len()).map(|index| *word.get(index + (1 << stage)).unwrap_or(&fill)).collect();
            word = self.select(bit, &moved, &word);
        }
        let is_near = amount[stages..].iter().fold(self.truth, |all, &bit| self.and(all, !bit));
        self.select(is_near, &word, &vec![fill; a.len()])
    }
}

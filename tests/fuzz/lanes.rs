//! The loop bodies and sums that the vectorizers have forms of their own for.

use super::statements::{Statements, TYPES, Ty};

const I32: Ty = TYPES[0];

impl Statements {
    /// A part of the body of a loop whose `index` is below 24.
    pub(super) fn vector_idiom(&mut self, index: &str) {
        match self.random.below(4) {
            0 => self.search(index),
            1 => self.records(index),
            _ => {
                let (narrow, extension) = (self.narrow_type(), self.pick(&["zext", "zext", "sext"]));
                let leaves = [0; 2].map(|_| {
                    let value = self.read_nearby(narrow, index);
                    self.emit(format!("{extension} {narrow} {value} to i32"))
                });
                let depth = self.pick(&[1, 1, 2, 3]);
                let value = self.promoted(&leaves, depth);
                if self.random.one_in(3) {
                    return self.accumulate(I32, &value);
                }
                let stored = if self.random.one_in(4) { self.narrow_type() } else { narrow };
                let (value, place) = (self.convert(&value, I32, stored), self.nearby(stored, index));
                self.line(format!("store {stored} {value}, ptr {place}, align 1"));
            }
        }
    }

    fn narrow_type(&mut self) -> Ty {
        Ty { bits: self.pick(&[8, 8, 16]), lanes: 1 }
    }

    fn extremum(&mut self, name: &str, a: &str, b: &str) -> String {
        self.emit(format!("call i32 @llvm.{name}(i32 {a}, i32 {b})"))
    }

    /// Arithmetic on narrow numbers in `i32`, as C does it.
    fn promoted(&mut self, leaves: &[String; 2], depth: u32) -> String {
        let operand = |this: &mut Self, side: usize| match this.random.below(6) {
            0 => this.pick(&[1, 3, 77, 127, 128, 255, 256, -1, -128, 32767, 65535]).to_string(),
            1..=3 if depth > 1 => this.promoted(leaves, depth - 1),
            _ => leaves[side].clone(),
        };
        let (a, b) = (operand(self, 0), operand(self, 1));
        let flags = if self.wild { self.pick(&["", "nsw", "nuw"]) } else { "" };
        let result = self.binary(&["add", "add", "sub", "sub", "mul"], flags, I32, &a, &b);
        match self.random.below(10) {
            0 => self.binary(&["and", "or", "xor"], "", I32, &result, &b),
            1 => {
                let amount = self.pick(&["1", "4", "7", "8", "15", "16", "24"]);
                self.binary(&["shl", "lshr", "ashr"], "", I32, &result, amount)
            }
            2 => {
                let rounded = self.binary(&["add"], flags, I32, &result, "1");
                self.binary(&["lshr", "ashr"], "", I32, &rounded, "1")
            }
            3 => self.emit(format!("call i32 @llvm.abs(i32 {result}, i1 false)")),
            4..=6 => {
                let (least, most) = self.pick(&[(0, 255), (0, 255), (-128, 127), (0, 65535), (-32768, 32767), (0, 99)]);
                let mut limits = [("smax", least), (self.pick(&["smin", "smin", "umin"]), most)];
                limits.rotate_left(self.random.index(2));
                let limits = &limits[usize::from(self.random.one_in(4))..];
                limits.iter().fold(result, |value, (name, bound)| self.extremum(name, &value, &bound.to_string()))
            }
            7 => {
                let condition = self.compare(I32, &result, &b);
                self.emit(format!("select i1 {condition}, i32 {a}, i32 {result}"))
            }
            _ => result,
        }
    }

    /// Loads some fields of a record, and stores all or most of another's.
    fn records(&mut self, index: &str) {
        let ty = Ty { bits: self.pick(&[8, 16, 32]), lanes: 1 };
        let fields = |this: &mut Self, share: u64| {
            let (base, count, skipped) =
                (this.pick(&["@memory", "%other"]), this.pick(&[1, 2, 3, 4]), this.pick(&[0, 0, 1, 30]));
            let first = this.emit(format!("mul nuw nsw i32 {index}, {count}"));
            let mut kept: Vec<u32> = (0..count).filter(|_| !this.random.one_in(share)).collect();
            if this.random.one_in(3) {
                kept.reverse();
            }
            let place = |field| {
                let at = this.emit(format!("add nuw nsw i32 {first}, {}", field + skipped));
                this.element(ty, base, &at)
            };
            kept.into_iter().map(place).collect::<Vec<_>>()
        };
        let mut leaves = vec![self.variable(ty)];
        leaves.extend(fields(self, 4).into_iter().map(|place| self.emit(format!("load {ty}, ptr {place}, align 1"))));
        for place in fields(self, 12) {
            let depth = self.pick(&[0, 0, 1]);
            let value = self.expression(ty, &leaves, depth);
            self.line(format!("store {ty} {value}, ptr {place}, align 1"));
        }
    }

    /// Keeps the best element in one slot, its index in another, or both. Few bits make for ties.
    fn search(&mut self, index: &str) {
        let value = self.read_nearby(I32, index);
        let (mask, is_float) = (self.pick(&["-1", "-2147483645", "-2147483648", "-8388608"]), self.random.one_in(2));
        let (mut value, slot) = (self.binary(&["and"], "", I32, &value, mask), self.pick(&["%s0", "%s1"]));
        let ty = if is_float { "float" } else { "i32" };
        if is_float {
            value = self.emit(format!("bitcast i32 {value} to float"));
        }
        let best = self.emit(format!("load {ty}, ptr {slot}"));
        let (a, b) = if self.random.one_in(2) { (&value, &best) } else { (&best, &value) };
        let predicate = self.pick(&["olt", "ogt", "ole", "oge", "ult", "uge"]);
        let condition =
            if is_float { self.emit(format!("fcmp {predicate} float {a}, {b}")) } else { self.compare(I32, a, b) };
        let updates =
            [(ty, slot, value, best), ("i32", if slot == "%s0" { "%s1" } else { "%s0" }, index.into(), String::new())];
        let is_inverted = self.random.one_in(2);
        for (ty, slot, new, mut old) in updates {
            if self.random.one_in(4) {
                continue;
            } else if old.is_empty() {
                old = self.emit(format!("load i32, ptr {slot}"));
            }
            let (yes, no) = if is_inverted { (old, new) } else { (new, old) };
            let next = self.emit(format!("select i1 {condition}, {ty} {yes}, {ty} {no}"));
            self.line(format!("store {ty} {next}, ptr {slot}"));
        }
    }

    /// A sum or the like in straight-line code, with a store among its terms at times.
    pub(super) fn like_terms(&mut self) {
        let (ty, operator) = (self.element_type(), self.pick(&["add", "add", "xor", "or", "mul", "smax", "umin"]));
        let (inner, extension, mut total) =
            (self.pick(&["", "mul", "sub"]), self.pick(&["zext", "sext"]), self.variable(I32));
        for lane in 0..self.pick(&[4, 8, 11, 16, 33]) {
            let [a, b] = ["@memory", "%other"].map(|base| {
                let place = self.element(ty, base, &lane.to_string());
                let value = self.emit(format!("load {ty}, ptr {place}, align 1"));
                self.emit(super::statements::resize(&value, ty, I32, extension))
            });
            let term = if inner.is_empty() { a } else { self.binary(&[inner], "", I32, &a, &b) };
            total = match operator {
                "smax" | "umin" => self.extremum(operator, &total, &term),
                _ => self.binary(&[operator], "", I32, &total, &term),
            };
            if self.random.one_in(40) {
                self.line("store i8 5, ptr %other");
            }
        }
        self.accumulate(I32, &total);
    }
}

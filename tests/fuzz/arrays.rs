//! Loops over arrays that may overlap, and runs of like statements, for the loop passes and the vectorizers.

use super::statements::{Statements, TYPES, Ty};

const I32: Ty = TYPES[0];

impl Statements {
    pub(super) fn array_code(&mut self) {
        match self.random.below(8) {
            0 => self.like_statements(),
            1 => self.like_terms(),
            _ => self.array_loop(None),
        }
    }

    pub(super) fn element_type(&mut self) -> Ty {
        Ty { bits: self.pick(&[8, 16, 32, 32, 64]), lanes: 1 }
    }

    pub(super) fn element(&mut self, ty: Ty, base: &str, index: &str) -> String {
        self.emit(format!("getelementptr inbounds {ty}, ptr {base}, i32 {index}"))
    }

    /// An element near `index`, which is below 24.
    pub(super) fn nearby(&mut self, ty: Ty, index: &str) -> String {
        let (base, offset) = (self.pick(&["@memory", "%other"]), self.pick(&[0, 0, 1, 2, 5, 30]));
        let index = match self.random.below(8) {
            0 => self.emit(format!("shl nuw nsw i32 {index}, 1")),
            1 => self.emit(format!("sub nuw nsw i32 24, {index}")),
            2 => "3".into(),
            _ => index.into(),
        };
        let index = self.emit(format!("add nuw nsw i32 {index}, {offset}"));
        self.element(ty, base, &index)
    }

    pub(super) fn read_nearby(&mut self, ty: Ty, index: &str) -> String {
        let stored = if self.random.one_in(3) { self.element_type() } else { ty };
        let place = self.nearby(stored, index);
        let value = self.emit(format!("load {stored}, ptr {place}, align 1"));
        self.convert(&value, stored, ty)
    }

    fn like_statements(&mut self) {
        let (ty, operator, [from, to]) =
            (self.element_type(), self.pick(&["add", "mul", "xor"]), [0; 2].map(|_| self.pick(&[0, 1, 20])));
        let (base, is_constant) = (self.pick(&["@memory", "%other"]), self.random.one_in(2));
        let operand = self.variable(ty);
        for lane in 0..self.pick(&[2, 4, 4, 8, 9]) {
            let source = self.element(ty, "@memory", &(from + lane).to_string());
            let value = self.emit(format!("load {ty}, ptr {source}, align 1"));
            let operand = if is_constant { self.constant(ty) } else { operand.clone() };
            let result = self.binary(&[operator], "", ty, &value, &operand);
            let target = self.element(ty, base, &(to + lane).to_string());
            self.line(format!("store {ty} {result}, ptr {target}, align 1"));
        }
    }

    /// A loop of fewer than 24 rounds, as a front end writes it. `outer` is the index of the loop around it.
    fn array_loop(&mut self, outer: Option<&str>) {
        let (label, ty) = (self.name(), self.element_type());
        let count = if self.random.one_in(3) {
            self.pick(&[0, 1, 4, 16, 23]).to_string()
        } else {
            let value = self.variable(I32);
            let value = self.emit(format!("freeze i32 {value}"));
            self.emit(format!("urem i32 {value}, 24"))
        };
        let (counter, is_down) = (self.pick(&[I32, I32, TYPES[2], TYPES[5]]), self.random.one_in(4));
        let (count, invariant) = (self.convert(&count, I32, counter), self.variable(ty));
        let (first, last, step) = if is_down { (&*count, "0", -1) } else { ("0", &*count, 1) };
        let predicate = self.pick(if is_down { &["ne", "sgt", "ugt"] } else { &["ne", "slt", "ult"] });
        self.text += &format!(
            "  br label %{label}.before\n{label}.before:\n  br label %{label}.test\n{label}.test:
  %{label}.i = phi {counter} [ {first}, %{label}.before ], [ %{label}.next, %{label}.step ]
  %{label}.more = icmp {predicate} {counter} %{label}.i, {last}
  br i1 %{label}.more, label %{label}.body, label %{label}.done\n{label}.body:\n"
        );
        let index = self.convert(&format!("%{label}.i"), counter, I32);
        let mut leaves = vec![self.read_nearby(ty, &index), self.read_nearby(ty, outer.unwrap_or(&index)), invariant];
        if self.random.one_in(3) {
            leaves.push(self.convert(&index, I32, ty));
        }
        if self.random.one_in(3) {
            let (other, target) = (self.expression(ty, &leaves, 0), self.pick(&["step", "step", "done"]));
            let side = self.pick(&[0, 0, 2]);
            let condition = self.compare(ty, &leaves[side], &other);
            let condition = self.emit(format!("freeze i1 {condition}"));
            self.text += &format!("  br i1 {condition}, label %{label}.{target}, label %{label}.then\n{label}.then:\n");
        }
        for _ in 0..1 + self.random.below(2) {
            let depth = self.pick(&[0, 1, 2]);
            let value = self.expression(ty, &leaves, depth);
            match self.random.below(14) {
                0 if outer.is_none() => self.array_loop(Some(&index)),
                0..=2 => self.accumulate(ty, &value),
                3..=8 => self.vector_idiom(&index),
                _ => {
                    let place = self.nearby(ty, &index);
                    self.line(format!("store {ty} {value}, ptr {place}, align 1"));
                }
            }
        }
        // The hint asks for vectors whatever they cost.
        let (flags, hint) = (self.pick(&["", "nsw"]), self.pick(&["", ", !llvm.loop !0", ", !llvm.loop !2"]));
        self.text += &format!(
            "  br label %{label}.step\n{label}.step:\n  %{label}.next = add {flags} {counter} %{label}.i, {step}\n  br label %{label}.test{hint}\n{label}.done:\n"
        );
    }

    pub(super) fn accumulate(&mut self, ty: Ty, value: &str) {
        let slot = self.pick(&[0, 1, 2, 5, 6]);
        let total = TYPES[slot];
        let (value, old) = (self.convert(value, ty, total), self.emit(format!("load {total}, ptr %s{slot}")));
        let new = match self.pick(&["", "", "", "smax", "umin", "last"]) {
            "" => self.binary(&["add", "add", "sub", "xor", "or", "mul"], "", total, &old, &value),
            "last" => value,
            name => self.emit(format!("call {total} @llvm.{name}({total} {old}, {total} {value})")),
        };
        self.line(format!("store {total} {new}, ptr %s{slot}"));
    }
}

//! The statements of random programs. None has undefined behaviour, and none gives poison unless the program is wild.

use std::fmt;

use llathe_ir::Random;

/// The size of `@memory`. `%other` points to at least half of it.
pub const MEMORY: u64 = 1024;

/// An integer, or with more than one lane a vector of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Ty {
    pub bits: u32,
    pub lanes: u32,
}

const fn ty(bits: u32, lanes: u32) -> Ty {
    Ty { bits, lanes }
}

/// The type of each slot.
pub const TYPES: [Ty; 14] = [
    ty(32, 1),
    ty(32, 1),
    ty(64, 1),
    ty(1, 1),
    ty(5, 1),
    ty(8, 1),
    ty(16, 1),
    ty(41, 1),
    ty(100, 1),
    ty(32, 4),
    ty(8, 16),
    ty(16, 4),
    ty(64, 2),
    ty(7, 3),
];

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lanes == 1 { write!(f, "i{}", self.bits) } else { write!(f, "<{} x i{}>", self.lanes, self.bits) }
    }
}

pub fn resize(value: &str, from: Ty, to: Ty, extension: &str) -> String {
    let cast = if from.bits > to.bits {
        "trunc"
    } else if from.bits < to.bits {
        extension
    } else {
        "bitcast"
    };
    format!("{cast} {from} {value} to {to}")
}

impl Ty {
    fn whole(self) -> Self {
        ty(self.bits * self.lanes, 1)
    }

    #[allow(clippy::wrong_self_convention)]
    pub fn from_i64(self, value: &str, name: &str) -> String {
        format!(
            "  {name}.w = {}\n  {name} = bitcast {} {name}.w to {self}\n",
            resize(value, ty(64, 1), self.whole(), "sext"),
            self.whole()
        )
    }

    pub fn to_i64(self, value: &str, name: &str) -> String {
        let whole = self.whole();
        let folded = format!(
            "  {name}.w = bitcast {self} {value} to {whole}\n  {name}.h = lshr {whole} {name}.w, {}\n",
            whole.bits / 2
        );
        format!(
            "{folded}  {name}.x = add {whole} {name}.w, {name}.h\n  {name} = {}\n",
            resize(&format!("{name}.x"), whole, ty(64, 1), "zext")
        )
    }
}

pub struct Statements {
    pub random: Random,
    pub(super) wild: bool,
    names: u32,
    pub(super) text: String,
}

impl Statements {
    pub fn new(random: Random, wild: bool) -> Self {
        Self { random, wild, names: 0, text: String::new() }
    }

    pub(super) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.random.pick(items)
    }

    pub(super) fn name(&mut self) -> String {
        self.names += 1;
        format!("t{}", self.names)
    }

    pub(super) fn line(&mut self, text: impl fmt::Display) {
        self.text += &format!("  {text}\n");
    }

    pub(super) fn emit(&mut self, text: impl fmt::Display) -> String {
        let name = format!("%{}", self.name());
        self.line(format_args!("{name} = {text}"));
        name
    }

    fn splat(ty: Ty, number: i64) -> String {
        let unused = 64 - ty.bits.min(64);
        let number = number << unused >> unused;
        if ty.lanes == 1 { number.to_string() } else { format!("splat (i{} {number})", ty.bits) }
    }

    pub(super) fn constant(&mut self, ty: Ty) -> String {
        let edge = 1i64 << self.random.below(ty.bits.min(64).into());
        let choices = [0, 1, -1, 2, 3, 7, edge, edge.wrapping_sub(1), edge.wrapping_neg(), self.random.bits() as i64];
        Self::splat(ty, self.pick(&choices))
    }

    /// The value of a slot, as any type.
    pub(super) fn variable(&mut self, wanted: Ty) -> String {
        let is_alike = |slot: &usize| TYPES[*slot].lanes == wanted.lanes;
        let slot = self.pick(&(0..TYPES.len()).filter(is_alike).collect::<Vec<_>>());
        let value = self.emit(format!("load {}, ptr %s{slot}", TYPES[slot]));
        self.convert(&value, TYPES[slot], wanted)
    }

    pub(super) fn convert(&mut self, value: &str, from: Ty, to: Ty) -> String {
        let extension = self.pick(&["sext", "zext"]);
        if from == to { value.into() } else { self.emit(resize(value, from, to, extension)) }
    }

    /// A computation on `leaves`, or if there are none on slots.
    pub(super) fn expression(&mut self, ty: Ty, leaves: &[String], depth: u32) -> String {
        if depth == 0 || self.random.one_in(6) {
            return match leaves.get(self.random.index(leaves.len())).cloned() {
                _ if self.random.one_in(4) => self.constant(ty),
                Some(leaf) => leaf,
                None => self.variable(ty),
            };
        }
        let [a, b] = [0; 2].map(|_| self.expression(ty, leaves, depth - 1));
        let flags = if self.wild { self.pick(&["", "", "nsw", "nuw"]) } else { "" };
        match self.random.below(14) {
            0..=2 => self.binary(&["add", "sub", "mul"], flags, ty, &a, &b),
            3 | 4 => self.binary(&["and", "or", "xor"], "", ty, &a, &b),
            5 | 6 if ty.bits > 2 => {
                let amount = self.emit(format!("urem {ty} {b}, {}", Self::splat(ty, ty.bits.into())));
                self.binary(&["shl", "lshr", "ashr"], "", ty, &a, &amount)
            }
            7 if ty.bits > 2 => {
                let b = self.emit(format!("freeze {ty} {b}"));
                let positive = self.emit(format!("lshr {ty} {b}, {}", Self::splat(ty, 1)));
                let divisor = self.emit(format!("or {ty} {positive}, {}", Self::splat(ty, 1)));
                self.binary(&["udiv", "sdiv", "urem", "srem"], "", ty, &a, &divisor)
            }
            8 => {
                let name = self.pick(&["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]);
                self.emit(format!("call {ty} @llvm.{name}({ty} {a}, {ty} {b})"))
            }
            9 => match self.pick(&["ctpop", "bitreverse", "ctlz", "cttz", "abs", "fshl", "fshr"]) {
                name @ ("ctpop" | "bitreverse") => self.emit(format!("call {ty} @llvm.{name}({ty} {a})")),
                name @ ("fshl" | "fshr") => self.emit(format!("call {ty} @llvm.{name}({ty} {a}, {ty} {b}, {ty} {b})")),
                name => self.emit(format!("call {ty} @llvm.{name}({ty} {a}, i1 false)")),
            },
            10 => {
                let other = Ty { bits: self.pick(&[1, 8, 16, 32, 64]), ..ty };
                let [a, b] = [a, b].map(|value| self.convert(&value, ty, other));
                let result = self.binary(&["add", "mul", "sub"], flags, other, &a, &b);
                self.convert(&result, other, ty)
            }
            11 if ty.bits <= 32 => self.floating(ty, &a, &b),
            _ => {
                let (condition, other) = (self.compare(ty, &a, &b), self.expression(ty, leaves, depth - 1));
                self.emit(format!("select {} {condition}, {ty} {a}, {ty} {other}", Ty { bits: 1, ..ty }))
            }
        }
    }

    pub(super) fn binary(&mut self, operators: &[&str], flags: &str, ty: Ty, a: &str, b: &str) -> String {
        let operator = self.pick(operators);
        self.emit(format!("{operator} {flags} {ty} {a}, {b}"))
    }

    pub(super) fn compare(&mut self, ty: Ty, a: &str, b: &str) -> String {
        let predicate = self.pick(&["eq", "ne", "ult", "ule", "ugt", "slt", "sge", "sgt"]);
        self.emit(format!("icmp {predicate} {ty} {a}, {b}"))
    }

    fn floating(&mut self, ty: Ty, a: &str, b: &str) -> String {
        let float = self.pick(&["float", "double"]);
        let float = if ty.lanes == 1 { float.into() } else { format!("<{} x {float}>", ty.lanes) };
        let [a, b] = [a, b].map(|value| self.emit(format!("sitofp {ty} {value} to {float}")));
        let operator = self.pick(&["fadd", "fsub", "fmul", "fdiv"]);
        let result = self.emit(format!("{operator} {float} {a}, {b}"));
        self.emit(format!("call {ty} @llvm.fptosi.sat({float} {result})"))
    }

    /// A pointer with 16 bytes behind it.
    fn place(&mut self) -> String {
        let base = self.pick(&["@memory", "%other", "%local", "%local"]);
        let offset = if self.random.one_in(3) {
            let index = self.variable(TYPES[0]);
            self.emit(format!("and i32 {index}, 15"))
        } else {
            self.pick(&[0, 1, 4, 8, 16]).to_string()
        };
        self.emit(format!("getelementptr inbounds i8, ptr {base}, i32 {offset}"))
    }

    /// `function` is the number of the function that the statement is in.
    pub fn statement(&mut self, function: u64) -> String {
        let slot = self.random.below(TYPES.len() as u64) as usize;
        let (ty, whole) = (TYPES[slot], self.pick(&[ty(8, 1), ty(16, 1), ty(32, 1), ty(64, 1), ty(32, 4)]));
        let result = match self.random.below(16) {
            0 | 1 => {
                let (value, place) = (self.expression(whole, &[], 1), self.place());
                self.line(format!("store {whole} {value}, ptr {place}, align 1"));
                None
            }
            2 | 3 if whole.lanes == ty.lanes => {
                let place = self.place();
                let value = self.emit(format!("load {whole}, ptr {place}, align 1"));
                Some(self.convert(&value, whole, ty))
            }
            4 => {
                let (to, from, len) = (self.place(), self.place(), self.pick(&[0, 1, 4, 7, 8, 16]));
                let (name, source) =
                    if self.random.one_in(3) { ("memset", "i8 90".into()) } else { ("memmove", format!("ptr {from}")) };
                self.line(format!("call void @llvm.{name}(ptr {to}, {source}, i32 {len}, i1 false)"));
                None
            }
            5 => {
                let value = self.across_functions(function);
                let name = format!("%{}", self.name());
                self.text += &ty.from_i64(&value, &name);
                Some(name)
            }
            6 if ty.lanes > 1 => Some(self.across_lanes(ty)),
            7..=9 => {
                self.array_code();
                None
            }
            _ => Some(self.expression(ty, &[], 3)),
        };
        result.into_iter().for_each(|value| self.line(format!("store {ty} {value}, ptr %s{slot}")));
        std::mem::take(&mut self.text)
    }

    fn across_functions(&mut self, function: u64) -> String {
        let value = self.expression(TYPES[2], &[], 1);
        if function > 0 && !self.random.one_in(3) {
            let (callee, value) = (self.random.below(function), self.emit(format!("freeze i64 {value}")));
            return self.emit(format!("call i64 @f{callee}(i64 {value}, ptr %other)"));
        }
        let old = self.emit("load i64, ptr @counter");
        self.line(format!("store i64 {value}, ptr @counter"));
        old
    }

    fn across_lanes(&mut self, ty: Ty) -> String {
        let ([a, b], lane) = ([0; 2].map(|_| self.expression(ty, &[], 1)), Ty { lanes: 1, ..ty });
        let mask: Vec<_> =
            (0..ty.lanes).map(|_| format!("i32 {}", self.random.below(2 * u64::from(ty.lanes)))).collect();
        let mixed = self.emit(format!("shufflevector {ty} {a}, {ty} {b}, <{} x i32> <{}>", ty.lanes, mask.join(", ")));
        let (name, index) = (self.pick(&["add", "xor", "umax", "smin"]), self.random.below(ty.lanes.into()));
        let total = self.emit(format!("call {lane} @llvm.vector.reduce.{name}({ty} {a})"));
        self.emit(format!("insertelement {ty} {mixed}, {lane} {total}, i32 {index}"))
    }
}

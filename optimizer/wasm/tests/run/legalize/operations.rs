//! Every operation on every kind of type, with SIMD on and off, against the evaluator.

use super::SIMD;
use super::oracle::{self, Case};

/// The cases for one type. In their text `$T` is that type, `$S` its scalar, `$M` its mask and `$R` the result's type.
struct Cases {
    lanes: Option<u32>,
    scalar: &'static str,
    list: Vec<Case>,
}

impl Cases {
    /// Reads `i7` or `4 x float`.
    fn new(spec: &'static str) -> Self {
        let (lanes, scalar) =
            spec.split_once(" x ").map_or((None, spec), |(lanes, scalar)| (lanes.parse().ok(), scalar));
        Self { lanes, scalar, list: Vec::new() }
    }

    fn of(&self, scalar: &str) -> String {
        self.lanes.map_or(scalar.into(), |lanes| format!("<{lanes} x {scalar}>"))
    }

    fn bits(&self) -> u32 {
        bits_of(self.scalar)
    }

    /// A constant whose lanes `lane` gives.
    fn constant(&self, lane: impl Fn(u32) -> i64) -> String {
        let lanes = |count| (0..count).map(|index| format!("$S {}", lane(index))).collect::<Vec<_>>().join(", ");
        self.lanes.map_or(lane(0).to_string(), |count| format!("<{}>", lanes(count)))
    }

    fn add_typed(&mut self, result: String, body: &str) {
        let names =
            [("$T", self.of(self.scalar)), ("$S", self.scalar.into()), ("$M", self.of("i1")), ("$R", result.clone())];
        let body = names.iter().fold(body.replace("; ", "\n"), |body, (name, ty)| body.replace(name, ty));
        self.list.push(Case { result, body });
    }

    /// Adds a case for each of the words, which take the place of `$0`. Its result has lanes of type `scalar`.
    fn add_to(&mut self, scalar: &str, words: &str, body: &str) {
        words.split(' ').for_each(|word| self.add_typed(self.of(scalar), &body.replace("$0", word)));
    }

    fn add(&mut self, words: &str, body: &str) {
        self.add_to(self.scalar, words, body);
    }

    fn integers(&mut self) {
        let bits = self.bits();
        self.add("add sub mul and or xor", "%r = $0 $T %a, %b");
        self.add_to("i1", "eq ne ugt uge ult ule sgt sge slt sle", "%r = icmp $0 $T %a, %b");
        for number in [0, -1] {
            self.add_to(
                "i1",
                "eq ugt uge sgt sge slt sle",
                &format!("%r = icmp $0 $T %a, {}", self.constant(|_| number)),
            );
        }
        self.add("slt ugt", "%m = icmp $0 $T %a, %b; %r = select $M %m, $T %b, $T %c");
        for to in [1, 8, 16, 19, 32, 64, 65, 128].into_iter().filter(|&to| to != bits) {
            self.add_to(&format!("i{to}"), if to < bits { "trunc" } else { "zext sext" }, "%r = $0 $T %a to $R");
        }
        for to in ["half", "bfloat", "float", "double"] {
            self.add_to(to, "sitofp uitofp", "%r = $0 $T %a to $R");
        }
        self.add("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", "%r = call $T @llvm.$0($T %a, $T %b)");
        self.add_to("i8", "scmp ucmp", "%r = call $R @llvm.$0($T %a, $T %b)");
        self.add("ctlz cttz abs", "%r = call $T @llvm.$0($T %a, i1 false)");
        self.add(
            if bits.is_multiple_of(16) { "ctpop bitreverse bswap" } else { "ctpop bitreverse" },
            "%r = call $T @llvm.$0($T %a)",
        );
        self.add("fshl fshr", "%r = call $T @llvm.$0($T %a, $T %b, $T %c)");
        self.add("fshl fshr", "%r = call $T @llvm.$0($T %a, $T %a, $T %c)");
        let checked = "%p = call {$T, $M} @llvm.$0.with.overflow($T %a, $T %b); %r = extractvalue {$T, $M} %p,";
        self.add_to("i1", "sadd uadd ssub usub smul umul", &format!("{checked} 1"));
        self.add("smul umul", &format!("{checked} 0"));
        if bits > 4 {
            self.shifts_and_divisions();
        }
    }

    fn shifts_and_divisions(&mut self) {
        let bits = i64::from(self.bits());
        let [one, three, width] = [1, 3, bits].map(|number| self.constant(|_| number));
        self.add("shl lshr ashr", &format!("%n = urem $T %b, {width}; %r = $0 $T %a, %n"));
        self.add("sshl.sat ushl.sat", &format!("%n = urem $T %b, {width}; %r = call $T @llvm.$0($T %a, $T %n)"));
        let mut amounts = [1, bits / 2, 64 % bits, bits - 1].map(|amount| self.constant(|_| amount)).to_vec();
        amounts.extend([2, bits].map(|kinds| self.constant(|lane| (i64::from(lane) * 3 + 1) % kinds)));
        for amount in amounts {
            self.add("shl lshr ashr", &format!("%r = $0 $T %a, {amount}"));
            self.add("fshl fshr", &format!("%r = call $T @llvm.$0($T %a, $T %b, $T {amount})"));
        }
        let divisor =
            format!("%p = add $T %b, {one}; %bad = icmp ule $T %p, {one}; %d = select $M %bad, $T {three}, $T %b");
        self.add("udiv sdiv urem srem", &format!("{divisor}; %r = $0 $T %a, %d"));
        for number in [8, 10] {
            let number = self.constant(|_| number);
            self.add("mul udiv sdiv urem srem", &format!("%r = $0 $T %a, {number}"));
            self.add_to("i1", "umul", &format!("%p = call {{$T, $M}} @llvm.$0.with.overflow($T %a, $T {number}); %r = extractvalue {{$T, $M}} %p, 1"));
        }
        if bits <= 128 {
            let extend = "%x = $0 $T %a to $R; %y = $0 $T %b to $R";
            self.add_to(&format!("i{}", 2 * bits), "zext sext", &format!("{extend}; %r = mul $R %x, %y"));
            let shift = "%n = and $T %b, $K; %y = zext $T %n to $R; %x = $0 $T %a to $R; %r = ashr $R %x, %y";
            self.add_to(&format!("i{}", 2 * bits), "zext sext", &shift.replace("$K", &three));
        }
    }

    fn floats(&mut self) {
        let bits = self.bits();
        self.add("fneg", "%r = $0 $T %a");
        self.add("fabs", "%r = call $T @llvm.$0($T %a)");
        self.add("copysign", "%r = call $T @llvm.$0($T %a, $T %b)");
        self.add_to("i1", "0 3 1 2 96 144 264 504 516 240 85 682 1023", "%r = call $M @llvm.is.fpclass($T %a, i32 $0)");
        self.add_to("i200", "fptosi fptoui", "%r = call $R @llvm.$0.sat($T %a)");
        // The rest of `fp128` is in a library.
        if bits == 128 {
            return;
        }
        self.add("fadd fsub fmul fdiv frem", "%r = $0 $T %a, %b");
        self.add_to(
            "i1",
            "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true",
            "%r = fcmp $0 $T %a, %b",
        );
        for arms in ["$T %a, $T %b", "$T %b, $T %a", "$T %c, $T zeroinitializer", "$T zeroinitializer, $T %c"] {
            self.add("olt ogt", &format!("%m = fcmp $0 $T %a, %b; %r = select $M %m, {arms}"));
        }
        self.add("sqrt floor ceil trunc rint nearbyint round roundeven", "%r = call $T @llvm.$0($T %a)");
        self.add("minimum maximum minnum maxnum minimumnum maximumnum", "%r = call $T @llvm.$0($T %a, $T %b)");
        self.add("fmuladd", "%r = call $T @llvm.$0($T %a, $T %b, $T %c)");
        for to in ["half", "bfloat", "float", "double"].into_iter().filter(|to| bits_of(to) != bits) {
            self.add_to(to, if bits_of(to) < bits { "fptrunc" } else { "fpext" }, "%r = $0 $T %a to $R");
        }
        for to in ["i1", "i8", "i16", "i32", "i48", "i64", "i65", "i128"] {
            self.add_to(to, "fptosi fptoui", "%r = $0 $T %a to $R");
            self.add_to(to, "fptosi fptoui", "%r = call $R @llvm.$0.sat($T %a)");
        }
    }

    fn vectors(&mut self, lanes: u32) {
        let whole = self.bits() * lanes;
        let masks: [(u32, &dyn Fn(u32) -> u32); 6] = [
            (lanes, &|at| 5 * at + 1),
            (lanes, &|_| lanes - 1),
            (2 * lanes, &|at| at),
            (2 * lanes, &|at| at / 2 + at % 2 * lanes),
            (lanes.div_ceil(2), &|at| at + lanes / 2),
            (3, &|at| 3 * at),
        ];
        for (len, position) in masks {
            let mask = (0..len).map(|at| format!("i32 {}", position(at) % (2 * lanes))).collect::<Vec<_>>().join(", ");
            let shuffle = format!("shufflevector $T %a, $T %b, <{len} x i32> <{mask}>");
            self.add_typed(format!("<{len} x {}>", self.scalar), &format!("%r = {shuffle}"));
            if matches!(self.scalar, "i1" | "i8" | "i16") {
                self.add_typed(format!("<{len} x i32>"), &format!("%s = {shuffle}; %r = sext <{len} x $S> %s to $R"));
            }
        }
        let last = lanes - 1;
        self.add(
            "%a poison zeroinitializer",
            &format!("%e = extractelement $T %b, i32 {last}; %r = insertelement $T $0, $S %e, i32 0"),
        );
        let random =
            format!("%w = bitcast $T %c to i{whole}; %x = zext i{whole} %w to i4096; %y = trunc i4096 %x to i16");
        let index = format!("{random}; %i = urem i16 %y, {lanes}; %e = extractelement $T %b, i16 %i");
        self.add("insertelement", &format!("{index}; %r = $0 $T %a, $S %e, i16 %i"));
        self.add("select", &format!("{random}; %t = trunc i16 %y to i1; %r = $0 i1 %t, $T %a, $T %b"));
        self.add("bitcast", &format!("%w = $0 $T %a to i{whole}; %x = add i{whole} %w, 1; %r = $0 i{whole} %x to $T"));
        for width in [1, 8, 32].into_iter().filter(|&width| whole.is_multiple_of(width) && whole / width <= 64) {
            self.add_typed(format!("<{} x i{width}>", whole / width), "%r = bitcast $T %a to $R");
        }
        let reduce = |cases: &mut Self, words: &str, args| {
            for word in words.split(' ') {
                cases.add_typed(
                    cases.scalar.into(),
                    &format!("%e = extractelement $T %b, i32 0; %r = call $S @llvm.vector.reduce.{word}({args})"),
                );
            }
        };
        if !self.scalar.starts_with('i') {
            reduce(self, "fadd fmul", "$S %e, $T %a");
            return reduce(self, "fmin fmax fminimum fmaximum", "$T %a");
        }
        reduce(self, "add mul and or xor smin smax umin umax", "$T %a");
        self.add_typed(format!("i{lanes}"), "%m = icmp slt $T %a, zeroinitializer; %r = bitcast $M %m to $R");
        self.add_typed("i1".into(), "%m = icmp eq $T %a, %b; %r = call i1 @llvm.vector.reduce.and($M %m)");
        self.add_typed("i1".into(), "%m = icmp ne $T %a, %b; %r = call i1 @llvm.vector.reduce.or($M %m)");
        if matches!(self.bits(), 8 | 16) {
            for extend in ["zext", "sext"] {
                self.add_typed(
                    "i32".into(),
                    &format!("%e = extractelement $T %a, i32 {last}; %r = {extend} $S %e to i32"),
                );
            }
        }
        if self.bits() > 4 {
            let splat = format!(
                "%v = insertelement $T poison, $S %e, i32 0; %s = shufflevector $T %v, $T poison, <{lanes} x i32> zeroinitializer"
            );
            let amounts = format!(
                "%e = extractelement $T %b, i32 0; {splat}; %n = and $T %s, {}",
                self.constant(|_| (self.bits() - 1).into())
            );
            self.add("shl lshr ashr", &format!("{amounts}; %r = $0 $T %a, %n"));
        }
    }
}

fn bits_of(scalar: &str) -> u32 {
    match scalar {
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        _ => scalar.trim_start_matches(char::is_alphabetic).parse().expect("the type ends in its width"),
    }
}

fn check(specs: &[&'static str], attributes: &str) {
    for spec in specs {
        let mut cases = Cases::new(spec);
        if cases.scalar.starts_with('i') {
            cases.integers()
        } else {
            cases.floats()
        }
        if let Some(lanes) = cases.lanes {
            cases.vectors(lanes);
        }
        oracle::check(&cases.of(cases.scalar), &cases.list, attributes);
    }
}

#[test]
fn narrow_integers() {
    check(&["i1", "i3", "i7", "i8", "i16", "i24", "i32", "i48", "i64"], "");
}

#[test]
fn wide_integers() {
    check(&["i65", "i96", "i128", "i129", "i256", "i320", "i1100"], "");
}

#[test]
fn floating_point() {
    check(&["half", "bfloat", "float", "double", "fp128"], "");
}

#[test]
fn vectors_that_fill_a_register() {
    check(&["16 x i8", "8 x i16", "4 x i32", "2 x i64", "4 x float", "2 x double"], SIMD);
}

#[test]
fn short_vectors() {
    check(&["1 x i32", "2 x i8", "4 x i8", "7 x i8", "4 x i16", "2 x i32", "3 x i32", "2 x float", "3 x float"], SIMD);
}

#[test]
fn long_vectors() {
    check(&["32 x i8", "12 x i16", "8 x i32", "5 x i32", "4 x i64", "8 x float", "3 x double", "4 x double"], SIMD);
}

#[test]
fn masks_and_odd_lanes() {
    check(&["1 x i1", "2 x i1", "4 x i1", "5 x i1", "16 x i1", "32 x i1", "4 x i7", "2 x i128", "4 x half"], SIMD);
}

#[test]
fn vectors_without_simd() {
    check(&["4 x i1", "8 x i8", "4 x i32", "2 x i64", "3 x float", "2 x double"], "");
}

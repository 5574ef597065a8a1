//! Turns the notation of `patterns.txt` into functions, and lists their inputs.

use llathe_ir::eval::{Float, Scalar};
use llathe_ir::text::{self, ReadOptions};
use llathe_ir::{ApInt, Context, Editor, Flags, Function, Global, Inst, Module, Serial, Type, TypeKind, Value};

use super::machine::Datum;

const PRELUDE: &str = r#"target datalayout = "e-p:8:8-n2:3:5:8"
@table = constant [4 x i8] c"\C8\C9\CA\CB"
!0 = !{i3 1, i3 -3}
"#;

const VARIABLES: [(&str, &str); 10] = [
    ("i1", "cdB"),
    ("i2", "mn"),
    ("i3", "xyzCDE"),
    ("i4", "hkH"),
    ("i5", "vwK"),
    ("i8", "ijIJ"),
    ("ptr", "pq"),
    ("float", "fgF"),
    ("<2 x i2>", "st"),
    ("{i2, i1}", "u"),
];

const SHORTHANDS: [(&str, &str); 6] = [
    ("PRED", "$(eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle)"),
    ("LOGIC", "$(and|or disjoint|xor)"),
    ("SHIFT", "$(shl nuw nsw|lshr exact|ashr exact)"),
    ("DIV", "$(udiv exact|sdiv exact|urem|srem)"),
    ("EXT", "$(zext nneg|sext)"),
    ("GEP", "getelementptr $(inbounds nuw|nusw)"),
];

/// The texts that the choices in `code` stand for.
pub(super) fn expand(code: &str) -> Vec<String> {
    let code = SHORTHANDS.iter().fold(code.to_string(), |code, (name, meaning)| code.replace(name, meaning));
    let Some((before, rest)) = code.split_once("$(") else { return vec![code] };
    let (options, after) = rest.split_once(')').expect("a choice is closed");
    options.split('|').flat_map(|option| expand(&format!("{before}{option}{after}"))).collect()
}

pub(super) struct Pattern {
    module: Module,
    id: Global,
    /// The parameters that stand for constants, and the values that each takes.
    constants: Vec<(Value, Vec<Value>)>,
    inputs: Vec<Vec<Datum>>,
    is_nondeterministic: bool,
}

impl Pattern {
    pub(super) fn parse(code: &str) -> Result<Self, String> {
        let (declared, code) = code.split_once(" => ").unwrap_or(("", code));
        let words: Vec<&str> = code.split(|c: char| c != '%' && !c.is_alphanumeric()).collect();
        let known = VARIABLES.iter().flat_map(|(ty, names)| names.chars().map(move |name| (ty, format!("%{name}"))));
        let used = known.filter(|(_, name)| words.contains(&name.as_str())).map(|(ty, name)| format!("{ty} {name}"));
        let params: Vec<String> =
            used.chain(declared.split(", ").filter(|param| !param.is_empty()).map(String::from)).collect();
        let source = format!(
            "{PRELUDE}define void @f({}) {{\nentry:\n{}\nret void\n}}",
            params.join(", "),
            code.replace(';', "\n")
        );
        let mut module = text::parse(source.as_bytes(), &ReadOptions::default(), &Serial)
            .map_err(|error| format!("{error} in {code}"))?;
        let id = module.cx.find_global("f").expect("the function is defined");
        return_last_value(&mut module, id);

        let f = module.function(id).expect("the function has a body");
        let (mut constants, mut inputs) = (Vec::new(), Vec::new());
        for (param, text) in f.params().zip(&params) {
            let ty = f.type_of(param);
            if text.split('%').next_back().is_some_and(|name| name.starts_with(char::is_uppercase)) {
                let constant = |sample| match sample {
                    Scalar::Int(int) => f.cx.ap_int(int),
                    Scalar::Float(float) => f.cx.float(ty, float.bits),
                    Scalar::Poison => f.cx.poison(ty),
                };
                constants.push((param, samples(ty).into_iter().map(constant).collect()));
                inputs.push(vec![Datum::Scalar(Scalar::Poison)]);
            } else {
                inputs.push(data(f.cx, ty, !text.contains("noundef")));
            }
        }
        Ok(Self {
            module,
            id,
            constants,
            inputs,
            is_nondeterministic: words.contains(&"undef") || words.contains(&"freeze"),
        })
    }

    pub(super) fn function(&self) -> Function<'_> {
        self.module.function(self.id).expect("the function has a body")
    }

    /// The values that an `undef` or a frozen poison is tried with.
    pub(super) fn choices(&self) -> std::ops::Range<u64> {
        0..if self.is_nondeterministic { 8 } else { 1 }
    }

    pub(super) fn for_each_variant(
        &self,
        mut visit: impl FnMut(Function<'_>) -> Result<(), String>,
    ) -> Result<(), String> {
        let f = self.function();
        let flagged: Vec<Inst> = f.insts().filter(|&inst| !f.flags(inst).is_empty()).collect();
        let flags: Vec<Vec<Flags>> = flagged.iter().map(|&inst| subsets(f.flags(inst))).collect();
        let values: Vec<Vec<Value>> = self.constants.iter().map(|(_, values)| values.clone()).collect();
        for_each_tuple(&values, |values| {
            let mut body = f.body().clone();
            let mut ed = Editor::new(f.cx, f.id, &mut body);
            self.constants.iter().zip(values).for_each(|((param, _), &value)| ed.replace_all_uses(*param, value));
            for_each_tuple(&flags, |flags| {
                flagged.iter().zip(flags).for_each(|(&inst, &flags)| ed.set_flags(inst, flags));
                visit(ed.view())
            })
        })
    }

    pub(super) fn for_each_input(&self, visit: impl FnMut(&[Datum]) -> Result<(), String>) -> Result<(), String> {
        for_each_tuple(&self.inputs, visit)
    }
}

/// Makes the function return the result of the instruction before its last `ret`, if that has one.
fn return_last_value(module: &mut Module, id: Global) {
    let mut ed = module.edit(id).expect("the function has a body");
    let ret = ed.insts().last().expect("the function ends in `ret`");
    let Some(last) = ed.prev_inst(ret).filter(|&last| ed.result_type(last) != Type::VOID) else { return };
    ed.push_operands(ret, &[last.into()]);
    let params: Vec<Type> = ed.params().map(|param| ed.type_of(param)).collect();
    let ty = ed.cx.function_type(ed.result_type(last), &params, false);
    module.cx.global_mut(id).value_type = ty;
}

fn subsets(flags: Flags) -> Vec<Flags> {
    let all =
        flags.iter().fold(vec![Flags::empty()], |sets, flag| sets.iter().flat_map(|&set| [set, set | flag]).collect());
    all.into_iter().filter(|set| set.contains(Flags::NUSW) || !set.contains(Flags::INBOUNDS)).collect()
}

/// Calls `visit` with each way to take one item from every list.
fn for_each_tuple<T: Clone, E>(lists: &[Vec<T>], mut visit: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
    let mut positions = vec![0; lists.len()];
    let mut tuple: Vec<T> = lists.iter().map(|list| list[0].clone()).collect();
    'tuples: loop {
        visit(&tuple)?;
        for ((list, position), item) in lists.iter().zip(&mut positions).zip(&mut tuple) {
            *position = (*position + 1) % list.len();
            *item = list[*position].clone();
            if *position != 0 {
                continue 'tuples;
            }
        }
        return Ok(());
    }
}

/// Every value of a type of up to five bits, and edge values of a wider one.
fn samples(ty: Type) -> Vec<Scalar> {
    if let Some(kind) = ty.float_kind() {
        let values = [0.0, -0.0, 1.0, -0.1, 0.25, 3.0, 1e-44, 16777215.0, 2f64.powi(127), f64::INFINITY, f64::NAN];
        return values.map(|value| Scalar::Float(Float::from_f64(kind, value).expect("the kind is supported"))).into();
    }
    let values: Vec<i64> = match ty.int_width() {
        Some(width @ ..=5) => (0..1 << width).collect(),
        Some(8) => vec![0, 1, 2, 3, 8, 40, 64, 127, -128, -40, -2, -1],
        Some(_) => vec![0, 1, -1, 0x0102_0304_0506_0708, -0x7654_3210_fedc_ba98],
        None => vec![0, 32, 40, 96, 130, 255],
    };
    values.into_iter().map(|value| Scalar::Int(ApInt::from_i64(ty.int_width().unwrap_or(8), value))).collect()
}

fn data(cx: &Context, ty: Type, with_poison: bool) -> Vec<Datum> {
    if !matches!(cx.type_kind(ty), TypeKind::Vector(_) | TypeKind::Struct(_)) {
        return samples(ty).into_iter().chain(with_poison.then_some(Scalar::Poison)).map(Datum::Scalar).collect();
    }
    let parts = (0..cx.element_count(ty).unwrap_or(0)).filter_map(|index| cx.element_type(ty, index));
    let mut all = Vec::new();
    let Ok(()) = for_each_tuple(&parts.map(|part| data(cx, part, with_poison)).collect::<Vec<_>>(), |tuple| {
        all.push(Datum::Parts(tuple.to_vec()));
        Ok::<_, std::convert::Infallible>(())
    });
    all
}

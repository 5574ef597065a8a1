//! Where a program starts.
//!
//! A function is added to the module that calls the constructors and `main`, or the invoked function with its
//! arguments as constants, and prints the result.
//! So the interpreter and every engine start a program in the same way, whatever the types.
//! The functions of the C library get their C names here too.

use llathe_ir::eval::Float;
use llathe_ir::link::use_c_names;
use llathe_ir::{
    Align, ApInt, AttrKind, AttrSet, Body, Builder, CallInfo, CastOp, Context, FunctionInfo, Global, GlobalData,
    GlobalKind, Linkage, Module, Sort, Type, Value, VariableInfo, text,
};

/// `atexit`, under a name that the program does not define.
pub(crate) const AT_EXIT: &str = "llathe.atexit";
/// The routine that gives the third argument of `main`.
pub(crate) const ENVIRONMENT: &str = "llathe.environment";

const MAX_PRINTED: u64 = 4096;
/// Memory behind an argument suits any access, that of a 512-bit vector included.
const ARGUMENT_ALIGN: u64 = 64;

/// The function that starts a program. It takes nothing and gives the exit code.
#[derive(Clone, Debug)]
pub struct Entry(());

/// Why a program cannot be started as asked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryError {
    /// The module does not define the function.
    Missing(String),
    /// The arguments do not suit it.
    Arguments(String),
}

impl std::fmt::Display for EntryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing(name) => write!(f, "the module defines no function `{name}`"),
            Self::Arguments(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for EntryError {}

impl Entry {
    /// The name of the function that is added.
    pub const NAME: &str = "llathe.start";
    /// What clang names `main`, on one target or another.
    pub const MAINS: [&str; 5] = ["__main_argc_argv", "__main_void", "__original_main", "main", "_start"];
    /// The first argument of every program.
    pub const PROGRAM: &str = "program";
    /// The routine that prints one number of a result, given its address, its width and the character after it.
    pub const PRINT: &str = "llathe.print";
    /// The width that makes [`PRINT`](Self::PRINT) write "poison".
    pub const POISON: i32 = 0;
    /// The width that makes it write "undef".
    pub const UNDEF: i32 = 1;

    /// Adds the function that calls `main` with these words after the program's name.
    ///
    /// # Errors
    ///
    /// If there is no `main`, or it has parameters that `main` cannot have.
    pub fn main(module: &mut Module, words: &[String]) -> Result<Self, EntryError> {
        use_c_names(module);
        let main =
            Self::MAINS.iter().find_map(|name| defined(module, name)).ok_or(EntryError::Missing("main".into()))?;
        let cx = &mut module.cx;
        let mut pointers: Vec<Value> = [Self::PROGRAM]
            .into_iter()
            .chain(words.iter().map(|word| &**word))
            .map(|word| string(cx, word, AttrSet::EMPTY))
            .collect();
        let count = pointers.len() as i64;
        pointers.push(cx.zero(Type::PTR));
        let list =
            variable(cx, cx.aggregate(cx.array_type(Type::PTR, pointers.len() as u64), &pointers), AttrSet::EMPTY);
        let mut environment = None;
        let args = match *cx.signature(cx.global(main).value_type).params {
            [] => vec![],
            [int] if int.is_int() => vec![cx.int(int, count)],
            [int, Type::PTR] if int.is_int() => vec![cx.int(int, count), list],
            [int, Type::PTR, Type::PTR] if int.is_int() => {
                let args = vec![cx.int(int, count), list];
                environment = Some(function(cx, ENVIRONMENT, cx.function_type(Type::PTR, &[], false))?);
                args
            }
            _ => return Err(EntryError::Arguments("`main` has other parameters than `argc` and `argv`".into())),
        };
        start(module, main, &args, environment, |build, result, ty| {
            ty.is_int().then(|| build.resize(result, Type::I32, true))
        })
    }

    /// Adds the function that calls `name` and prints its result. Each word is a number, or for a pointer the text
    /// that it points to. If there is no word for an `sret` parameter, what is written there is the result.
    ///
    /// # Errors
    ///
    /// If there is no such function, or the words do not suit its parameters.
    pub fn invoke(module: &mut Module, name: &str, words: &[String]) -> Result<Self, EntryError> {
        use_c_names(module);
        let callee = defined(module, name).ok_or_else(|| EntryError::Missing(name.into()))?;
        let cx = &mut module.cx;
        let params = cx.signature(cx.global(callee).value_type).params.to_vec();
        let attrs: Vec<AttrSet> =
            (0..params.len()).map(|index| cx.param_attrs(cx.global_attrs(callee), index)).collect();
        let mut sret =
            attrs.iter().enumerate().find_map(|(index, &set)| Some((index, cx.type_attr(set, AttrKind::Sret)?)));
        sret.take_if(|_| words.len() + 1 != params.len());
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        sret.inspect(|&(index, _)| words.insert(index, ""));
        if params.len() != words.len() {
            let types: Vec<_> = params.iter().map(|&ty| text::type_to_string(cx, ty)).collect();
            let message =
                format!("`{name}` takes ({}), but the number of arguments is {}", types.join(", "), words.len());
            return Err(EntryError::Arguments(message));
        }
        let mut args = Vec::new();
        for ((ty, attrs), word) in params.into_iter().zip(attrs).zip(words) {
            let unfit =
                |cx: &Context| format!("`{word}` is not a value of the type `{}`", text::type_to_string(cx, ty));
            args.push(argument(cx, ty, attrs, word).ok_or_else(|| EntryError::Arguments(unfit(cx)))?);
        }
        let ty = cx.function_type(Type::VOID, &[Type::PTR, Type::I32, Type::I32], false);
        let printer = function(cx, Self::PRINT, ty)?;
        start(module, callee, &args, None, |build, result, ty| {
            let stored = sret.map(|(index, ty)| (build.load(ty, args[index], Align::ONE), ty));
            print(build, printer, stored.unwrap_or((result, ty)), b'\n');
            None
        })
    }

    /// The integer of this width that an argument of an invoked function stands for.
    pub fn integer(width: u32, word: &str) -> Option<ApInt> {
        let roomy = width + 4 * word.len() as u32 + 1;
        let value = match word.strip_prefix("0x") {
            _ if word == "true" || word == "false" => ApInt::from_u64(roomy, (word == "true").into()),
            Some(digits) => ApInt::parse_hex(roomy, digits.as_bytes())?,
            None => ApInt::parse_decimal(roomy, word.as_bytes())?,
        };
        (value.fits(width, true) || value.fits(width, false)).then(|| value.trunc(width))
    }

    /// The function's name, which a compiled module has to export.
    pub fn name(&self) -> &'static str {
        Self::NAME
    }
}

fn defined(module: &Module, name: &str) -> Option<Global> {
    module.cx.find_global(name).filter(|&id| module.function(id).is_some())
}

fn function(cx: &mut Context, name: &str, ty: Type) -> Result<Global, EntryError> {
    let data = GlobalData::new(cx.symbol(name), ty, GlobalKind::Function(FunctionInfo::default()));
    cx.add_global(data).map_err(|_| EntryError::Arguments(format!("the name `{name}` is taken")))
}

/// Memory that is as aligned as a parameter with these attributes wants.
fn variable(cx: &mut Context, initializer: Value, attrs: AttrSet) -> Value {
    let mut info = VariableInfo::default();
    info.initializer = Some(initializer);
    let mut data = GlobalData::new(cx.symbol(""), cx.const_type(initializer), GlobalKind::Variable(info));
    data.linkage = Linkage::Private;
    data.align = Align::new(ARGUMENT_ALIGN).max(cx.align_attr(attrs));
    cx.add_global(data).expect("a global without a name clashes with none").into()
}

/// The text and a terminator, with zeros up to the size that a parameter with these attributes wants.
fn string(cx: &mut Context, text: &str, attrs: AttrSet) -> Value {
    use AttrKind::{ByRef, ByVal, Dereferenceable, DereferenceableOrNull, Sret};
    let pointees = [ByVal, Sret, ByRef].map(|kind| cx.alloc_size(cx.type_attr(attrs, kind)?));
    let promised = [Dereferenceable, DereferenceableOrNull].map(|kind| cx.int_attr(attrs, kind));
    let wanted = pointees.into_iter().chain(promised).flatten().max().unwrap_or(0);
    let zeros = cx.zero(cx.array_type(Type::I8, wanted.saturating_sub(text.len() as u64).max(1)));
    let parts = [cx.byte_array(text.as_bytes()), zeros];
    let ty = cx.struct_type(&parts.map(|part| cx.const_type(part)), true);
    variable(cx, cx.aggregate(ty, &parts), attrs)
}

fn argument(cx: &mut Context, ty: Type, attrs: AttrSet, word: &str) -> Option<Value> {
    if let Some(kind) = ty.float_kind() {
        return Some(cx.float(ty, Float::from_f64(kind, word.parse().ok()?).ok()?.bits));
    } else if ty == Type::PTR {
        return Some(if word == "null" { cx.zero(ty) } else { string(cx, word, attrs) });
    } else if let Some(vector) = cx.as_vector(ty) {
        let lanes: Vec<Value> =
            word.split(',').map(|lane| argument(cx, vector.element, attrs, lane.trim())).collect::<Option<_>>()?;
        return (lanes.len() == vector.len as usize).then(|| cx.aggregate(ty, &lanes));
    }
    Some(cx.ap_int(Entry::integer(ty.int_width()?, word)?))
}

/// What `last_argument` gives is passed after `args`. `finish` gets the callee's result and its type, and gives the exit code if that is not zero.
fn start(
    module: &mut Module,
    callee: Global,
    args: &[Value],
    last_argument: Option<Global>,
    finish: impl FnOnce(&mut Builder<'_, '_>, Value, Type) -> Option<Value>,
) -> Result<Entry, EntryError> {
    let ty = module.cx.function_type(Type::I32, &[], false);
    let id = function(&mut module.cx, Entry::NAME, ty)?;
    module.gather_startup_functions().map_err(|id| {
        let name = module.cx.global_name(id);
        EntryError::Arguments(format!("@{name} is in a section of constructors, but holds no functions"))
    })?;
    let [constructors, destructors] = ["llvm.global_ctors", "llvm.global_dtors"].map(|name| take_list(module, name));
    let ty = module.cx.function_type(Type::I32, &[Type::PTR], false);
    let at_exit = function(&mut module.cx, AT_EXIT, ty)?;
    module.set_body(id, Box::new(Body::new(&[])));
    let mut ed = module.edit(id).expect("it has just been defined");
    let (cx, block) = (ed.cx, ed.add_block());
    let data = cx.global(callee);
    let mut info = CallInfo::new(data.value_type);
    info.convention = data.as_function().map(|function| function.convention).unwrap_or_default();
    // The function is to be run, not folded into its caller.
    // Attributes such as `byval` and `signext` say how the arguments are passed.
    info.attrs = cx.with_function_attrs(cx.global_attrs(callee), cx.with_attr(AttrSet::EMPTY, AttrKind::NoInline));
    let mut build = ed.at_end(block);
    destructors.into_iter().for_each(|destructor| _ = build.call(at_exit, Type::I32, &[destructor]));
    constructors.into_iter().for_each(|constructor| call_with_zeros(&mut build, constructor));
    let mut args = args.to_vec();
    args.extend(last_argument.map(|routine| build.call(routine, Type::PTR, &[])));
    let result = build.call_with(info, callee.into(), &args);
    let code = finish(&mut build, result.into(), cx.signature(data.value_type).result);
    build.ret(Some(code.unwrap_or(cx.int(Type::I32, 0))));
    Ok(Entry(()))
}

/// A constructor may have parameters, through which some C libraries pass those of `main`.
fn call_with_zeros(build: &mut Builder<'_, '_>, callee: Value) {
    let cx = build.ed.cx;
    let own_type = callee.as_global().map(|id| cx.global(id)).filter(|data| data.as_function().is_some());
    let ty = own_type.map_or_else(|| cx.function_type(Type::VOID, &[], false), |data| data.value_type);
    let zeros: Vec<Value> = cx.signature(ty).params.iter().map(|&ty| cx.zero(ty)).collect();
    build.call_with(CallInfo::new(ty), callee, &zeros);
}

/// Removes a list of constructors or destructors, and gives its functions by rising priority.
fn take_list(module: &mut Module, name: &str) -> Vec<Value> {
    let cx = &module.cx;
    let list = cx.find_global(name).and_then(|id| cx.global(id).as_variable()?.initializer);
    let entries = list.map_or(&[][..], |list| cx.const_operands(list)).iter();
    let mut entries: Vec<_> =
        entries.filter_map(|&it| Some((cx.as_u64(cx.element(it, 0)?)?, cx.element(it, 1)?))).collect();
    entries.sort_on(|entry| entry.0);
    let functions = entries.into_iter().map(|entry| entry.1).filter(|&function| !cx.is_zero(function)).collect();
    cx.find_global(name).into_iter().for_each(|id| module.remove_global(id));
    functions
}

/// Prints the numbers of a value with spaces between them, and then `last`.
fn print(build: &mut Builder<'_, '_>, printer: Global, (value, ty): (Value, Type), last: u8) {
    let cx = build.ed.cx;
    let count = if ty.is_scalar() { 0 } else { cx.element_count(ty).unwrap_or(0).min(MAX_PRINTED) as u32 };
    for index in 0..count {
        let part =
            if ty.is_vector() { build.extract_element(value, index) } else { build.extract_value(value, &[index]) };
        let part_type = cx.element_type(ty, index.into()).unwrap_or(Type::VOID);
        print(build, printer, (part, part_type), if index + 1 == count { last } else { b' ' });
    }
    let (number, width) = match (ty.int_width(), ty.float_kind().map(|kind| kind.bits())) {
        (Some(width), _) => {
            let whole = width.next_multiple_of(8);
            (build.resize(value, Type::int(whole), width > 1), i64::from(whole))
        }
        (_, Some(bits @ (32 | 64))) => (value, -i64::from(bits)),
        (_, Some(16)) => (build.cast(CastOp::FpExt, value, Type::FLOAT), -32),
        (_, Some(_)) => (build.cast(CastOp::FpTrunc, value, Type::DOUBLE), -64),
        _ if ty.is_ptr() => (build.cast(CastOp::PtrToInt, value, Type::I64), 64),
        _ => return,
    };
    let align = cx.abi_align(Type::I64);
    let slot = build.alloca(cx.array_type(Type::I8, width.unsigned_abs() / 8), align);
    build.store(number, slot, align);
    build.call(printer, Type::VOID, &[slot, cx.int(Type::I32, width), cx.int(Type::I32, last.into())]);
}

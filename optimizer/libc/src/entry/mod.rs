//! Where a program starts.
//!
//! A function is added to the module that calls the constructors and `main`, or the invoked function with its
//! arguments as constants, and prints the result and the memory that has changed.
//! So the interpreter and every engine start a program in the same way, whatever the types.
//! The functions of the C library get their C names here too.

mod arguments;
mod cursor;
mod exported;
mod layout;
pub(crate) mod report;
mod stubs;

use llathe_ir::link::use_c_names;
use llathe_ir::{
    Align, ApInt, AttrKind, AttrSet, BinOp, Body, Builder, CallInfo, CastOp, Context, FunctionInfo, Global, GlobalData,
    GlobalKind, Module, Sort, Type, Value, text,
};
use rustc_hash::FxHashSet;

use arguments::{Reader, variable};
use layout::Layout;

/// `atexit`, under a name that the program does not define.
pub(crate) const AT_EXIT: &str = "llathe.atexit";
/// The routine that gives the third argument of `main`.
pub(crate) const ENVIRONMENT: &str = "llathe.environment";

const MAX_PRINTED: u64 = 4096;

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
    /// Memory or a definition is not written as it has to be.
    Syntax(String),
}

impl std::fmt::Display for EntryError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing(name) => write!(f, "the module defines no function `{name}`"),
            Self::Arguments(message) | Self::Syntax(message) => f.write_str(message),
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
            .map(|word| variable(cx, cx.byte_array(&[word.as_bytes(), &[0]].concat()), false))
            .collect();
        let count = pointers.len() as i64;
        pointers.push(cx.zero(Type::PTR));
        let list = variable(cx, cx.aggregate(cx.array_type(Type::PTR, pointers.len() as u64), &pointers), false);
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
        let prepare = |build: &mut Builder<'_, '_>| {
            args.into_iter().chain(environment.map(|routine| build.call(routine, Type::PTR, &[]))).collect()
        };
        start(module, main, prepare, |build, result, ty| ty.is_int().then(|| build.resize(result, Type::I32, true)))
    }

    /// Adds the function that calls `name`, and prints its result and the memory that it has changed. Each word is a
    /// value, or for a pointer the text, array or struct that it points to. If there is no word for an `sret`
    /// parameter, what is written there is the result. Each of the `definitions` is `NAME = MEMORY`, or gives a variable
    /// of the module its contents or a function its results. `@*` has the exported variables printed too.
    ///
    /// # Errors
    ///
    /// If there is no such function, the words do not suit its parameters, or a definition is wrong.
    pub fn invoke(
        module: &mut Module,
        name: &str,
        words: &[String],
        definitions: &[String],
    ) -> Result<Self, EntryError> {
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
        let (mut reader, mut args) = (Reader::new(module, params.len(), definitions), Vec::new());
        // Only the arguments that are given count in their names.
        let position = |index: usize| index - usize::from(sret.is_some_and(|it| it.0 < index));
        for (index, (&ty, word)) in params.iter().zip(&words).enumerate() {
            args.push(match sret.filter(|it| it.0 == index) {
                Some((_, ty)) => result_slot(&mut reader.module.cx, ty, attrs[index]),
                None => reader.argument(position(index), ty, attrs[index], word)?,
            });
        }
        let (every, others): (Vec<_>, Vec<_>) =
            definitions.iter().partition(|it| it.trim() == exported::EVERY_VARIABLE);
        others.iter().try_for_each(|definition| reader.define(definition))?;
        let (mut objects, cx) = (reader.finish()?, &mut module.cx);
        if !every.is_empty() {
            let known: FxHashSet<_> = objects.iter().map(|it| it.id).collect();
            objects.extend(exported::variables(cx).filter(|it| !known.contains(&it.id)));
        }
        let printer = routine(cx, Self::PRINT, Type::VOID, &[Type::PTR, Type::I32, Type::I32])?;
        let watcher = routine(cx, report::WATCH, Type::VOID, &[Type::PTR, Type::I32, Type::PTR, Type::I32, Type::I32])?;
        let reporter = routine(cx, report::REPORT, Type::VOID, &[])?;
        let watch = |object: &arguments::Object| {
            let [text, len] = description(cx, &object.name, &object.layout);
            let size = cx.int(Type::I32, object.layout.size() as i64);
            [object.id.into(), size, text, len, cx.int(Type::I32, object.is_text.into())]
        };
        let watched: Vec<_> = objects.iter().map(watch).collect();
        let prepare = |build: &mut Builder<'_, '_>| {
            watched.iter().for_each(|args| _ = build.call(watcher, Type::VOID, args));
            args.iter().zip(&words).map(|(&arg, word)| with_undef_bits(build, arg, word)).collect()
        };
        start(module, callee, prepare, |build, result, ty| {
            let stored = sret.map(|(index, ty)| (build.load(ty, args[index], Align::ONE), ty));
            print(build, printer, stored.unwrap_or((result, ty)), b'\n');
            if !watched.is_empty() {
                build.call(reporter, Type::VOID, &[]);
            }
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
    let cx = &module.cx;
    cx.find_global(name).or_else(|| find_global(cx, name)).filter(|&id| module.function(id).is_some())
}

/// The global that IR writes as `@name`, `@"name"` or `@0`.
fn find_global(cx: &Context, word: &str) -> Option<Global> {
    let name = word.strip_prefix('@').filter(|name| !name.is_empty())?;
    match name.parse() {
        Ok(number) => cx.find_unnamed_global(number),
        Err(_) => cx.find_global(cursor::unquoted(name).unwrap_or_else(|| name.into())),
    }
}

/// A routine of the library, which may have been declared for another use already.
fn routine(cx: &mut Context, name: &str, result: Type, params: &[Type]) -> Result<Global, EntryError> {
    let ty = cx.function_type(result, params, false);
    let is_declared = |&id: &Global| cx.global(id).is_declaration() && cx.global(id).value_type == ty;
    cx.find_global(name).filter(is_declared).map_or_else(|| function(cx, name, ty), Ok)
}

fn function(cx: &mut Context, name: &str, ty: Type) -> Result<Global, EntryError> {
    let data = GlobalData::new(cx.symbol(name), ty, GlobalKind::Function(FunctionInfo::default()));
    cx.add_global(data).map_err(|_| EntryError::Arguments(format!("the name `{name}` is taken")))
}

/// The address and the length of the text that tells the library how to print some memory.
fn description(cx: &mut Context, name: &str, layout: &Layout) -> [Value; 2] {
    let text = format!("{}\n{}", name.replace('\n', " "), layout.encode());
    [variable(cx, cx.byte_array(text.as_bytes()), true), cx.int(Type::I32, text.len() as i64)]
}

/// Where a function with an `sret` parameter writes its result.
fn result_slot(cx: &mut Context, ty: Type, attrs: AttrSet) -> Value {
    let size = cx.alloc_size(ty).unwrap_or(0).max(arguments::wanted_size(cx, attrs));
    let slot = variable(cx, cx.zero(cx.array_type(Type::I8, size)), false);
    slot.as_global().into_iter().for_each(|id| cx.global_mut(id).align = cx.global(id).align.max(cx.align_attr(attrs)));
    slot
}

/// No constant is partly `undef`, so a word such as `0b10??` takes instructions.
fn with_undef_bits(build: &mut Builder<'_, '_>, value: Value, word: &str) -> Value {
    let (cx, ty) = (build.ed.cx, build.ed.cx.const_type(value));
    let width = ty.int_width().or(ty.float_kind().map(|kind| kind.bits()));
    let Some((known, open)) = width.and_then(|width| arguments::binary(width, word)).filter(|it| !it.1.is_zero())
    else {
        return value;
    };
    let open = build.binary(BinOp::And, cx.undef(Type::int(open.width())), cx.ap_int(open));
    let bits = build.binary(BinOp::Or, open, cx.ap_int(known));
    if ty.is_int() { bits } else { build.cast(CastOp::BitCast, bits, ty) }
}

/// `prepare` gives the arguments. `finish` gets the callee's result and its type, and gives the exit code if that is
/// not zero.
fn start(
    module: &mut Module,
    callee: Global,
    prepare: impl FnOnce(&mut Builder<'_, '_>) -> Vec<Value>,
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
    let args = prepare(&mut build);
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
    let (number, width) = match (ty.int_width(), ty.float_kind()) {
        (Some(width), _) => {
            let whole = width.next_multiple_of(8);
            (build.resize(value, Type::int(whole), width > 1), i64::from(whole))
        }
        (_, Some(kind)) => (value, report::float_code(kind).into()),
        _ if ty.is_ptr() => {
            let address = Type::int(cx.data_layout().pointer_bits(0));
            (build.cast(CastOp::PtrToInt, value, address), report::POINTER.into())
        }
        _ => return,
    };
    let align = cx.abi_align(Type::I64);
    let slot = build.alloca(cx.array_type(Type::I8, (width.unsigned_abs() / 8).max(16)), align);
    build.store(number, slot, align);
    build.call(printer, Type::VOID, &[slot, cx.int(Type::I32, width), cx.int(Type::I32, last.into())]);
}

//! The printer.
//!
//! A first walk lists what each function uses. That fixes the numbers of metadata and attribute groups and the names
//! of struct types, and then the functions are printed in parallel.

mod attributes;
mod constants;
mod globals;
mod instructions;
mod listing;
mod locals;
mod metadata;
mod module;
mod numbering;
mod printer;
mod uses;

use std::fmt;

use instructions::BodyPrinter;
pub use listing::Listing;
use numbering::Numbering;
use printer::Printer;
use uses::Used;

use crate::{Attr, Block, Context, Executor, Flags, Function, Global, Inst, Module, Op, Serial, Type, Value};

/// The text of a module. It is ASCII, and the same for any executor.
pub fn print(module: &Module, executor: &dyn Executor) -> Vec<u8> {
    module::print(module, executor)
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&print(self, &Serial)))
    }
}

impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&function_to_string(*self))
    }
}

/// Prints a piece of a module, numbered as if nothing but `used` were there.
fn excerpt(cx: &Context, used: impl IntoIterator<Item = Used>, print: impl FnOnce(&mut Printer)) -> String {
    let mut numbering = Numbering::new(cx, true);
    used.into_iter().for_each(|used| numbering.add(used));
    numbering.name_structs();
    let mut printer = Printer::new(&numbering);
    print(&mut printer);
    String::from_utf8_lossy(&printer.out).into_owned()
}

/// The definition of one function. Its metadata and attribute groups are numbered from 0, and not shown.
pub fn function_to_string(function: Function<'_>) -> String {
    function_excerpt(function, |_| {})
}

/// Like [`function_to_string`], and then what its numbers stand for, but for debug information.
pub fn function_with_definitions(function: Function<'_>) -> String {
    function_excerpt(function, |printer| {
        let numbering = printer.numbering;
        numbering.groups.iter().for_each(|&set| printer.group_definition(set));
        numbering.tuples().for_each(|node| printer.node_definition(node));
    })
}

fn function_excerpt(function: Function<'_>, then: fn(&mut Printer)) -> String {
    let used = uses::of_global(function.global()).into_iter().chain(uses::of_body(function));
    excerpt(function.cx, used, |printer| {
        printer.definition(function);
        then(printer);
    })
}

/// A body that a code generator is at work on, whose parameters need no longer be those of its function's type.
pub fn body_to_string(function: Function<'_>, target_name: fn(Op) -> String) -> String {
    let params = function.params().map(|param| Used::Type(function.type_of(param)));
    excerpt(function.cx, params.chain(uses::of_global(function.global())).chain(uses::of_body(function)), |printer| {
        printer.target_name = target_name;
        BodyPrinter::new(printer, function).bare_definition();
    })
}

/// The line that declares or defines a global, but for a function's definition.
pub fn global_to_string(cx: &Context, id: Global) -> String {
    let data = cx.global(id);
    excerpt(cx, uses::of_global(data), |printer| match data.as_function() {
        Some(_) => printer.declaration(Some(id), data),
        None => printer.data_global(id, data),
    })
}

/// One block, with its label. This takes time in proportion to the size of the function.
pub fn block_to_string(function: Function<'_>, block: Block) -> String {
    excerpt(function.cx, uses::of_body(function), |printer| {
        BodyPrinter::new(printer, function).some_blocks(&mut [block].into_iter());
    })
}

/// One instruction, for a message. This takes time in proportion to the size of the function.
pub fn inst_to_string(function: Function<'_>, inst: Inst) -> String {
    excerpt(function.cx, uses::of_inst(function, inst), |printer| BodyPrinter::new(printer, function).instruction(inst))
}

/// A value as an operand without its type, such as `%sum` or `7`. This too is linear in the size of the function.
pub fn value_to_string(function: Function<'_>, value: Value) -> String {
    if value.is_const() {
        return constant_to_string(function.cx, value);
    }
    excerpt(function.cx, [], |printer| BodyPrinter::new(printer, function).value(value))
}

/// A constant without its type, such as `@main` or `null`.
pub fn constant_to_string(cx: &Context, value: Value) -> String {
    excerpt(cx, [Used::Constant(value)], |printer| printer.constant(value))
}

/// The flags of an instruction, such as `nuw nsw`.
pub fn flags_to_string(cx: &Context, flags: Flags) -> String {
    excerpt(cx, [], |printer| _ = printer.flags(flags)).trim_start().to_owned()
}

/// An attribute, such as `memory(read)`.
pub fn attr_to_string(cx: &Context, attr: Attr) -> String {
    excerpt(cx, [Used::Group(cx.attr_set([attr]))], |printer| printer.attr(attr))
}

/// The struct types that a module uses: those that its text has a definition of, and then the literal ones.
pub fn used_structs(module: &Module) -> Vec<Type> {
    module::used_structs(module)
}

/// A type, such as `[4 x i32]`.
pub fn type_to_string(cx: &Context, ty: Type) -> String {
    excerpt(cx, [Used::Type(ty)], |printer| printer.ty(ty))
}

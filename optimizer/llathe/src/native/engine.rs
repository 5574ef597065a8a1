//! Runs a compiled program in wasmi, with WASI and llathe's C library.

use std::cell::RefCell;
use std::rc::Rc;

use llathe_libc::wasi::{self, Syscall, Wasi};
use llathe_libc::{Console, ERRNO_EXPORT, Entry, Instance, Linked, Routine, Stop, StopKind, WasmValue};
use llathe_wasm::SOURCE_TARGET_SECTION;
use wasmi::{
    AsContextMut, Caller, Config, Engine, Error, Linker, Memory, Module, Nullable, Ref, Store, StoreContextMut, Table,
    Val, ValType,
};

const MAX_NESTED_CALLS: usize = 1_000_000;
const MAX_STACK_BYTES: usize = 1 << 30;
/// How deeply calls from the library back into the program may nest, as those use this thread's stack.
const MAX_CALLBACKS: u32 = 64;

struct State<'c> {
    wasi: Rc<RefCell<Wasi>>,
    /// It needs the exports, so a start function cannot call it.
    library: Option<Rc<Linked>>,
    console: &'c mut dyn Console,
    memory: Option<Memory>,
    table: Option<Table>,
    callbacks: u32,
    /// Why the library ended the program, while wasmi unwinds.
    stop: Option<Stop>,
}

pub fn execute(wasm: &[u8], entry: &str, args: &[String], console: &mut dyn Console) -> Result<i32, Stop> {
    let failed = |error: &dyn std::fmt::Display| Stop::new(StopKind::Engine, error.to_string());
    let engine =
        Engine::new(Config::default().set_max_recursion_depth(MAX_NESTED_CALLS).set_max_stack_height(MAX_STACK_BYTES));
    let module =
        Module::new(&engine, wasm).map_err(|error| failed(&format!("the engine cannot run this module: {error}")))?;
    let arguments = [&[Entry::PROGRAM.to_owned()], args].concat();
    let wasi = Rc::new(Wasi::new(arguments, console).map_err(|error| failed(&error.text()))?.into());
    let mut store = Store::new(
        &engine,
        State { wasi, library: None, console, memory: None, table: None, callbacks: 0, stop: None },
    );
    let instance = linker(&module)
        .and_then(|linker| linker.instantiate_and_start(&mut store, &module))
        .map_err(|error| failed(&error))?;

    let heap_base = instance.get_global(&store, "__heap_base").and_then(|global| global.get(&store).i32());
    let section = module.custom_sections().find(|section| section.name() == SOURCE_TARGET_SECTION);
    let triple = String::from_utf8_lossy(section.map_or(&[][..], |section| section.data()));
    let errno = instance.get_typed_func::<(), u32>(&store, ERRNO_EXPORT).and_then(|it| it.call(&mut store, ())).ok();
    let library = Rc::new(Linked::new(heap_base.unwrap_or(0) as u32, &triple, errno, store.data_mut().console.now()));
    store.data_mut().library = Some(library.clone());
    store.data_mut().memory = instance.get_memory(&store, "memory");
    store.data_mut().table = instance.get_table(&store, "__indirect_function_table");
    let ending = instance.get_typed_func::<(), i32>(&store, entry).and_then(|entry| entry.call(&mut store, ()));
    let running = &mut Running(store.as_context_mut());
    match ending.map_err(|error| running.explain(&error)).and_then(|code| library.finish(running).map(|()| code)) {
        Err(Stop { kind: StopKind::Exit(code), .. }) => library.save(running.console()).map(|()| code),
        ending => ending,
    }
}

/// What serves an import.
#[derive(Clone, Copy)]
enum Import {
    Routine(Routine),
    Syscall(Syscall),
}

fn linker<'c>(module: &Module) -> Result<Linker<State<'c>>, Error> {
    let mut linker = Linker::new(module.engine());
    // A module may import one function twice.
    linker.allow_shadowing(true);
    for import in module.imports() {
        let Some(ty) = import.ty().func() else { continue };
        let (name, result) = (import.name().to_owned(), ty.results().first().copied());
        let known = match import.module() {
            "env" => Routine::named(&name).map(Import::Routine),
            wasi::MODULE => Syscall::named(&name).map(Import::Syscall),
            _ => None,
        };
        let function = move |mut caller: Caller<'_, State<'c>>, args: &[Val], results: &mut [Val]| {
            let known = known.ok_or_else(|| Stop::new(StopKind::Missing, name.clone()));
            match known.and_then(|import| serve(import, &mut caller, args)) {
                Ok(value) => results.iter_mut().zip(result).for_each(|(slot, ty)| *slot = convert(value, ty)),
                Err(stop) => {
                    caller.data_mut().stop = Some(stop);
                    return Err(Error::new("stopped"));
                }
            }
            Ok(())
        };
        linker.func_new(import.module(), import.name(), ty.clone(), function)?;
    }
    Ok(linker)
}

fn serve(import: Import, caller: &mut Caller<'_, State<'_>>, args: &[Val]) -> Result<WasmValue, Stop> {
    let value = |arg: &Val| match arg {
        Val::I32(number) => Some(WasmValue::I32(*number)),
        Val::I64(number) => Some(WasmValue::I64(*number)),
        Val::F32(number) => Some(WasmValue::F32((*number).into())),
        Val::F64(number) => Some(WasmValue::F64((*number).into())),
        _ => None,
    };
    let args: Vec<WasmValue> = args.iter().filter_map(value).collect();
    let (wasi, library) = (caller.data().wasi.clone(), caller.data().library.clone());
    let library = library.ok_or_else(|| Stop::new(StopKind::Engine, "the start function calls an import"))?;
    let running = &mut Running(caller.as_context_mut());
    match import {
        Import::Routine(routine) => library.call(routine, running, &args),
        Import::Syscall(syscall) => Ok(WasmValue::I64(wasi.borrow_mut().call(syscall, running, &args)?.into())),
    }
}

fn convert(value: WasmValue, ty: ValType) -> Val {
    match (value, ty) {
        (WasmValue::I64(number), ValType::I32) => Val::I32(number as i32),
        (WasmValue::I64(number), ValType::I64) => Val::I64(number),
        (WasmValue::F32(number), ValType::F32) => Val::F32(number.into()),
        (WasmValue::F64(number), ValType::F64) => Val::F64(number.into()),
        _ => Val::default_for_ty(ty),
    }
}

struct Running<'a, 'c>(StoreContextMut<'a, State<'c>>);

impl Running<'_, '_> {
    fn memory(&self) -> Memory {
        self.0.data().memory.expect("a finished module exports its memory")
    }

    fn explain(&mut self, error: &Error) -> Stop {
        self.0
            .data_mut()
            .stop
            .take()
            .unwrap_or_else(|| Stop::new(StopKind::Trap, format!("the program trapped: {error}")))
    }
}

impl Instance for Running<'_, '_> {
    fn memory_size(&mut self) -> u64 {
        self.memory().data_size(&self.0) as u64
    }

    fn grow(&mut self, pages: u32) -> bool {
        self.memory().grow(&mut self.0, pages.into()).is_ok()
    }

    fn read(&mut self, address: u32, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.memory().data(&self.0)[address as usize..][..bytes.len()]);
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.memory().data_mut(&mut self.0)[address as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn call(&mut self, index: u32, args: &[i64]) -> Result<i32, Stop> {
        let entry = self.0.data().table.and_then(|table| table.get(&self.0, index.into()));
        let Some(Ref::Func(Nullable::Val(function))) = entry else {
            return Err(Stop::new(StopKind::Trap, "the C library was given a pointer that names no function"));
        };
        if self.0.data().callbacks == MAX_CALLBACKS {
            return Err(Stop::new(StopKind::Limit, "nested calls"));
        }
        let ty = function.ty(&self.0);
        let args: Vec<Val> = args.iter().zip(ty.params()).map(|(&arg, &ty)| convert(WasmValue::I64(arg), ty)).collect();
        let mut results: Vec<Val> = ty.results().iter().copied().map(Val::default_for_ty).collect();
        self.0.data_mut().callbacks += 1;
        function.call(&mut self.0, &args, &mut results).map_err(|error| self.explain(&error))?;
        self.0.data_mut().callbacks -= 1;
        Ok(results.first().and_then(Val::i32).unwrap_or(0))
    }

    fn console(&mut self) -> &mut dyn Console {
        self.0.data_mut().console
    }
}

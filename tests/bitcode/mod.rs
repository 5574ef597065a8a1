//! Bitcode gives what its text gives, wherever text is read or written.

mod forgery;
mod refusals;
mod writing;

use llathe::ir::Linkage;
use llathe::text::{self, ReadOptions};
use llathe::{Serial, Session, Source, bitcode};
use llathe_ir::bitcode::{LazyModule, symbols};

use crate::support::{Folder, example};

/// The bitcode of `program.ll`, which exits with this code.
pub const PROGRAMS: [&str; 3] = ["program-14.bc", "program-16.bc", "program-19.bc"];
const EXIT_CODE: i32 = 58;

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(example("../tests/bitcode").join(name)).unwrap()
}

fn printed(bytes: &[u8]) -> String {
    Session::default().load([Source::bytes("input", bytes)]).unwrap().to_string()
}

#[test]
fn bitcode_prints_as_its_text_does() {
    for (source, binary) in [("everything.ll", "everything-22.bc"), ("program.ll", "program-14.bc")] {
        for (discard_names, discard_debug_info) in [(false, false), (true, false), (false, true)] {
            let options = ReadOptions { discard_names, discard_debug_info };
            let expected = text::parse(&fixture(source), &options, &Serial).unwrap().to_string();
            let found = bitcode::parse(&fixture(binary), &options, &Serial).unwrap().to_string();
            expected
                .lines()
                .zip(found.lines())
                .for_each(|(expected, found)| assert_eq!(found, expected, "{options:?}"));
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn each_version_compiles_to_the_bytes_of_the_text_and_runs() {
    let folder = Folder::with(&[]);
    let compiled = |input| {
        folder.llathe_reading("compile - -o out.wasm", fixture(input)).quiet();
        folder.read("out.wasm")
    };
    let expected = compiled("program.ll");
    for name in PROGRAMS {
        assert!(compiled(name) == expected, "{name}");
        assert!(printed(&fixture(name)).contains("#dbg_value(!DIArgList(i32 %total, i32 %value), "), "{name}");
        folder.write("in.bc", fixture(name));
        assert_eq!(folder.llathe("run in.bc").code, Some(EXIT_CODE), "{name}");
    }
}

#[test]
fn bitcode_links_with_text() {
    let caller = "declare i32 @spare(i32)\ndefine i32 @f() {\n  %r = call i32 @spare(i32 1)\n  ret i32 %r\n}";
    let folder = Folder::with(&[("caller.ll", caller)]);
    folder.write("program.bc", fixture("program-19.bc"));
    assert_eq!(folder.llathe("run caller.ll program.bc --invoke f").quiet(), "7654320\n");
}

#[test]
fn a_wrapper_header_and_padding_change_nothing() {
    let plain = fixture("program-16.bc");
    let header = [0x0b17_c0de, 0, 20, plain.len() as u32, 0].map(u32::to_le_bytes).concat();
    for bytes in [[&header[..], &plain, b"anything"].concat(), [&plain[..], b"\0\0\n"].concat()] {
        assert_eq!(printed(&bytes), printed(&plain));
    }
}

/// `program-19.bc`, with junk in place of the first instruction of a function.
fn with_damaged_body(name: &str) -> Vec<u8> {
    let mut bytes = fixture("program-19.bc");
    let module = bitcode::parse(&bytes, &ReadOptions::default(), &Serial).unwrap();
    let function = module.function(module.cx.find_global(name).unwrap()).unwrap();
    let start = function.pos(function.insts().next().unwrap()).offset().unwrap();
    bytes[start..start + 3].fill(0xff);
    bytes
}

#[test]
fn a_body_that_nothing_reaches_is_never_read() {
    let folder = Folder::with(&[]);
    let refused =
        |command: &str, name: &str| folder.llathe(command).fails(1, &["in.bc", "at byte", &format!("`@{name}`")]);
    // Only a table that nothing uses names this one.
    folder.write("in.bc", with_damaged_body("unreached"));
    folder.llathe("compile -c in.bc -o out.o").quiet();
    assert_eq!(folder.llathe("run in.bc").code, Some(EXIT_CODE));
    refused("run in.bc --invoke unreached -- 1", "unreached");
    refused("opt in.bc", "unreached");
    // This one is external, so only a list of exports rules it out.
    folder.write("in.bc", with_damaged_body("spare"));
    folder.llathe("compile in.bc --export main -o out.wasm").quiet();
    assert_eq!(folder.call("out.wasm main"), EXIT_CODE.to_string());
    assert_eq!(folder.llathe("run in.bc").code, Some(EXIT_CODE));
    refused("compile in.bc -o out.wasm", "spare");
    refused("compile -c in.bc -o out.o", "spare");
}

#[test]
fn bodies_can_be_read_one_by_one_in_any_order() {
    let bytes = fixture("everything-22.bc");
    let mut lazy = LazyModule::open(&bytes, &ReadOptions::default()).unwrap();
    let cx = &lazy.module().cx;
    let functions = cx.globals().filter(|(_, data)| data.as_function().is_some() && !data.is_declaration());
    for id in functions.map(|entry| entry.0).rev().collect::<Vec<_>>() {
        assert!(lazy.module().function(id).is_none());
        lazy.read_bodies(&[id, id], &Serial).unwrap();
    }
    assert_eq!(lazy.into_module().to_string(), printed(&bytes));
}

#[test]
fn symbols_are_listed_without_reading_bodies() {
    let bytes = with_damaged_body("main");
    let found: Vec<_> = symbols(&bytes).unwrap().iter().map(|it| (it.name, it.linkage, it.is_defined)).collect();
    assert_eq!(found[2], (&b"text"[..], Linkage::Private, true));
    assert_eq!(found[5], (&b"inlined"[..], Linkage::LinkOnceOdr, true));
    assert_eq!(found.last().map(|it| (&it.0[..5], it.1, it.2)), Some((&b"llvm."[..], Linkage::External, false)));
}

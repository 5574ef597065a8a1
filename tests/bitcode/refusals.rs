//! Bitcode that is cut, damaged, too new or too old.

use llathe::text::ReadOptions;
use llathe::{Serial, Session, Source, bitcode};

use super::fixture;
use super::forgery::{Entry, block, file};
use crate::support::Folder;

const ATTRIBUTE_GROUPS: u64 = 10;
const CONSTANTS: u64 = 11;
const FUNCTION: u64 = 12;
const METADATA: u64 = 15;
const TYPES: u64 = 17;

#[track_caller]
fn assert_refused(bytes: &[u8], parts: &[&str]) {
    let error = bitcode::parse(bytes, &ReadOptions::default(), &Serial).err().expect("the file is refused");
    assert!(parts.iter().all(|part| error.message.contains(part)), "{error}");
    assert!(error.message.contains(&format!("at byte {}", error.pos.offset().unwrap())), "{error}");
}

/// A module that defines `i32 @f(i32)` with these records.
fn function(body: &[&[u64]]) -> Vec<u8> {
    function_on(&[7, 32], body)
}

/// The same with another record for type 0, which is that of the parameter and the result.
fn function_on(ty: &[u64], body: &[&[u64]]) -> Vec<u8> {
    let types = block(TYPES, &[ty, &[21, 0, 0, 0]]);
    file(vec![
        Entry::Record(vec![1, 2]),
        types,
        Entry::Record(vec![8, 0, 1, 1, 0, 0, 0, 0, 0, 0]),
        block(FUNCTION, body),
    ])
}

const ONE_BLOCK: &[u64] = &[1, 1];
const RETURN_LAST: &[u64] = &[10, 1];

#[test]
fn what_a_newer_llvm_writes_is_named() {
    let sum = |record| function(&[ONE_BLOCK, record, RETURN_LAST]);
    let module = Session::default().load([Source::bytes("in.bc", sum(&[2, 1, 1, 0]))]).unwrap();
    assert!(module.to_string().contains("%2 = add i32 %0, %0\n  ret i32 %2"), "{module}");

    assert_refused(&sum(&[99, 1]), &["LLVM99.1", "in function `@f`", "unknown instruction 99", "LLVM 14 to 22"]);
    assert_refused(&sum(&[2, 1, 1, 13]), &["unknown binary operator 13"]);
    assert_refused(&sum(&[2, 1, 1, 0, 4]), &["unknown flags of `add`"]);
    assert_refused(&sum(&[2, 1, 1, 0, 0, 7]), &["unknown last field"]);
    assert_refused(&file(vec![block(TYPES, &[&[99]])]), &["unknown kind of type 99"]);
    assert_refused(&file(vec![block(CONSTANTS, &[&[99]])]), &["unknown kind of constant 99"]);
    assert_refused(&file(vec![block(ATTRIBUTE_GROUPS, &[&[3, 1, 0, 0, 999]])]), &["unknown attribute 999"]);
    assert_refused(&file(vec![block(METADATA, &[&[99, 0], &[4, 97], &[10, 0]])]), &["unknown kind of metadata 99"]);
    assert_refused(&file(vec![block(99, &[])]), &["unknown block 99"]);
}

#[test]
fn a_format_from_before_llvm_5_is_named() {
    assert_refused(&file(vec![Entry::Record(vec![1, 1])]), &["before LLVM 5"]);
}

#[test]
fn every_cut_is_an_error() {
    let whole = fixture("program-14.bc");
    for len in 4..whole.len() {
        assert_refused(&whole[..len], &["cut short"]);
    }
    Folder::with(&[]).llathe_reading("opt", &whole[..1000]).fails(1, &["<stdin>", "LLVM14", "cut short"]);
}

#[test]
fn several_modules_in_one_file_are_refused() {
    assert_refused(&fixture("program-14.bc").repeat(2), &["several modules"]);
}

#[test]
fn counts_and_references_are_held_to_the_size_of_the_file() {
    assert_refused(&function(&[&[1, 1 << 40]]), &["number of blocks"]);
    assert_refused(&function(&[ONE_BLOCK, &[10, (1 << 31) + 9, 0]]), &["there is no value"]);
    assert_refused(&function(&[ONE_BLOCK, &[10, 0, 0]]), &["there is no value 2"]);
    assert_refused(&function(&[ONE_BLOCK]), &["ends before its last block"]);
}

#[test]
fn types_and_constants_cannot_hold_themselves_or_grow_without_bound() {
    assert_refused(&file(vec![block(TYPES, &[&[20, 0, 0]])]), &["contains itself"]);
    let doubling = |first: &[u64], next: fn(u64) -> Vec<u64>| {
        [first.to_vec()].into_iter().chain((0..60).map(next)).map(Entry::Record).collect()
    };
    assert_refused(&file(vec![Entry::Block(TYPES, doubling(&[7, 32], |last| vec![18, 0, last, last]))]), &["parts"]);
    // Each sum adds the constant before it to itself.
    assert_refused(&file(vec![Entry::Block(CONSTANTS, doubling(&[3], |last| vec![10, 0, last, last]))]), &["parts"]);
    assert_refused(&file(vec![block(CONSTANTS, &[&[10, 0, 1, 1], &[10, 0, 0, 0]])]), &["there is no constant"]);
}

#[test]
fn later_errors_name_the_file_and_quote_nothing() {
    let folder = Folder::with(&[]);
    // The sum uses itself.
    folder.write("invalid.bc", function(&[ONE_BLOCK, &[2, 0, 0, 0, 0], RETURN_LAST]));
    folder.write("foreign.bc", function_on(&[13], &[ONE_BLOCK, &[2, 1, 1, 0], RETURN_LAST]));
    for (name, part) in [("invalid.bc", "in function `@f`"), ("foreign.bc", "x86_fp80")] {
        let ended = folder.llathe(&format!("compile {name} -o out.wasm"));
        ended.fails(1, &[part, &format!("--> {name}\n")]);
        assert!(!ended.errors.contains(" | "), "{}", ended.errors);
    }
}

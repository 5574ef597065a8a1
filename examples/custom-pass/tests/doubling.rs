use std::fs::File;
use std::process::Command;

#[test]
fn the_product_becomes_a_shift() {
    let input = File::open("doubling.ll").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_custom-pass")).stdin(input).output().unwrap();
    let [text, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(text.contains("shl i32 %x, 1") && !text.contains("mul"), "{text}{errors}");
}

//! Variables, aliases, weak symbols and start-up code in finished modules.

use crate::harness::{check, check_wasm, module};

#[test]
fn initializers_have_the_layout_of_their_types() {
    let ir = r#"%record = type { i8, i32, <8 x i1>, [2 x i24], half, ptr }
        @record = global %record { i8 -1, i32 258, <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>,
                                   [2 x i24] [i24 -2, i24 3], half 1.0, ptr inttoptr (i32 5 to ptr) }
        define ptr @f() { ret ptr @record }"#;
    check(
        ir,
        &[(
            "new Uint8Array(memory.buffer, f(), 28)",
            "255,0,0,0,2,1,0,0,133,0,0,0,254,255,255,0,3,0,0,0,0,60,0,0,5,0,0,0",
        )],
    );
}

#[test]
fn data_points_to_data() {
    let ir = r#"@text = private unnamed_addr constant [4 x i8] c"abc\00"
        @tail = global ptr getelementptr (i8, ptr @text, i32 2)
        @relative = constant [2 x i32] [i32 0, i32 sub (i32 ptrtoint (ptr @text to i32), i32 ptrtoint (ptr @relative to i32))]
        define zeroext i8 @direct() { %p = load ptr, ptr @tail  %r = load i8, ptr %p  ret i8 %r }
        define zeroext i8 @by_distance() {
          %distance = load i32, ptr getelementptr (i8, ptr @relative, i32 4)
          %p = getelementptr i8, ptr @relative, i32 %distance
          %r = load i8, ptr %p
          ret i8 %r
        }"#;
    check(ir, &[("direct()", b'c'), ("by_distance()", b'a')]);
}

#[test]
fn zeros_take_no_room_in_the_file() {
    let wasm = module(
        "@big = global { i8, [50000000 x i8], i8 } { i8 1, [50000000 x i8] zeroinitializer, i8 2 }
        @zeros = global [50000000 x i8] zeroinitializer
        define ptr @f() { store i8 1, ptr @zeros  ret ptr @big }",
    );
    assert!(wasm.len() < 1000);
    check_wasm(&wasm, &[("new Uint8Array(memory.buffer)[f() + 50000001]", "2"), ("__heap_base.value > 1e8", "true")]);
}

#[test]
fn aliases_name_the_same_things() {
    let ir = "@pair = internal global [2 x i32] [i32 1, i32 2]
        @second = alias i32, getelementptr (i8, ptr @pair, i32 4)
        @again = alias i32, ptr @second
        @other = alias i32 (), ptr @read
        define internal i32 @read() { %r = load i32, ptr @again  ret i32 %r }
        define i32 @same() {
          %c = icmp eq ptr @other, @read
          %value = call i32 @other()
          %r = select i1 %c, i32 %value, i32 0
          ret i32 %r
        }";
    check(ir, &[("other()", 2), ("same()", 2)]);
}

#[test]
fn undefined_weak_symbols_are_null() {
    let ir = "@variable = extern_weak global i32
        declare extern_weak i32 @function(i32)
        define ptr @variable_address() { ret ptr @variable }
        define ptr @function_address() { ret ptr @function }
        define i32 @call() { %r = call i32 @function(i32 1)  ret i32 %r }";
    check(ir, &[("variable_address()", "0"), ("function_address()", "0"), ("call()", "trap")]);
}

#[test]
fn constructors_run_by_priority_and_destructors_in_reverse() {
    let list = "appending global [3 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @two, ptr null },
        { i32, ptr, ptr } { i32 100, ptr @one, ptr null }, { i32, ptr, ptr } { i32 200, ptr @three, ptr null }]";
    let ir = format!(
        "@llvm.global_ctors = {list}
        @llvm.global_dtors = {list}
        declare void @one()
        declare void @two()
        declare i32 @three(i32)"
    );
    check(
        &ir,
        &[("calls.splice(0)", "one(),two(),three(0)"), ("(__wasm_call_dtors(), calls)", "three(0),two(),one()")],
    );
}

#[test]
fn the_symbols_of_a_linker_are_defined() {
    let ir = r#"@__heap_base = external global i8
        @__start_list = external global i32
        @__stop_list = external global i32
        @a = internal global i32 1, section "list"
        @b = internal global i32 2, section "list"
        define ptr @heap() { ret ptr @__heap_base }
        define i32 @size() { ret i32 sub (i32 ptrtoint (ptr @__stop_list to i32), i32 ptrtoint (ptr @__start_list to i32)) }"#;
    check(ir, &[("heap() - __heap_base.value", 0), ("size()", 8)]);
}

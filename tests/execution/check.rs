use crate::support::Folder;

fn pair(source: &str, target: &str) -> String {
    format!("define i8 @src(i8 %x) {{\n{source}\n}}\ndefine i8 @tgt(i8 %x) {{\n{target}\n}}\n")
}

#[test]
fn a_pipeline_is_checked_step_by_step() {
    let folder = Folder::with_examples(&["primes.ll"]);
    let said = folder.llathe("check -O2 primes.ll --min-checked 80").quiet();
    assert!(said.contains("not proof") && !said.contains("Ran 0 of"), "{said}");
    let report: serde_json::Value = serde_json::from_str(&folder.llathe("check -O2 primes.ll --json").quiet()).unwrap();
    assert!(report["checked"].as_u64() > Some(0) && report["counterexamples"] == serde_json::json!([]), "{report}");
}

#[test]
fn a_counterexample_has_the_input_both_outcomes_and_the_diff() {
    let wrong = pair("%c = icmp eq i8 %x, 77\n%y = zext i1 %c to i8\nret i8 %y", "ret i8 0");
    let ended = Folder::with(&[]).llathe_reading("check --seed 3", &wrong.replace("(i8 %x)", "(i8 noundef %x)"));
    assert_eq!(ended.code, Some(3));
    for part in ["%x = 77", "Before: returns 1", "After:  returns 0", "+  ret i8 0"] {
        assert!(ended.out.contains(part), "no `{part}` in:\n{}", ended.out);
    }
}

#[test]
fn no_choice_for_undef_is_taken_as_the_only_one() {
    let folder = Folder::with(&[]);
    for (source, target, code) in [
        ("ret i8 undef", "ret i8 42", 0),
        ("%y = and i8 undef, 1\nret i8 %y", "ret i8 1", 0),
        ("%y = and i8 undef, 1\nret i8 %y", "ret i8 2", 3),
        ("%y = freeze i8 poison\nret i8 %y", "ret i8 9", 0),
        ("%y = add i8 %x, undef\nret i8 %y", "ret i8 0", 0),
        ("ret i8 42", "ret i8 undef", 3),
    ] {
        assert_eq!(folder.llathe_reading("check", &pair(source, target)).code, Some(code), "{source} => {target}");
    }
}

#[test]
fn two_files_are_compared_through_what_they_export() {
    let module = |number| {
        format!(
            "define internal i32 @n() {{\nret i32 {number}\n}}\ndefine i32 @f() {{\n%n = call i32 @n()\nret i32 %n\n}}"
        )
    };
    let folder =
        Folder::with(&[("a.ll", &module(5)), ("b.ll", &module(6)), ("c.ll", "define i32 @f() {\nret i32 5\n}")]);
    assert!(folder.llathe("check a.ll --against c.ll").quiet().contains("Ran 1 of 1"));
    assert_eq!(folder.llathe("check a.ll --against b.ll").code, Some(3));
}

#[test]
fn between_files_equal_text_is_still_run_and_a_missing_export_is_named() {
    let module = |field| {
        format!(
            "%T = type {{ {field}, i8 }}\ndefine ptr @f(ptr %p) {{\n%q = getelementptr %T, ptr %p, i32 0, i32 1\nret ptr %q\n}}"
        )
    };
    let folder = Folder::with(&[("a.ll", &module("i32")), ("b.ll", &module("i16")), ("c.ll", "declare ptr @f(ptr)")]);
    assert_eq!(folder.llathe("check a.ll --against b.ll").code, Some(3));
    let ended = folder.llathe("check a.ll --against c.ll --min-checked 100");
    assert!(ended.code == Some(1) && ended.out.contains("does not define @f"), "{ended:?}");
    assert!(ended.out.starts_with("Nothing was tested"), "{ended:?}");
}

#[test]
fn a_constructor_that_was_run_ahead_of_time_is_no_counterexample() {
    let before = "
        @s = internal global i32 0
        @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @set, ptr null}]
        define internal void @set() {
          store i32 5, ptr @s
          ret void
        }
        define i32 @f() {
          %x = load i32, ptr @s
          ret i32 %x
        }";
    let folder = Folder::with(&[("a.ll", before), ("b.ll", "define i32 @f() {\nret i32 5\n}")]);
    assert!(folder.llathe("check a.ll --against b.ll").quiet().contains("constructors"));
}

#[test]
fn a_folded_read_of_a_constant_is_tested() {
    for (target, code) in [("ret i8 7", 0), ("ret i8 8", 3)] {
        let source = format!("@a = constant i8 7\n{}", pair("%v = load i8, ptr @a\nret i8 %v", target));
        assert_eq!(Folder::with(&[]).llathe_reading("check --min-checked 100", &source).code, Some(code), "{target}");
    }
}

#[test]
fn what_is_skipped_is_counted_with_its_reason() {
    let source = "define void @f() {\n%dead = add i8 1, 2\ncall void asm sideeffect \"nop\", \"\"()\nret void\n}";
    let ended = Folder::with(&[]).llathe_reading("check -passes=dce --min-checked 50", source);
    assert!(
        ended.code == Some(1) && ended.out.contains("Skipped 1: the interpreter cannot run inline assembly"),
        "{ended:?}"
    );
    Folder::with(&[]).llathe_reading("check", source).fails(1, &["@src", "--against"]);
}

#[test]
fn sroa_keeps_poison_in_its_lane() {
    let source = "define <2 x i8> @f(<4 x i8> %v) {\n%s = alloca <4 x i8>\nstore <4 x i8> %v, ptr %s\n%w = load <2 x i8>, ptr %s\nret <2 x i8> %w\n}";
    assert!(Folder::with(&[]).llathe_reading("check -passes=sroa --inputs 500", source).quiet().contains("Ran 1 of 1"));
}

#[test]
fn poison_keeps_to_its_bytes_where_accesses_of_vectors_overlap() {
    let stores = [("<4 x i32>", 1), ("<4 x i32>", 0), ("<8 x i8>", 4), ("<2 x i24>", 2), ("<4 x i12>", 0)];
    let overwrites = [("i8", 0), ("i32", 4), ("<2 x i64>", 0), ("<4 x i16>", 6)];
    let loads = [("i64", 0), ("i32", 8), ("i16", 3), ("<2 x i32>", 2), ("<8 x i16>", 0), ("<4 x i8>", 5)];
    let mut functions = Vec::new();
    for (first, at) in stores {
        for (second, over) in overwrites {
            functions.extend(loads.map(|(loaded, from)| {
                format!(
                    "define {loaded} @f_NUMBER({first} %a, {second} %b, i1 noundef %c) {{
                      %s = alloca [24 x i8]
                      call void @llvm.memset(ptr %s, i8 7, i32 24, i1 false)
                      %p = getelementptr i8, ptr %s, i32 {at}
                      %q = getelementptr i8, ptr %s, i32 {over}
                      %r = getelementptr i8, ptr %s, i32 {from}
                      store {first} %a, ptr %p, align 1
                      br i1 %c, label %again, label %read
                    again:
                      store {second} %b, ptr %q, align 1
                      br label %read
                    read:
                      %v = load {loaded}, ptr %r, align 1
                      ret {loaded} %v
                    }}\n"
                )
            }));
        }
    }
    let text: String = functions.iter().enumerate().map(|(n, text)| text.replace("NUMBER", &n.to_string())).collect();
    for (layout, passes) in [("e", "sroa"), ("E", "sroa"), ("e", "gvn"), ("E", "gvn")] {
        let source = format!("target datalayout = \"{layout}\"\n{text}");
        let report = Folder::with(&[]).llathe_reading(&format!("check -passes={passes} --inputs 200"), &source).quiet();
        assert!(report.contains("Ran ") && !report.contains("Ran 0") && !report.contains("Skipped"), "{report}");
    }
}

#[test]
fn poison_keeps_to_its_lane_beside_a_wider_access_of_the_same_bytes() {
    let fills = ["call void @llvm.memcpy(ptr %s, ptr @from, i32 8, i1 false)", "store <4 x i16> %a, ptr %s"];
    let types = ["i64", "double", "ptr", "<1 x i64>", "<2 x i32>", "<4 x i16>", "<8 x i8>", "<16 x i4>"];
    let mut source = String::from("target datalayout = \"e-p:64:64\"\n@from = global i64 0\n@other = global i64 0\n");
    let pairs = types.iter().flat_map(|first| types.map(|second| (first, second)));
    for (number, (fill, (first, second))) in pairs.flat_map(|pair| fills.map(|fill| (fill, pair))).enumerate() {
        source += &format!(
            "define {second} @f{number}(i16 %x) {{
              %s = alloca i64
              %a = insertelement <4 x i16> <i16 1, i16 2, i16 3, i16 poison>, i16 %x, i32 0
              store <4 x i16> %a, ptr @from
              {fill}
              %first = load {first}, ptr %s
              %second = load {second}, ptr %s
              store {first} %first, ptr @other
              ret {second} %second
            }}\n"
        );
    }
    for passes in ["sroa", "gvn"] {
        let report = Folder::with(&[]).llathe_reading(&format!("check -passes={passes} --inputs 20"), &source).quiet();
        assert!(report.contains("Ran ") && !report.contains("Ran 0") && !report.contains("Skipped"), "{report}");
    }
}

#[test]
fn what_held_in_the_last_turn_of_an_irreducible_cycle_does_not_decide_this_one() {
    let text = "
        declare void @note(i32)
        define i32 @f(i1 %c0, i1 %c1, i1 %c2, i32 %n) {
          br i1 %c0, label %left, label %right
        left:
          call void @note(i32 -1)
          br label %enter
        right:
          call void @note(i32 -2)
          br label %enter
        enter:
          %k = phi i1 [%c1, %left], [true, %right]
          br i1 %k, label %step, label %test
        test:
          %go = phi i1 [%c2, %enter], [true, %again]
          %q = phi i32 [%n, %enter], [%v, %again]
          br i1 %go, label %step, label %out
        step:
          %p = phi i32 [0, %enter], [%q, %test]
          %v = add i32 %p, 1
          %t = icmp ult i32 %v, 10
          br i1 %t, label %again, label %done
        again:
          call void @note(i32 %v)
          br label %test
        out:
          ret i32 -1
        done:
          ret i32 %v
        }";
    for pipeline in ["jump-threading", "default<O2>"] {
        Folder::with(&[("in.ll", text)]).llathe(&format!("check -passes={pipeline} --min-checked=100 in.ll")).quiet();
    }
}

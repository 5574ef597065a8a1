//! `check` on an example, and on functions that are generated. The rest is in `tests/ir/check`.

use crate::support::Folder;

#[test]
fn a_pipeline_is_checked_step_by_step() {
    let folder = Folder::with_examples(&["primes.ll"]);
    let said = folder.llathe("check -O2 primes.ll --min-checked 80").quiet();
    assert!(
        said.contains("No difference was found") && said.contains("Proved ") && !said.contains("Ran 0 of"),
        "{said}"
    );
    let report: serde_json::Value = serde_json::from_str(&folder.llathe("check -O2 primes.ll --json").quiet()).unwrap();
    assert!(report["checked"].as_u64() > Some(0) && report["counterexamples"] == serde_json::json!([]), "{report}");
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

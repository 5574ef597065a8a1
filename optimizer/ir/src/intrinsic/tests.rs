use std::fmt::Write;

use super::{DeclaredIntrinsic, Intrinsic};
use crate::eval::{self, Scalar, ScalarType};
use crate::{ApInt, Flags};

/// Fails for a row that an earlier pattern hides, and for a name with a part that looks like a type suffix.
#[test]
fn each_row_is_found_by_its_name() {
    for &id in Intrinsic::ALL {
        assert_eq!(Intrinsic::from_name(format!("llvm.{id}.i32").as_bytes()), Some(id));
    }
    for &id in DeclaredIntrinsic::ALL {
        for prefix in ["llvm.", "llvm.experimental."] {
            let name = format!("{prefix}{}.p0", id.pattern().replace('*', "member"));
            assert_eq!(DeclaredIntrinsic::from_name(name.as_bytes()), Some(id));
            assert_eq!(Intrinsic::from_name(name.as_bytes()), None);
        }
    }
    assert_eq!(DeclaredIntrinsic::from_name(b"frexp"), None);
    assert_eq!(DeclaredIntrinsic::from_name(b"llvm.frexpo.f32"), None);
}

#[test]
fn the_manual_has_the_table() {
    let list = |names: Vec<&str>| format!("`{}`", names.join("`, `"));
    let (mut known, mut declared) = (String::new(), String::new());
    for group in Intrinsic::ALL.chunk_by(|a, b| a.signature().form == b.signature().form) {
        let names = group.iter().map(|id| id.keyword().trim_start_matches("experimental."));
        writeln!(known, "| {} | `{}` |", list(names.collect()), group[0].signature().form).unwrap();
    }
    for (description, group) in DeclaredIntrinsic::GROUPS {
        writeln!(declared, "| {} | {description} |", list(group.iter().map(|id| id.pattern()).collect())).unwrap();
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/intrinsics.md");
    let mut page = std::fs::read_to_string(path).unwrap();
    for (column, rows) in [("Type", known), ("Treatment", declared)] {
        let header = format!("| Intrinsics | {column} |\n|---|---|\n");
        let start = page.find(&header).unwrap() + header.len();
        let len: usize = page[start..].split_inclusive('\n').take_while(|it| it.starts_with('|')).map(str::len).sum();
        page.replace_range(start..start + len, &rows);
    }
    expect_test::expect_file![path].assert_eq(&page);
}

#[test]
fn commutative_intrinsics_take_two_integers_in_either_order() {
    let numbers: Vec<Scalar> = (0..8).map(|number| Scalar::Int(ApInt::from_u64(3, number))).collect();
    for &id in Intrinsic::ALL.iter().filter(|id| id.is_commutative()) {
        assert_eq!(id.signature().form, "INT (INT, INT)", "{id}");
        let call = |a: &Scalar, b: &Scalar| {
            eval::intrinsic(id, Flags::empty(), &[a.clone(), b.clone()], ScalarType::Int(3)).unwrap()
        };
        assert!(numbers.iter().all(|a| numbers.iter().all(|b| call(a, b) == call(b, a))), "{id}");
    }
}

//! Overflow at odd widths, comparisons, and conversions with and without the extensions that help.

use crate::harness::check;

#[test]
fn conversions_never_trap_with_or_without_extensions() {
    for cpu in ["generic", "mvp"] {
        let ir = format!(
            r#"define i32 @signed(double %x) #0 {{ %r = call i32 @llvm.fptosi.sat.i32.f64(double %x)  ret i32 %r }}
            define i64 @unsigned(float %x) #0 {{ %r = call i64 @llvm.fptoui.sat.i64.f32(float %x)  ret i64 %r }}
            define i32 @guarded(double %x) #0 {{
              %int = fptoui double %x to i8
              %fits = fcmp olt double %x, 256.0
              %byte = select i1 %fits, i8 %int, i8 -1
              %r = sext i8 %byte to i32
              ret i32 %r
            }}
            attributes #0 = {{ "target-cpu"="{cpu}" }}"#
        );
        let cases = [
            ("[-2.9, NaN, 1e30, -1e30, -(2 ** 31)].map(signed)", "-2,0,2147483647,-2147483648,-2147483648"),
            ("[-0.5, -7, NaN, 2 ** 63, 1e30].map(unsigned)", "0,0,0,-9223372036854775808,-1"),
            ("[200.5, 1e30, NaN].map(guarded)", "-56,-1,-1"),
        ];
        check(&ir, &cases);
    }
}

#[test]
fn every_float_comparison_treats_nan_as_its_name_says() {
    let names = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split(' ');
    let (mut ir, mut cases) = (String::new(), Vec::new());
    for (outcomes, name) in names.enumerate() {
        ir += &format!(
            "define i32 @is_{name}(double %a, double %b) {{
              %c = fcmp {name} double %a, %b
              br i1 %c, label %yes, label %no
            yes:
              ret i32 1
            no:
              ret i32 0
            }}\n"
        );
        for (bit, arguments) in [(0, "1, 1"), (1, "2, 1"), (2, "1, 2"), (3, "NaN, 1"), (3, "1, NaN")] {
            cases.push((format!("is_{name}({arguments})"), outcomes >> bit & 1));
        }
    }
    check(&ir, &cases);
}

#[test]
fn overflow_is_found_at_odd_widths() {
    for width in [3, 17, 33, 63] {
        let (least, most, all) = (-1i128 << (width - 1), (1i128 << (width - 1)) - 1, (1i128 << width) - 1);
        let (mut ir, mut cases) = (String::new(), Vec::new());
        for name in ["sadd", "ssub", "smul", "uadd", "usub", "umul"] {
            ir += &format!(
                "define zeroext i1 @{name}(i64 %x, i64 %y) {{
                  %a = trunc i64 %x to i{width}
                  %b = trunc i64 %y to i{width}
                  %pair = call {{ i{width}, i1 }} @llvm.{name}.with.overflow(i{width} %a, i{width} %b)
                  %r = extractvalue {{ i{width}, i1 }} %pair, 1
                  ret i1 %r
                }}\n"
            );
            let is_signed = name.starts_with('s');
            for (x, y) in [least, -1, 0, 1, 2, most].iter().flat_map(|&x| [least, -1, 1, 2, most].map(|y| (x, y))) {
                let (a, b, range) = if is_signed { (x, y, least..=most) } else { (x & all, y & all, 0..=all) };
                let exact =
                    [("add", a + b), ("sub", a - b), ("mul", a * b)].into_iter().find(|it| name.ends_with(it.0));
                cases.push((format!("{name}({x}n, {y}n)"), u8::from(!range.contains(&exact.unwrap().1))));
            }
        }
        check(&ir, &cases);
    }
}

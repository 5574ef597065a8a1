//! What `"denormal-fp-math"` and `"denormal-fp-math-f32"` say.

use crate::{AttrSet, Context, FloatKind, Symbol};

/// What becomes of a denormal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DenormalMode {
    /// It stays as it is.
    Ieee,
    /// It turns into a zero of its sign.
    PreserveSign,
    /// It turns into a positive zero.
    PositiveZero,
    /// The environment of the caller decides.
    Dynamic,
    /// A word that LangRef does not have.
    Unknown(Symbol),
}

/// How a function treats denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DenormalModes {
    /// What may become of results.
    pub output: DenormalMode,
    /// What must become of operands.
    pub input: DenormalMode,
}

impl DenormalModes {
    /// The modes of a function that states none.
    pub const IEEE: Self = Self { output: DenormalMode::Ieee, input: DenormalMode::Ieee };
}

impl Context {
    /// The modes for numbers of `kind` in a function with these attributes.
    pub fn denormal_modes(&self, attrs: AttrSet, kind: FloatKind) -> DenormalModes {
        let own = self.string_attr(attrs, Symbol::DENORMAL_FP_MATH_F32).filter(|_| kind == FloatKind::Float);
        let Some(stated) = own.or_else(|| self.string_attr(attrs, Symbol::DENORMAL_FP_MATH)) else {
            return DenormalModes::IEEE;
        };
        let mut words = self.bytes(stated).splitn(2, |&byte| byte == b',');
        let mut next_or = |default| match words.next().unwrap_or_default() {
            b"" => default,
            b"ieee" => DenormalMode::Ieee,
            b"preserve-sign" => DenormalMode::PreserveSign,
            b"positive-zero" => DenormalMode::PositiveZero,
            b"dynamic" => DenormalMode::Dynamic,
            other => DenormalMode::Unknown(self.symbol(other)),
        };
        let output = next_or(DenormalMode::Ieee);
        DenormalModes { output, input: next_or(output) }
    }
}

#[cfg(test)]
mod tests {
    use super::DenormalMode::{Dynamic, Ieee, PreserveSign};
    use crate::{FloatKind, Module};

    #[test]
    fn a_missing_mode_repeats_the_first_and_float_may_have_its_own() {
        for (attrs, of_float, of_double) in [
            ("", [Ieee; 2], [Ieee; 2]),
            (r#""denormal-fp-math"="preserve-sign""#, [PreserveSign; 2], [PreserveSign; 2]),
            (r#""denormal-fp-math"="preserve-sign,""#, [PreserveSign; 2], [PreserveSign; 2]),
            (r#""denormal-fp-math"="dynamic" "denormal-fp-math-f32"="ieee,dynamic""#, [Ieee, Dynamic], [Dynamic; 2]),
        ] {
            let module: Module = format!("declare void @f() {attrs}").parse().unwrap();
            let cx = &module.cx;
            let set = cx.function_attrs(cx.global_attrs(cx.find_global("f").unwrap()));
            let found = [FloatKind::Float, FloatKind::Double].map(|kind| cx.denormal_modes(set, kind));
            assert_eq!(found.map(|modes| [modes.output, modes.input]), [of_float, of_double], "{attrs}");
        }
    }
}

//! The default pipelines, as pipeline text.

use std::str::FromStr;

use crate::Tuning;

/// How hard to optimize, and for what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptLevel {
    /// No optimization.
    O0,
    /// Quick optimization.
    O1,
    /// Fast code.
    #[default]
    O2,
    /// Fast code, even if it is larger.
    O3,
    /// Small code that is still fast.
    Os,
    /// The smallest code.
    Oz,
}

impl FromStr for OptLevel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let levels = [Self::O0, Self::O1, Self::O2, Self::O3, Self::Os, Self::Oz];
        let level = levels.into_iter().find(|level| format!("{level:?}") == text);
        level.ok_or_else(|| format!("`{text}` is not one of O0, O1, O2, O3, Os and Oz"))
    }
}

impl OptLevel {
    /// The cost up to which a call is inlined, on LLVM's scale of 5 for an instruction.
    pub(crate) fn inline_threshold(self) -> i32 {
        match self {
            Self::O0 | Self::Oz => 5,
            Self::Os => 50,
            Self::O1 => 100,
            Self::O2 => 225,
            Self::O3 => 275,
        }
    }
}

/// Makes the front end's output small before the inliner measures it and counts its calls.
const TIDY: &str = "sroa,instcombine,simplifycfg";

/// What runs on each function once calls have been inlined into it.
pub(crate) fn function_simplification(level: OptLevel) -> &'static str {
    match level {
        OptLevel::O0 => "",
        OptLevel::O1 => "sroa,instcombine,simplifycfg,dce",
        _ => "sroa,instcombine,simplifycfg,gvn,sccp<no-ranges>,memcpyopt,sroa,instcombine,jump-threading,simplifycfg",
    }
}

/// What runs last on the functions that are left. Unrolling only replaces short loops, as engines unroll the others.
fn loop_pipeline(level: OptLevel, tuning: &Tuning) -> String {
    let is_for_speed = matches!(level, OptLevel::O2 | OptLevel::O3);
    let only_forced = |wanted: Option<bool>, parameter| if wanted.unwrap_or(is_for_speed) { "" } else { parameter };
    let rotate = if level == OptLevel::Oz { "loop-rotate<no-header-duplication>" } else { "loop-rotate" };
    let (unswitch, size) = if level == OptLevel::O3 { ("<nontrivial>", "O3") } else { ("", "O2") };
    let unroll =
        format!("loop-unroll<{size};no-partial;no-runtime{}>", only_forced(tuning.loop_unrolling, ";forced-only"));
    let vectorize = format!("loop-vectorize{}", only_forced(tuning.loop_vectorization, "<vectorize-forced-only>"));
    let slp = if tuning.slp_vectorization.unwrap_or(is_for_speed) { "slp-vectorizer," } else { "" };
    // An unrolled inner loop leaves code that is invariant in the outer one. Looking again costs 2% of a compile.
    let hoist = if level == OptLevel::O3 { "licm," } else { "" };
    format!(
        "{rotate},licm,simple-loop-unswitch{unswitch},indvars,loop-idiom,loop-deletion,\
         loop-unroll-and-jam<forced-only>,{unroll},sroa,gvn,dse,{hoist}instcombine,simplifycfg,\
         {vectorize},{slp}instcombine,simplifycfg<switch-to-lookup>"
    )
}

/// The text that `default<LEVEL>` stands for.
pub(crate) fn module_pipeline(level: OptLevel, tuning: &Tuning) -> String {
    if level == OptLevel::O0 {
        return String::new();
    }
    let threshold = tuning.inline_threshold.unwrap_or(level.inline_threshold());
    let simplify = function_simplification(level);
    let facts = if level == OptLevel::O1 { "" } else { ",function-attrs" };
    // These find little, so they earn their time only where size is the aim.
    let merging = if matches!(level, OptLevel::Os | OptLevel::Oz) { ",constmerge,mergefunc" } else { "" };
    let inlined = format!(
        "globaldce,function({TIDY}),globaldce{facts},cgscc(inline<threshold={threshold};postpone>,function({simplify})),globaldce"
    );
    format!("{inlined},function({}){merging}", loop_pipeline(level, tuning))
}

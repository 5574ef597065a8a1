//! The steps that choose what later passes may assume.

use super::{Builtin, analysis};
use crate::{AliasAnalyses, LibraryInfo, Parameters, Pass, PipelineError};

pub(super) const PASSES: &[Builtin] = &[
    (analysis("basic-aa", "Lets later passes tell accesses apart by their objects and offsets"), |_| {
        Ok(enable(AliasAnalyses::BASIC))
    }),
    (analysis("tbaa", "Lets later passes tell accesses apart by `!tbaa` metadata"), |_| {
        Ok(enable(AliasAnalyses::TYPE_BASED))
    }),
    (analysis("scoped-noalias-aa", "Lets later passes tell accesses apart by `noalias` scopes"), |_| {
        Ok(enable(AliasAnalyses::SCOPED))
    }),
    (
        analysis("globals-aa", "Lets later passes know which calls can reach a variable whose address is never taken"),
        |_| Ok(enable(AliasAnalyses::GLOBALS)),
    ),
    (analysis("scev-aa", "Lets later passes tell addresses apart by their scalar evolution"), |_| {
        Ok(enable(AliasAnalyses::SCEV))
    }),
    (
        analysis(
            "target-library-info",
            "Makes later passes assume the C library of `triple=T`, or else that of the module",
        ),
        make_library_info,
    ),
];

fn enable(analysis: AliasAnalyses) -> Pass {
    Pass::amending(move |assumptions| assumptions.aliases |= analysis)
}

fn make_library_info(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let library = parameters.value::<String>("triple")?.map(|triple| LibraryInfo::for_triple(&triple));
    Ok(Pass::amending(move |assumptions| assumptions.library.clone_from(&library)))
}

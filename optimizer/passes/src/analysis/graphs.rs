//! The IR's own graph analyses, as cached analyses.

use llathe_ir::Function;
use llathe_ir::graph::{Cfg, DomTree, PostDomTree};

use crate::{Analyses, Analysis, Dependence};

impl Analysis for Cfg {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, _: &mut Analyses) -> Self {
        Self::new(&f)
    }
}

impl Analysis for DomTree {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        Self::new(&analyses.get(f))
    }
}

impl Analysis for PostDomTree {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        Self::new(&f, &analyses.get(f))
    }
}

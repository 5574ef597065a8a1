//! Analyses, passes and the pass manager of llathe.

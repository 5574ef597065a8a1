//! Passes tested as text in, text out.

mod globals;
mod gvn;
mod inline;
mod pipelines;
mod simplifycfg;
mod sroa;
mod support;

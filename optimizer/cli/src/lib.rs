//! The command line of llathe, over a trait for the host.

"""Builds the wheels of Numba and llvmlite for Pyodide. `cargo xtask numba` provides the tools and runs it."""

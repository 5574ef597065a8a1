"""What llathe's build adds to Numba, as `numba.wasm32`: compiled code has a 64-bit `intp`, and C has 32-bit words."""

// Each adapter is a function of its own, until all are inlined into one loop.
#[unsafe(no_mangle)]
pub fn sum_of_odd_squares(limit: u32) -> u32 {
    (0..limit).filter(|n| n % 2 == 1).map(|n| n.wrapping_mul(n)).fold(0, u32::wrapping_add)
}

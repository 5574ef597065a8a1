//! Schoolbook algorithms on unsigned numbers held as little-endian slices of words.

/// `words` without its leading zeros.
pub(super) fn trimmed(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)]
}

/// The low `a.len()` words of the product.
pub(super) fn multiply(a: &[u64], b: &[u64]) -> Vec<u64> {
    let mut product = vec![0; a.len()];
    let b = trimmed(b);
    for (shift, &factor) in a.iter().enumerate().filter(|&(_, &factor)| factor != 0) {
        let mut carry = 0;
        for (out, &word) in product[shift..].iter_mut().zip(b.iter().chain(&[0])) {
            (*out, carry) = factor.carrying_mul_add(word, carry, *out);
        }
    }
    product
}

/// Sets `words` to `words * factor + addend` and returns the word carried out.
pub(super) fn multiply_add(words: &mut [u64], factor: u64, addend: u64) -> u64 {
    words.iter_mut().fold(addend, |carry, word| {
        let high;
        (*word, high) = word.carrying_mul(factor, carry);
        high
    })
}

/// Divides `words` in place and returns the remainder.
pub(super) fn divide_by_word(words: &mut [u64], divisor: u64) -> u64 {
    words.iter_mut().rev().fold(0, |remainder, word| {
        let partial = u128::from(remainder) << 64 | u128::from(*word);
        *word = (partial / u128::from(divisor)) as u64;
        (partial % u128::from(divisor)) as u64
    })
}

/// The quotient and remainder for a divisor that is not zero, by Knuth's Algorithm D (TAOCP 4.3.1).
pub(super) fn divide(dividend: &[u64], divisor: &[u64]) -> (Vec<u64>, Vec<u64>) {
    let (mut rest, mut divisor) = (trimmed(dividend).to_vec(), trimmed(divisor).to_vec());
    let len = divisor.len();
    if rest.len() < len {
        return (Vec::new(), rest);
    }
    // With the divisor's top bit set, a digit guessed from the top words is at most two too large.
    let scale = 1 << divisor[len - 1].leading_zeros();
    multiply_add(&mut divisor, scale, 0);
    let overflow = multiply_add(&mut rest, scale, 0);
    rest.push(overflow);
    let mut quotient = vec![0; rest.len() - len];
    for (position, digit) in quotient.iter_mut().enumerate().rev() {
        let window = &mut rest[position..=position + len];
        let top = u128::from(window[len]) << 64 | u128::from(window[len - 1]);
        *digit = u64::try_from(top / u128::from(divisor[len - 1])).unwrap_or(u64::MAX);
        let mut negative = subtract_multiple(window, &divisor, *digit);
        while negative {
            *digit -= 1;
            negative = !add(window, &divisor);
        }
    }
    divide_by_word(&mut rest, scale);
    (quotient, rest)
}

/// Subtracts `divisor * factor` from `window`, which is one word longer, and returns whether it went below zero.
fn subtract_multiple(window: &mut [u64], divisor: &[u64], factor: u64) -> bool {
    let (mut carry, mut borrow) = (0, false);
    for (out, &word) in window.iter_mut().zip(divisor.iter().chain(&[0])) {
        let low;
        (low, carry) = word.carrying_mul(factor, carry);
        (*out, borrow) = out.borrowing_sub(low, borrow);
    }
    borrow
}

/// Adds `divisor` to `window`, which is one word longer, and returns the carry.
fn add(window: &mut [u64], divisor: &[u64]) -> bool {
    let mut carry = false;
    for (out, &word) in window.iter_mut().zip(divisor.iter().chain(&[0])) {
        (*out, carry) = out.carrying_add(word, carry);
    }
    carry
}

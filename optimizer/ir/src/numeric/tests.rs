//! Compares every operation with `num-bigint` on seeded random values.

use num_bigint::{BigInt, Sign};

use crate::{ApInt, Random};

fn big(value: &ApInt, signed: bool) -> BigInt {
    let unsigned = BigInt::from_bytes_le(Sign::Plus, &value.to_le_bytes());
    let wraps = signed && unsigned.bit(u64::from(value.width() - 1));
    if wraps { unsigned - (BigInt::from(1) << value.width()) } else { unsigned }
}

fn wrap(width: u32, value: &BigInt) -> ApInt {
    ApInt::from_le_bytes(width, &(value & ((BigInt::from(1) << width) - 1u8)).to_bytes_le().1)
}

/// Two values of one width, whose words favour those that provoke carries and corrections in long division.
fn pair(random: &mut Random) -> (ApInt, ApInt) {
    let widths = [1 + random.below(9), 1 + random.below(399), random.pick(&[63, 64, 65, 127, 128, 129, 192, 256])];
    let width = random.pick(&widths) as u32;
    let mut value = || {
        let count = random.below(7);
        let word = |_| if random.one_in(2) { random.bits() } else { random.pick(&[0, 1, 1 << 63, !0 >> 1, !0]) };
        ApInt::from_words(width, &(0..count).map(word).collect::<Vec<_>>())
    };
    (value(), value())
}

/// Gives `check` two values, whether they are signed, and a shift.
fn for_random_cases(check: impl Fn(ApInt, ApInt, bool, u32)) {
    let mut random = Random::new(1);
    for _ in 0..4000 {
        let ((a, b), signed, amount) = (pair(&mut random), random.one_in(2), random.below(410) as u32);
        println!("i{} {a} and {b}, signed: {signed}, shift: {amount}", a.width());
        check(a, b, signed, amount);
    }
}

#[test]
fn arithmetic_matches() {
    for_random_cases(|a, b, signed, amount| {
        let (width, x, y) = (a.width(), big(&a, signed), big(&b, signed));
        let checked = |exact: BigInt| (wrap(width, &exact), big(&wrap(width, &exact), signed) != exact);
        assert_eq!(a.overflowing_add(&b, signed), checked(&x + &y));
        assert_eq!(a.overflowing_sub(&b, signed), checked(&x - &y));
        assert_eq!(a.overflowing_mul(&b, signed), checked(&x * &y));
        assert_eq!(a.overflowing_shl(amount, signed), checked(&x << amount));
        assert_eq!(&a * &b, wrap(width, &(&x * &y)));
        assert_eq!(a.compare(&b, signed), x.cmp(&y));
        let defined = y.sign() != Sign::NoSign && !checked(&x / &y).1;
        let expected = defined.then(|| (wrap(width, &(&x / &y)), wrap(width, &(&x % &y))));
        assert_eq!(if signed { a.sdiv_rem(&b) } else { a.udiv_rem(&b) }, expected);
    });
}

#[test]
fn bit_operations_match() {
    for_random_cases(|a, b, signed, amount| {
        let (width, x, y) = (a.width(), big(&a, signed), big(&b, signed));
        assert_eq!([&a & &b, &a | &b, &a ^ &b, !&a], [&x & &y, &x | &y, &x ^ &y, !&x].map(|bits| wrap(width, &bits)));
        assert_eq!(if signed { a.ashr(amount) } else { a.lshr(amount) }, wrap(width, &(&x >> amount)));
        let resized = a.resize(amount + 1, signed);
        assert_eq!(resized, wrap(amount + 1, &x));
        assert_eq!(a.fits(amount + 1, signed), big(&resized, signed) == x);

        let bits: Vec<bool> = (0..width).map(|index| x.bit(index.into())).collect();
        assert_eq!(a.count_ones() as usize, bits.iter().filter(|&&bit| bit).count());
        assert_eq!(a.trailing_zeros() as usize, bits.iter().take_while(|&&bit| !bit).count());
        assert_eq!(a.leading_zeros() as usize, bits.iter().rev().take_while(|&&bit| !bit).count());
        let reversed = a.reverse_bits();
        assert!((0..width).rev().map(|index| reversed.bit(index)).eq(bits));
        if width % 8 == 0 {
            assert!(a.swap_bytes().to_le_bytes().into_iter().rev().eq(a.to_le_bytes()));
        }
    });
}

#[test]
fn conversions_match() {
    for_random_cases(|a, b, _, amount| {
        let (narrow, small) = (1 + amount / 2, b.low_u128() as i64);
        let (width, unsigned, signed) = (a.width(), big(&a, false), big(&a, true));
        assert_eq!(a.to_string(), signed.to_string());
        assert_eq!(ApInt::parse_decimal(narrow, signed.to_string().as_bytes()), Some(wrap(narrow, &signed)));
        assert_eq!(ApInt::parse_hex(narrow, format!("{unsigned:x}").as_bytes()), Some(wrap(narrow, &unsigned)));
        assert_eq!(a.to_u64(), (&unsigned).try_into().ok());
        assert_eq!(a.to_u128(), (&unsigned).try_into().ok());
        assert_eq!(a.to_i64(), (&signed).try_into().ok());
        assert_eq!(ApInt::from_i64(width, small), wrap(width, &small.into()));
    });
}

#[test]
fn malformed_digits_are_refused() {
    for text in ["", "-", "1x", "--1", "12345678901234567890123z"] {
        assert_eq!(ApInt::parse_decimal(32, text.as_bytes()), None, "{text}");
        assert_eq!(ApInt::parse_hex(32, text.as_bytes()), None, "{text}");
    }
}

#[test]
fn small_values_of_the_widest_type_are_cheap() {
    let value = ApInt::from_i64(ApInt::MAX_WIDTH, -42);
    let (quotient, _) = (&value * &ApInt::from_u64(ApInt::MAX_WIDTH, 3)).sdiv_rem(&value).unwrap();
    assert_eq!((value.to_string().as_str(), quotient.to_u64()), ("-42", Some(3)));
}

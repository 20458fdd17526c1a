#[inline(never)]
pub fn churn(rounds: u64, divisor: u64) -> u64 {
    let (mut x, mut i) = (1u64, 0);
    while i < rounds {
        x = ((x / divisor + (1 << 60)) / divisor + (1 << 60)) / divisor + (1 << 60); // hot
        i += 1;
    }
    x
}

#[cfg(test)]
mod tests {
    #[test]
    fn churns() {
        assert!(super::churn(30_000_000, std::hint::black_box(3)) > 0);
    }
}

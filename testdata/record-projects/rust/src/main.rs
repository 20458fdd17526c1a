fn main() {
    println!("{}", churn::churn(30_000_000, std::hint::black_box(3)));
}

// Writes the file of each xoroshiro and xoshiro model, with what the crate rand_xoshiro gives.
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rand_xoshiro::*;

fn record<R: RngCore + SeedableRng>(model: &str, bits: u32) {
    let mut text = String::from("# rustc --edition 2021 --extern rand_xoshiro -L . record_xoshiro.rs");
    text += &format!(" && ./record_xoshiro\n# rand_xoshiro 0.6.0\ndeclare use {model};\n");
    for seed in [0, 42, u64::MAX] {
        let mut generator = R::seed_from_u64(seed);
        text += &format!("seed({seed}u) => void\nnext() =>");
        for _ in 0..8 {
            let value = if bits == 32 { generator.next_u32().into() } else { generator.next_u64() };
            text += &format!(" {value}");
        }
        text += "\n";
    }
    std::fs::write(format!("{model}.txt"), text).unwrap();
}

fn main() {
    record::<Xoroshiro64Star>("xoroshiro64star", 32);
    record::<Xoroshiro64StarStar>("xoroshiro64starstar", 32);
    record::<Xoroshiro128Plus>("xoroshiro128plus", 64);
    record::<Xoroshiro128PlusPlus>("xoroshiro128plusplus", 64);
    record::<Xoroshiro128StarStar>("xoroshiro128starstar", 64);
    record::<Xoshiro128Plus>("xoshiro128plus", 32);
    record::<Xoshiro128PlusPlus>("xoshiro128plusplus", 32);
    record::<Xoshiro128StarStar>("xoshiro128starstar", 32);
    record::<Xoshiro256Plus>("xoshiro256plus", 64);
    record::<Xoshiro256PlusPlus>("xoshiro256plusplus", 64);
    record::<Xoshiro256StarStar>("xoshiro256starstar", 64);
}

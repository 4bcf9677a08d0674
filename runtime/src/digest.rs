//! The names by which code and its sources are found.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

/// Long enough that two things never have the same one by chance.
pub type Digest = u128;

pub fn digest(value: impl Hash) -> Digest {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

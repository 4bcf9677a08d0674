//! Names the code generator by its sources alone, so that the name is the same on every host.

use std::path::PathBuf;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3Default;

/// All that decides what stored code expects of the program that loads it.
const SOURCES: [&str; 4] = ["src", "../jit/src", "../shader/src", "../texel/src"];

fn main() -> io::Result<()> {
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));
    let (mut waiting, mut hasher) = (SOURCES.map(PathBuf::from).to_vec(), Xxh3Default::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            fs::read_dir(path)?.try_for_each(|entry| entry.map(|entry| waiting.push(entry.path())))?;
            waiting.sort();
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            hasher.update(&fs::read(path)?);
        }
    }
    println!("cargo::rustc-env=SCORIA_GENERATOR={:016x}", hasher.digest());
    Ok(())
}

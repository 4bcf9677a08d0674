//! Sets how the library is linked, and names the build.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// All that decides what code is generated, and the layout of what that code reads.
const SOURCES: [&str; 5] =
    ["../Cargo.lock", "../jit/src", "../rasterizer/src", "../shader/src", "../texel/src"];

fn main() -> io::Result<()> {
    // The loader closes a driver when the last instance goes, while the application's threads may still hold
    // the driver's thread-local destructors. So the library stays mapped after `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rustc-env=SCORIA_BUILD={:016x}", name_of_build()?);
    Ok(())
}

/// A pipeline cache must never bring a build machine code that another one made.
fn name_of_build() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        add(Path::new(source), &mut hasher)?;
    }
    let compiler =
        Command::new(env::var_os("RUSTC").expect("cargo names the compiler")).arg("-V").output()?;
    (compiler.stdout, env::var("TARGET").ok(), env::var("PROFILE").ok()).hash(&mut hasher);
    Ok(hasher.finish())
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|contents| contents.hash(hasher));
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

//! Sets how the library is linked, and names the build.

#[path = "../packaging/build_hash.rs"]
mod build_hash;

use std::process::Command;
use std::{env, io};

fn main() -> io::Result<()> {
    // The loader closes a driver when the last instance goes, while the application's threads may still hold
    // the driver's thread-local destructors. So the library stays mapped after `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // The cache on disk tells libraries apart by this.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--build-id=sha1");
    // Unlike the library's, the driver's code may read structures whose layout Rust chooses.
    let rustc = Command::new(env::var_os("RUSTC").expect("cargo names the compiler")).arg("-V").output()?;
    let toolchain = format!("{:?}", (rustc.stdout, env::var("TARGET"), env::var("PROFILE")));
    println!("cargo::rustc-env=SCORIA_TOOLCHAIN={:016x}", xxhash_rust::xxh3::xxh3_64(toolchain.as_bytes()));
    build_hash::main()
}

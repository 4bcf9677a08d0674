//! Tells `delivery.rs` where cargo leaves the driver's library.

use std::env;
use std::path::PathBuf;

fn main() {
    // OUT_DIR is PROFILE/build/scoria-HASH/out.
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let profile = out.ancestors().nth(3).expect("OUT_DIR is inside the profile's directory");
    let library = profile.join("deps/libvulkan_scoria.so").display().to_string();
    // The path becomes an assembler string inside a format string.
    let escaped = library.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "{{").replace('}', "}}");
    println!("cargo::rustc-env=BUILT_LIBRARY={escaped}");
    println!("cargo::rerun-if-changed=build.rs");
}

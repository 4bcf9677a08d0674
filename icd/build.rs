//! Keeps the library mapped after `dlclose`. The loader closes a driver when the last instance goes, while
//! the application's threads may still hold the driver's thread-local destructors.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}

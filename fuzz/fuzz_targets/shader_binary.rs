//! Reads any bytes as the binary of a shader object, and as the contents of one whose checksum is right. A panic, a
//! crash or a hang is a finding, and so is damage that goes unnoticed. The `spirv` target covers the code inside.

#![no_main]

use libfuzzer_sys::fuzz_target;
use shader::{Module, PortableSource};

fuzz_target!(|bytes: &[u8]| {
    _ = PortableSource::from_bytes(bytes);
    let mut sealed = PortableSource::seal(bytes);
    let Ok(source) = PortableSource::from_bytes(&sealed) else { return };
    _ = Module::parse(&source.words);
    assert_eq!(PortableSource::from_bytes(&source.to_bytes().unwrap()), Ok(source));

    let random = runtime::digest(bytes) as usize;
    let place = random / 8 % sealed.len();
    assert!(PortableSource::from_bytes(&sealed[..place]).is_err(), "a binary that is cut short");
    sealed[place] ^= 1 << (random % 8);
    assert!(PortableSource::from_bytes(&sealed).is_err(), "a binary with one wrong bit");
});

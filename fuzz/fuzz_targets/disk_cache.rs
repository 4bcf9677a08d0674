//! Damages a cache on disk in any way, and then reads and writes it. A panic, a crash, a hang or a wrong entry is a
//! finding. The `pipeline_cache` target covers the code inside an entry.

#![no_main]

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::LazyLock;

use runtime::{CacheFolder, Host, Options};
use tempfile::TempDir;

const ENTRIES: u32 = 4;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

/// The cache's file, and the bytes in it that are not zero once it has all the entries.
static WHOLE: LazyLock<(PathBuf, Vec<(u64, u8)>)> = LazyLock::new(|| {
    use_entries();
    let path = fs::read_dir(FOLDER.path()).unwrap().next().expect("the cache is used").unwrap().path();
    let bytes = (0..).zip(fs::read(&path).unwrap()).filter(|&(_, byte)| byte != 0).collect();
    (path, bytes)
});

fn use_entries() {
    let host = Host::new(Options::new(jit::Backend::Interpreter), &shader::IMPORTS);
    let folder = CacheFolder::from_environment(|_| FOLDER.path().to_str().map(String::from));
    host.compiler.use_disk(folder.unwrap(), ());
    for number in 1..=ENTRIES {
        let value = vec![number; 3 * number as usize];
        assert_eq!(host.compiler.intermediate(("entry", number), || Ok(value.clone())).unwrap(), value);
    }
}

// Each twelve bytes are a place near a byte that matters, an action, and eight bytes to write there.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, whole) = &*WHOLE;
    let file = File::create(path).unwrap();
    whole.iter().for_each(|&(offset, byte)| file.write_all_at(&[byte], offset).unwrap());
    for [low, high, before, action, noise @ ..] in bytes.as_chunks::<12>().0 {
        let (near, _) = whole[usize::from(u16::from_le_bytes([*low, *high])) % whole.len()];
        let offset = near.saturating_sub(u64::from(before % 16));
        match action % 16 {
            0 => file.set_len(offset).unwrap(),
            length => file.write_all_at(&noise[..usize::from(length.min(8))], offset).unwrap(),
        }
    }
    use_entries();
    use_entries();
});

//! The contents of a pipeline cache: stored code for other pipelines, and for other processes of the same build.

use std::collections::BTreeMap;
use std::sync::Mutex;

use os::memory::{Headroom, OutOfMemory};

use crate::{CacheScope, Compiler, Digest, digest, lock};

/// A checksum, then the scope, the key and the image.
type Record<'a> = (Digest, (Digest, Digest, &'a [u8]));

/// A scope for each program. Its records also carry the compiler's shared kernels.
#[derive(Default)]
pub struct Archive(Mutex<BTreeMap<Digest, CacheScope>>);

impl Archive {
    /// Takes in the records of [`Self::records`], as far as they are whole and were made for such a compiler.
    /// The caller must know that this build wrote them.
    pub fn read(compiler: &Compiler, mut bytes: &[u8]) -> Archive {
        let (archive, target) = (Archive::default(), compiler.target());
        while let Ok(((checksum, entry), rest)) = postcard::take_from_bytes::<Record>(bytes)
            && checksum == digest((&target, entry))
        {
            let (program, key, image) = entry;
            let is_shared = program == CacheScope::SHARED;
            let scope = if is_shared { compiler.cache.shared.clone() } else { archive.scope(program) };
            scope.put(key, || image.into());
            bytes = rest;
        }
        archive
    }

    /// Any number of them, one after another, can be read back.
    pub fn records(&self, compiler: &Compiler) -> Result<Vec<Vec<u8>>, OutOfMemory> {
        // Programs ask twice, first for the size.
        compiler.finish_backlog();
        let (target, mut records) = (compiler.target(), Vec::new());
        let scopes = [vec![compiler.cache.shared.clone()], self.scopes()].concat();
        let _room = Headroom::new(2 * bytes(&scopes))?;
        for scope in scopes {
            for (key, image) in scope.images() {
                // This is how a `Record` is encoded, but serde would write the image byte by byte.
                let checksum = digest((&target, (scope.program, key, &*image)));
                let head = postcard::to_stdvec(&(checksum, scope.program, key, image.len()));
                records.push([&head.expect("numbers always serialise")[..], &image].concat());
            }
        }
        Ok(records)
    }

    pub fn merge(&self, compiler: &Compiler, other: &Archive) -> Result<(), OutOfMemory> {
        compiler.finish_backlog();
        let scopes = other.scopes();
        let _room = Headroom::new(bytes(&scopes))?;
        for scope in scopes {
            let own = self.scope(scope.program);
            scope.images().into_iter().for_each(|(key, image)| own.put(key, || image));
        }
        Ok(())
    }

    /// The scope of the program with this digest.
    pub fn scope(&self, program: Digest) -> CacheScope {
        lock(&self.0).entry(program).or_insert_with(|| CacheScope::storing(program)).clone()
    }

    /// The scope that holds the words of modules, by their digests.
    pub fn modules(&self) -> CacheScope {
        self.scope(CacheScope::SHARED + 1)
    }

    fn scopes(&self) -> Vec<CacheScope> {
        lock(&self.0).values().cloned().collect()
    }
}

/// About how much memory their images take.
fn bytes(scopes: &[CacheScope]) -> usize {
    scopes.iter().flat_map(|scope| scope.images().into_values()).map(|image| image.len() + 128).sum()
}

//! Machine code that is kept for other pipelines, and for other processes that run the same build.
//!
//! Code is found by digests of all that it was made from, so a hit skips vectorising as well as the back end.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jit::{Builder, Image, Import, Type};
use xxhash_rust::xxh3::Xxh3Default;

use crate::{Engine, Error, Kernel, Module, diagnose, image, vectorise};

/// Long enough that two things never have the same one by chance.
pub type Digest = u128;

pub fn digest(value: impl Hash) -> Digest {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// The shelf of the routines that an engine shares among its programs, such as those of clears and blits.
const SHARED: Digest = 0;
const MODULES: Digest = 1;

/// Items are in order, so that equal contents give equal bytes.
type Items = BTreeMap<Digest, Arc<[u8]>>;

/// The kernels of one program. The default keeps none.
#[derive(Clone, Default)]
pub struct Shelf(Option<Arc<Mutex<Items>>>);

/// A shelf for each program. A program holds its own, so it finds its code even after the cache is gone.
#[derive(Default)]
pub struct Cache(Mutex<BTreeMap<Digest, Shelf>>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    pub(crate) fn keeping() -> Shelf {
        Shelf(Some(Arc::default()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|items| lock(items).is_empty())
    }

    /// About how much memory its items take.
    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |items| lock(items).values().map(|item| item.len() + 128).sum())
    }

    fn get(&self, key: Digest) -> Option<Arc<[u8]>> {
        lock(self.0.as_ref()?).get(&key).cloned()
    }

    pub fn put(&self, key: Digest, bytes: Arc<[u8]>) {
        self.0.iter().for_each(|items| _ = lock(items).insert(key, bytes.clone()));
    }

    fn items(&self) -> Items {
        self.0.as_ref().map(|items| lock(items).clone()).unwrap_or_default()
    }

    /// As [`Engine::compile`], unless the kernel is here. With the program and `name`, `variant` must decide all
    /// that `build` writes.
    pub fn compile(
        &self,
        engine: &Engine,
        (name, variant): (&str, impl Hash),
        parameters: &[Type],
        result: Option<Type>,
        build: impl FnOnce(&Builder),
    ) -> Result<Kernel, Error> {
        if self.0.is_none() || engine.listing.is_some() {
            return engine.compile(name, parameters, result, build);
        }
        let key = digest((name, variant));
        if let Some(image) = self.get(key).and_then(|bytes| Image::from_bytes(&bytes, &imports()).ok()) {
            return engine.load(name, &image);
        }
        let image = engine.image(name, parameters, result, build)?;
        self.put(key, image.to_bytes().into());
        engine.load(name, &image)
    }
}

/// Every host routine that a stage's code may call.
pub fn imports() -> Vec<&'static Import> {
    [&image::IMPORTS[..], &vectorise::IMPORTS, &[&diagnose::IMPORT, &diagnose::ANSWER]].concat()
}

impl Cache {
    /// Takes in the records of [`Self::records`], as far as they are whole and were made for such an engine.
    /// The caller must know that this build wrote them.
    pub fn read(engine: &Engine, mut bytes: &[u8]) -> Cache {
        let (cache, context) = (Cache::default(), context(engine));
        while let Some((shelf, key, item)) = read_record(context, &mut bytes) {
            if shelf == SHARED { engine.shared.clone() } else { cache.shelf(shelf) }.put(key, item.into());
        }
        cache
    }

    /// Any number of them, one after another, can be read back.
    pub fn records(&self, engine: &Engine) -> Vec<Vec<u8>> {
        let (mut shelves, context) = (lock(&self.0).clone(), context(engine));
        shelves.insert(SHARED, engine.shared.clone());
        let records = |(name, shelf): (Digest, Shelf)| {
            shelf.items().into_iter().map(move |(key, item)| write_record(context, name, key, &item))
        };
        shelves.into_iter().flat_map(records).collect()
    }

    pub fn bytes(&self) -> usize {
        lock(&self.0).values().map(Shelf::bytes).sum()
    }

    pub fn merge(&self, other: &Cache) {
        let shelves = lock(&other.0).clone();
        for (name, shelf) in shelves {
            let own = self.shelf(name);
            shelf.items().into_iter().for_each(|(key, item)| own.put(key, item));
        }
    }

    /// The shelf of the program with this digest.
    pub fn shelf(&self, program: Digest) -> Shelf {
        lock(&self.0).entry(program).or_insert_with(Shelf::keeping).clone()
    }

    /// Lets [`Self::module`] find it by its digest.
    pub fn keep_module(&self, module: &Module) {
        self.shelf(MODULES).put(module.digest(), bytemuck::cast_slice(module.words()).into());
    }

    pub fn module(&self, digest: Digest) -> Option<Module> {
        Module::parse(&bytemuck::pod_collect_to_vec(&self.shelf(MODULES).get(digest)?)).ok()
    }
}

/// What all of an engine's code depends on.
fn context(engine: &Engine) -> Digest {
    let diagnose::Diagnostics { timeout, checks, unoptimised, .. } = engine.monitor().diagnostics();
    digest((engine.options().backend.target(), timeout.is_some(), checks, unoptimised))
}

/// A record is a checksum, the shelf, the key and the item's length, each of 16 bytes, and then the item.
fn write_record(context: Digest, shelf: Digest, key: Digest, item: &[u8]) -> Vec<u8> {
    let head = [digest((context, shelf, key, item)), shelf, key, item.len() as u128];
    [head.map(u128::to_le_bytes).as_flattened(), item].concat()
}

fn read_record<'a>(context: Digest, bytes: &mut &'a [u8]) -> Option<(Digest, Digest, &'a [u8])> {
    let mut number = || Some(u128::from_le_bytes(bytes.split_off(..16)?.try_into().ok()?));
    let [checksum, shelf, key, length] = [number()?, number()?, number()?, number()?];
    let item = bytes.split_off(..usize::try_from(length).ok()?)?;
    (checksum == digest((context, shelf, key, item))).then_some((shelf, key, item))
}

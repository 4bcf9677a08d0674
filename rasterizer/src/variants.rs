//! The code of one stage, for each state and set of bound formats that draws have used.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use shader::{Error, Kernel, MAX_TEXTURE_VARIANTS, TextureKeys};

/// A variant has up to this many kernels, which give the same results at different speeds.
const FORMS: usize = 3;

pub struct Variant<K> {
    pub key: K,
    /// Absent when the stage has met too many sets of formats and samplers.
    pub textures: Option<TextureKeys>,
    kernels: [OnceLock<Result<Kernel, Error>>; FORMS],
    /// For each form that has no code yet, the work that it would have saved so far.
    pub missed_savings: [AtomicU64; FORMS],
    was_bound: AtomicBool,
}

/// All that its code depends on, apart from the program.
impl<K: Hash> Hash for Variant<K> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.key, &self.textures).hash(state);
    }
}

impl<K> Variant<K> {
    pub fn new(key: K, textures: Option<TextureKeys>) -> Self {
        Self {
            key,
            textures,
            kernels: Default::default(),
            missed_savings: Default::default(),
            was_bound: false.into(),
        }
    }

    /// Says yes once.
    #[inline]
    pub fn is_new(&self) -> bool {
        !self.was_bound.load(Ordering::Relaxed) && !self.was_bound.swap(true, Ordering::Relaxed)
    }

    #[inline]
    pub fn kernel(
        &self,
        form: usize,
        compile: impl FnOnce() -> Result<Kernel, Error>,
    ) -> &Result<Kernel, Error> {
        self.kernels[form].get_or_init(compile)
    }

    #[inline]
    pub fn is_compiled(&self, form: usize) -> bool {
        self.kernels[form].get().is_some()
    }
}

pub struct Variants<K>(Mutex<Table<K>>);

struct Table<K> {
    variants: FxHashMap<K, Vec<Arc<Variant<K>>>>,
    textures: FxHashSet<TextureKeys>,
}

impl<K: Clone + Eq + Hash> Variants<K> {
    pub fn new() -> Self {
        Self(Mutex::new(Table { variants: FxHashMap::default(), textures: FxHashSet::default() }))
    }

    pub fn get(&self, key: &K, textures: &TextureKeys) -> Arc<Variant<K>> {
        let table = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if table.textures.len() < MAX_TEXTURE_VARIANTS && !table.textures.contains(textures) {
            table.textures.insert(textures.clone());
        }
        let textures = table.textures.get(textures);
        let mut known = table.variants.get(key).into_iter().flatten();
        if let Some(variant) = known.find(|variant| variant.textures.as_ref() == textures) {
            return variant.clone();
        }
        let variant = Arc::new(Variant::new(key.clone(), textures.cloned()));
        table.variants.entry(key.clone()).or_default().push(variant.clone());
        variant
    }
}

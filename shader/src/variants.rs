//! A program's hold on the code that it has used lately, which spares its draws and dispatches the kernel cache.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use runtime::{Error, Kernel, Lru};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::TextureKeys;

/// How many sets of keys a stage is compiled for. Past that, its code calls shared routines.
const MAX_TEXTURE_VARIANTS: usize = 32;
/// How many variants a stage holds on to besides its first.
const MAX_RECENT: usize = 256;

/// The code `C` of a stage for the state `K` and a set of bound formats and samplers.
pub struct Variant<K, C> {
    pub key: K,
    /// Without them, the code serves any.
    pub textures: Option<TextureKeys>,
    pub code: C,
}

impl<K, C: Default> Variant<K, C> {
    pub fn new(key: K, textures: Option<TextureKeys>) -> Self {
        Variant { key, textures, code: C::default() }
    }
}

/// All that its code depends on, apart from the program.
impl<K: Hash, C> Hash for Variant<K, C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.key, &self.textures).hash(state);
    }
}

pub struct Variants<K, C> {
    /// Most stages have no other, and this one takes no lock and no hash.
    first: OnceLock<Arc<Variant<K, C>>>,
    others: Mutex<Others<K, C>>,
}

struct Others<K, C> {
    /// By their hashes.
    recent: Lru<u64, Arc<Variant<K, C>>, MAX_RECENT>,
    textures: FxHashSet<TextureKeys>,
}

impl<K, C> Default for Variants<K, C> {
    fn default() -> Self {
        let others = Others { recent: Lru::default(), textures: FxHashSet::default() };
        Variants { first: OnceLock::new(), others: Mutex::new(others) }
    }
}

impl<K: Clone + Eq + Hash, C: Default> Variants<K, C> {
    pub fn get(&self, key: &K, textures: Option<&TextureKeys>) -> Arc<Variant<K, C>> {
        let new = |textures: Option<&TextureKeys>| Arc::new(Variant::new(key.clone(), textures.cloned()));
        let serves = |variant: &Variant<K, C>, textures: Option<&TextureKeys>| {
            variant.key == *key && variant.textures.as_ref() == textures
        };
        let first = self.first.get_or_init(|| new(textures));
        if serves(first, textures) {
            return first.clone();
        }
        let Others { recent, textures: known } =
            &mut *self.others.lock().unwrap_or_else(PoisonError::into_inner);
        let textures = textures.filter(|&textures| {
            let is_known = first.textures.as_ref() == Some(textures) || known.contains(textures);
            is_known || 1 + known.len() < MAX_TEXTURE_VARIANTS && known.insert(textures.clone())
        });
        let hash = FxBuildHasher.hash_one((key, textures));
        recent.get(hash).filter(|variant| serves(variant, textures)).cloned().unwrap_or_else(|| {
            let variant = new(textures);
            recent.insert(hash, variant.clone(), 0);
            variant
        })
    }
}

/// The kernels of a stage that no state affects.
pub type Kernels<S> = Variants<(), OnceLock<Kernel<S>>>;

impl<S> Kernels<S> {
    pub fn kernel(
        &self,
        textures: Option<&TextureKeys>,
        compile: impl FnOnce(Option<&TextureKeys>) -> Result<Kernel<S>, Error>,
    ) -> Result<Kernel<S>, Error> {
        let Variant { textures, code, .. } = &*self.get(&(), textures);
        let compile = || compile(textures.as_ref()).map(|kernel| code.get_or_init(|| kernel));
        code.get().map_or_else(compile, Ok).cloned()
    }
}

//! The binary form of a shader object.
//!
//! Machine code depends on the state of each draw, so a binary holds what a stage is made from. It therefore serves
//! every build, CPU and setting, and the cache on disk spares a later process the compiling.

use os::memory::{Headroom, OutOfMemory};
use runtime::{Digest, digest};

/// What a stage is made from, apart from what comes with a binary when it is loaded.
#[derive(Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PortableSource {
    pub entry: String,
    /// As in [`StageSource`](crate::StageSource).
    pub specialisation: Vec<(u32, u64)>,
    pub required_subgroup_size: Option<u32>,
    /// Present if descriptors come from heaps.
    pub mappings: Option<Vec<crate::Mapping>>,
    pub wide_indices: bool,
    /// They end the binary, as they are.
    #[serde(skip)]
    pub words: Vec<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum BinaryError {
    OtherFormat,
    Damaged,
    OutOfMemory,
}

impl PortableSource {
    /// Starts every binary. A release that changes the fields above must change this too.
    pub const FORMAT: [u8; 16] = *b"Scoria shader v1";

    pub fn to_bytes(&self) -> Result<Vec<u8>, OutOfMemory> {
        let mappings = self.mappings.as_deref().map_or(0, size_of_val);
        let _room =
            Headroom::new(2 * (size_of_val(&*self.words) + size_of_val(&*self.specialisation) + mappings))?;
        let fields = postcard::to_stdvec(self).expect("numbers and text always serialise");
        Ok(Self::seal(&[&fields, bytemuck::cast_slice(&self.words)].concat()))
    }

    /// Puts the format and the checksum before the contents of a binary.
    pub fn seal(contents: &[u8]) -> Vec<u8> {
        [&Self::FORMAT[..], &digest(contents).to_le_bytes(), contents].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BinaryError> {
        /// A mapping takes at least seven bytes here and 128 in memory, in a vector that grows by doubling.
        const GROWTH: usize = 40;
        let sealed = bytes.strip_prefix(&Self::FORMAT).ok_or(BinaryError::OtherFormat)?;
        let (checksum, contents) = sealed.split_first_chunk().ok_or(BinaryError::Damaged)?;
        if Digest::from_le_bytes(*checksum) != digest(contents) {
            return Err(BinaryError::Damaged);
        }
        let _room = Headroom::new(GROWTH * contents.len()).map_err(|_| BinaryError::OutOfMemory)?;
        match postcard::take_from_bytes::<Self>(contents) {
            Ok((fields, code)) if code.len().is_multiple_of(4) => {
                Ok(Self { words: bytemuck::pod_collect_to_vec(code), ..fields })
            }
            _ => Err(BinaryError::Damaged),
        }
    }
}

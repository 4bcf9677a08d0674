//! Clones and serialisation.
//!
//! A serialised structure is Vulkan's [`Preface`], the address that each instance names, a digest of the rest, and the
//! structure's bytes with those addresses cleared. The application changes the addresses, so nothing vouches for them.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use runtime::Digest;

use crate::error::Error;
use crate::layout::{Header, Instance, Kind};
use crate::memory::Memory;
use crate::validate::validate;

/// The driver's UUID, and [`FORMAT`].
pub type Version = [[u8; 16]; 2];

/// Changes with the meaning of any byte.
pub const FORMAT: [u8; 16] = *b"Scoria BVH8 no.1";

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Preface {
    version: Version,
    serialised_size: u64,
    size: u64,
    addresses: u64,
}

impl Preface {
    fn new(version: Version, size: u64, addresses: u64) -> Self {
        let around = (size_of::<Preface>() + size_of::<Digest>()) as u64;
        Self {
            version,
            serialised_size: addresses.saturating_mul(8).saturating_add(size).saturating_add(around),
            size,
            addresses,
        }
    }

    fn of(version: Version, header: &Header) -> Self {
        let addresses = if header.leaf_kind() == Some(Kind::Instance) { header.primitives } else { 0 };
        Self::new(version, header.size() as u64, addresses.into())
    }

    /// The addresses, the digest and the structure.
    fn parts(&self, serialised: Memory) -> [Memory; 3] {
        let digest = size_of::<Preface>() + 8 * self.addresses as usize;
        let body = digest + size_of::<Digest>();
        [size_of::<Preface>()..digest, digest..body, body..body + self.size as usize]
            .map(|part| serialised.cut(part.start, part.len()))
    }
}

#[derive(Clone, Copy)]
pub enum Property {
    Size,
    SerialisedSize,
    /// How many a serialised structure lists.
    Addresses,
}

impl Property {
    /// What has not been built counts as empty.
    pub fn of(self, structure: Memory) -> u64 {
        let preface = Preface::of(Version::default(), &structure.header().unwrap_or(Header::zeroed()));
        match self {
            Self::Size => preface.size,
            Self::SerialisedSize => preface.serialised_size,
            Self::Addresses => preface.addresses,
        }
    }
}

pub fn copy(source: Memory, destination: Memory) -> Result<(), Error> {
    destination.with_room(source.header()?.size())?.copy_from(source);
    Ok(())
}

/// Where each instance has its address: in the structure, and in a serialised one's list.
fn address_offsets(structure: Memory, header: Header) -> impl Iterator<Item = (usize, usize)> {
    let instances = if header.leaf_kind() == Some(Kind::Instance) { header.leaves as usize } else { 0 };
    (0..instances).map(move |leaf| {
        let offset = header.leaf(leaf).offset();
        (
            offset + offset_of!(Instance, structure),
            8 * structure.read::<u32>(offset + offset_of!(Instance, index)) as usize,
        )
    })
}

pub fn serialise(structure: Memory, destination: Memory, version: Version) -> Result<(), Error> {
    let header = structure.header()?;
    let preface = Preface::of(version, &header);
    let [addresses, digest, body] = preface.parts(destination.with_room(preface.serialised_size as usize)?);
    destination.write(0, &preface);
    body.copy_from(structure);
    (0..preface.addresses as usize).for_each(|index| addresses.write(8 * index, &0u64));
    for (own, listed) in address_offsets(structure, header) {
        addresses.write(listed, &structure.read::<u64>(own));
        body.write(own, &0u64);
    }
    digest.write(0, &body.digest());
    Ok(())
}

/// Leaves the destination alone if it fails.
pub fn deserialise(source: Memory, destination: Memory, version: Version) -> Result<(), Error> {
    let preface: Preface = source.read(0);
    if preface.version != version {
        return Err(Error::Incompatible);
    }
    if preface != Preface::new(version, preface.size, preface.addresses)
        || preface.serialised_size > source.size() as u64
    {
        return Err(Error::Damaged("its sizes disagree"));
    }
    let (structure, [addresses, digest, body]) =
        (destination.with_room(preface.size as usize)?, preface.parts(source));
    if digest.read::<Digest>(0) != body.digest() {
        return Err(Error::Damaged("its checksum is wrong"));
    }
    let header = body.header().ok().filter(|header| Preface::of(version, header) == preface);
    let header = header.ok_or(Error::Damaged("its header is wrong"))?;
    validate(body, &header)?;
    structure.copy_from(body);
    address_offsets(structure, header)
        .for_each(|(own, listed)| structure.write(own, &addresses.read::<u64>(listed)));
    Ok(())
}

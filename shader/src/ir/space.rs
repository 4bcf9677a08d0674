//! The kinds of memory that a shader reaches.

/// Memory, and the operands that make an address in it. The last is always an offset in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Space {
    /// `(address low, address high, size, offset)`, of a uniform buffer or inline block.
    Uniform,
    /// As `Uniform`, of a storage buffer that this shader does not write through any name.
    ReadOnly,
    /// As `Uniform`, of any other storage buffer.
    Storage,
    /// `(address low, address high, offset)`, unchecked. The offset is unsigned.
    Physical,
    /// `(start, size, offset)`, where the first two are a variable's [`Extent`](crate::Extent).
    Workgroup,
    /// `(offset)`, in what a task workgroup passes to its mesh workgroups.
    Payload,
    /// `(offset)`.
    PushConstant,
}

impl Space {
    pub fn address_words(self) -> usize {
        match self {
            Space::Uniform | Space::ReadOnly | Space::Storage => 4,
            Space::Physical | Space::Workgroup => 3,
            Space::Payload | Space::PushConstant => 1,
        }
    }

    pub fn has_descriptor(self) -> bool {
        matches!(self, Space::Uniform | Space::ReadOnly | Space::Storage)
    }

    /// Whether it is the application's, and so outlives a draw or dispatch.
    pub fn is_external(self) -> bool {
        !matches!(self, Space::Workgroup | Space::Payload)
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Space::Uniform | Space::ReadOnly | Space::PushConstant)
    }
}

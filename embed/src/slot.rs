//! The places that resources are bound to.

use std::fmt;

/// Where something is bound. A pair is a set and a binding, and a triple adds the array element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The element, if the binding is an array.
    pub element: u32,
}

impl From<(u32, u32)> for Slot {
    fn from((set, binding): (u32, u32)) -> Slot {
        Slot { set, binding, element: 0 }
    }
}

impl From<(u32, u32, u32)> for Slot {
    fn from((set, binding, element): (u32, u32, u32)) -> Slot {
        Slot { set, binding, element }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "set {}, binding {}", self.set, self.binding)?;
        if self.element > 0 { write!(f, ", element {}", self.element) } else { Ok(()) }
    }
}

//! The parts of a stored function that `serde` cannot derive.

/// Lists of values, which are mostly short enough to need no allocation.
pub mod values {
    use serde::de::{SeqAccess, Visitor};
    use serde::{Deserializer, Serializer};

    use crate::ir::Values;

    struct List;

    impl<'de> Visitor<'de> for List {
        type Value = Values;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a list of values")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Values, A::Error> {
            std::iter::from_fn(|| list.next_element().transpose()).collect()
        }
    }

    pub fn serialize<S: Serializer>(values: &Values, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Values, D::Error> {
        deserializer.deserialize_seq(List)
    }
}

/// The nodes of a body, which nest too deeply for plain recursion.
pub mod nodes {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::ir::{Node, descend};

    pub fn serialize<S: Serializer>(nodes: &[Node], serializer: S) -> Result<S::Ok, S::Error> {
        descend(|| serializer.collect_seq(nodes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Node>, D::Error> {
        descend(|| Vec::deserialize(deserializer))
    }
}

//! The lane IR, its builder and verifier, and the back ends.

//! The format table, image addressing and block decompression.

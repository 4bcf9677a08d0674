//! Draws to pixels.

//! Minimal differences between sequences.

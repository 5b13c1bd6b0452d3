//! Draws a comparison for people to read.

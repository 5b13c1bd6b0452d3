//! Reads Word files and writes tracked changes into them.

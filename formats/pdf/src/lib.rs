//! Reads the text of PDF files and marks changes on their pages.

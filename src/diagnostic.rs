//! Findings about the user's code, as data.

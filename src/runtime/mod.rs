//! Makes what was built load: the environment, the loader's search, and preloading.

pub mod preload;

//! Makes what was built load: the environment, the loader's search, and preloading.

pub mod environment;
mod identity;
pub mod preload;
pub mod search_path;
pub mod shards;
pub mod shell;

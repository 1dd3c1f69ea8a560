//! Makes what was built load: the environment, the loader's search, and preloading.

mod binary;
pub mod doctor;
pub mod environment;
mod identity;
mod loader;
pub mod preload;
pub mod search_path;
pub mod shards;
pub mod shell;
mod wheel;

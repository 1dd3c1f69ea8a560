//! Runs a build's steps, with ninja or without.

pub mod costs;
pub mod direct;
pub mod execute;
pub mod headers;
pub mod history;
pub mod jobs;
pub mod ninja;
pub mod receipt;
mod step;
pub mod words;

pub use self::step::Step;

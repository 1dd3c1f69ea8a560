//! Drives the real binary in temporary folders.
#![allow(dead_code)]

mod doctor;
mod env;
mod nvcc;
mod plan;
mod run;
mod support;

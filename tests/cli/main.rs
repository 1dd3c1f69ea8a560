//! Drives the real binary in temporary folders.

mod bounds;
mod bytes;
mod check;
mod check_certainty;
mod check_rules;
mod check_silence;
mod config;
mod doctor;
mod env;
mod first_steps;
mod growth;
mod includes;
mod nvcc;
mod ownership;
mod paths;
mod perl;
mod plan;
mod porting;
mod releases;
mod rules;
mod run;
mod safety;
mod simulate;
mod support;
mod translate;
mod windows;

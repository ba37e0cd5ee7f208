//! What a job does, as typed steps, and the settings that lower to them.

pub mod recipe;

//! What is read off a stream that has run: its steps and picture, what went wrong, and which delay would do.

pub mod diagnosis;
pub mod lasting_harm;
pub mod leaky_delays;
pub mod picture;
pub mod safe_delay;
pub mod step;
pub mod what_if;

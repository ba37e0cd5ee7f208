//! Which rows each of Spark's dedup strategies keeps, and because of which other row.
//!
//! ```text
//! bytes → Table → key ids + sort values → strategy → Verdicts (+ Timeline) → views, findings, exports
//! ```
//!
//! ```
//! use dedup_engine::{engine::run::Run, read, work::finish};
//!
//! let file = read::File::new("orders.csv".into(), b"id,version\nA,9\nA,10\nB,1\n".to_vec());
//! let table = finish(read::read(vec![file], &Default::default()))?;
//! let recipe = r#"{ "strategy": "window", "keys": ["id"], "orderBy": [{ "column": "version", "direction": "desc" }] }"#;
//! let run = finish(Run::new(table.into(), None, serde_json::from_str(recipe)?))?;
//! assert_eq!(run.verdicts.kept_rows(), [1, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod api;
#[cfg(feature = "code")]
pub mod code;
pub mod edit;
pub mod engine;
pub mod error;
#[cfg(feature = "code")]
pub mod expr;
pub mod options;
pub mod plan;
mod random;
pub mod read;
pub mod report;
pub mod table;
#[cfg(test)]
mod testing;
mod unicode;
pub mod values;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod words;
pub mod work;
#[cfg(feature = "full")]
pub mod write;

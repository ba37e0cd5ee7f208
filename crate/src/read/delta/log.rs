//! Replays a table's log: its newest whole checkpoint, then each commit after that.

use hashbrown::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::checkpoint;
use crate::error::{Error, FolderError, FormatError, Result};
use crate::read::folder::entry::Entry;
use crate::read::folder::names::file_name;
use crate::work::{BLOCK, pause};

/// What the log says at its last version. Actions are kept as the log spells them.
#[derive(Default)]
pub struct Snapshot {
    pub version: u64,
    pub protocol: Value,
    pub metadata: Value,
    /// The `add` of each live file, by its path without escapes.
    pub files: HashMap<String, Value>,
    /// Those of a checkpoint that are still to be read.
    sidecars: Vec<String>,
}

/// The files in `_delta_log`, by their paths below it.
pub type LogFiles = HashMap<String, Entry>;

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    FormatError::Damaged { format: "Delta log", cause: cause.to_string() }.into()
}

pub fn decoded(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into()
}

/// A log file's version, and the rest of its name.
pub fn versioned(name: &str) -> Option<(u64, &str)> {
    let (version, rest) = name.split_once('.').filter(|(version, _)| version.len() == 20)?;
    Some((version.parse().ok()?, rest))
}

pub async fn replay(mut log: LogFiles) -> Result<Snapshot> {
    // Any file of a version shows that the table got that far.
    let mut version = log.keys().filter_map(|name| Some(versioned(name)?.0)).max().unwrap_or(0);
    if let Some(hint) = log.remove("_last_checkpoint") {
        let hint = serde_json::from_slice::<Value>(&hint.bytes().await?).unwrap_or_default();
        version = version.max(hint["version"].as_u64().unwrap_or(0));
    }
    let mut snapshot = Snapshot { version, ..Snapshot::default() };
    let (first_commit, parts) =
        newest_checkpoint(&log).map_or((0, Vec::new()), |(version, parts)| (version + 1, parts));
    for part in parts.iter().filter_map(|name| log.remove(name)) {
        snapshot.apply(part, Removes::AreHistory).await?;
    }
    for sidecar in std::mem::take(&mut snapshot.sidecars) {
        let name = format!("_sidecars/{}", file_name(&sidecar));
        let sidecar = log.remove(&name).ok_or_else(|| FolderError::MissingFile(format!("_delta_log/{name}")))?;
        snapshot.apply(sidecar, Removes::AreHistory).await?;
    }
    for commit in first_commit..=version {
        let entry = log.remove(&format!("{commit:020}.json")).filter(|entry| entry.size > 0);
        snapshot.apply(entry.ok_or(FolderError::DeltaLogGap(commit))?, Removes::Count).await?;
        pause("Reading the log", (commit - first_commit) as usize, (version - first_commit) as usize).await;
    }
    Ok(snapshot)
}

/// The version and the files of the newest checkpoint that has all its parts.
fn newest_checkpoint(log: &LogFiles) -> Option<(u64, Vec<String>)> {
    let whole = |name: &String| {
        let (version, rest) = versioned(name).filter(|_| log[name].size > 0)?;
        let parts = match Vec::from_iter(rest.split('.'))[..] {
            ["checkpoint", "parquet"] | ["checkpoint", _, "parquet" | "json"] => vec![name.clone()],
            ["checkpoint", "0000000001", count, "parquet"] => {
                let part = |part: u64| format!("{version:020}.checkpoint.{part:010}.{count}.parquet");
                let present = |name: String| log.contains_key(&name).then_some(name);
                (1..=count.parse().ok()?).map(|number| present(part(number))).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some((version, parts))
    };
    log.keys().filter_map(whole).max()
}

/// A checkpoint keeps `remove` actions only so that VACUUM finds their files.
#[derive(Clone, Copy, PartialEq)]
enum Removes {
    Count,
    AreHistory,
}

impl Snapshot {
    async fn apply(&mut self, entry: Entry, removes: Removes) -> Result<()> {
        let path = entry.path.clone();
        let actions = if path.ends_with(".parquet") { checkpoint::actions(entry).await } else { actions(entry).await };
        actions.and_then(|actions| self.apply_all(actions, removes)).map_err(|error| error.in_file(&path))
    }

    fn apply_all(&mut self, actions: Vec<(String, Value)>, removes: Removes) -> Result<()> {
        let path =
            |action: &Value| action["path"].as_str().map(decoded).ok_or_else(|| damaged("an action has no path"));
        // A file is known by its path and its deletion vector together.
        let vector = |action: &Value| {
            ["storageType", "pathOrInlineDv", "offset"].map(|part| action["deletionVector"][part].clone())
        };
        // The actions of one commit have no order, and it may remove a file to add it again.
        for (_, action) in actions.iter().filter(|(kind, _)| kind == "remove" && removes == Removes::Count) {
            let path = path(action)?;
            if self.files.get(&path).is_some_and(|live| vector(live) == vector(action)) {
                self.files.remove(&path);
            }
        }
        for (kind, action) in actions {
            match &*kind {
                "add" => drop(self.files.insert(path(&action)?, action)),
                "sidecar" => self.sidecars.push(path(&action)?),
                "metaData" => self.metadata = action,
                "protocol" => self.protocol = action,
                _ => {}
            }
        }
        Ok(())
    }
}

/// Those of a JSON file, each with its kind.
async fn actions(entry: Entry) -> Result<Vec<(String, Value)>> {
    let (bytes, mut actions) = (entry.bytes().await?, Vec::new());
    let mut end = 0;
    for (number, line) in bytes.split(|&byte| byte == b'\n').enumerate() {
        end += line.len();
        if number % BLOCK == BLOCK - 1 {
            pause("Reading the log", end, bytes.len()).await;
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        let Value::Object(members) = serde_json::from_slice(line).map_err(damaged)? else {
            return Err(damaged("a line is no action"));
        };
        for (kind, mut action) in members {
            // The statistics are most of a log.
            if let Some(members) = action.as_object_mut() {
                members.remove("stats");
                actions.push((kind, action));
            }
        }
    }
    Ok(actions)
}

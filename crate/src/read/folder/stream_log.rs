//! The `_spark_metadata` folder of a streaming file sink. Spark reads only the files that a batch has committed there.

use hashbrown::HashSet;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::entry::Entry;
use super::names::{below, file_name, joined};
use crate::error::{Error, FolderError, FormatError, Result};
use crate::work::pause;

/// The names of the committed files, which are unique. Their paths in the log are where the job wrote them.
pub async fn committed(root: &str, entries: &mut Vec<Entry>) -> Result<HashSet<String>> {
    let folder = joined(root, "_spark_metadata");
    let batch = |entry: &Entry| below(&folder, &entry.path)?.trim_end_matches(".compact").parse::<u64>().ok();
    let mut log = Vec::from_iter(entries.extract_if(.., |entry| batch(entry).is_some()));
    // A compact file holds all that came before it.
    let first = log.iter().filter(|entry| entry.path.ends_with(".compact")).filter_map(batch).max().unwrap_or(0);
    log.retain(|entry| batch(entry) >= Some(first));
    let (mut names, batches) = (HashSet::new(), log.len());
    for (entry, expected) in log.into_iter().zip(first..) {
        if batch(&entry) != Some(expected) {
            return Err(FolderError::MissingFile(format!("{folder}/{expected}")).into());
        }
        let path = entry.path.clone();
        let damaged = |cause: String| Error::new(FormatError::Damaged { format: "log", cause }).in_file(&path);
        // The first line is the format's version.
        for line in entry.bytes().await?.split(|&byte| byte == b'\n').skip(1).filter(|line| !line.is_empty()) {
            let file: Value = serde_json::from_slice(line).map_err(|cause| damaged(cause.to_string()))?;
            let listed = file["path"].as_str().ok_or_else(|| damaged("an entry has no path".into()))?;
            names.insert(percent_decode_str(file_name(listed)).decode_utf8_lossy().into_owned());
        }
        pause("Reading the log", (expected - first) as usize, batches).await;
    }
    let present = HashSet::<&str>::from_iter(entries.iter().map(|entry| file_name(&entry.path)));
    match names.iter().filter(|name| !present.contains(name.as_str())).min() {
        Some(missing) => Err(FolderError::MissingFile(missing.clone()).into()),
        None => Ok(names),
    }
}

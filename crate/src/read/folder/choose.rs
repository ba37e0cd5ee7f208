//! Which of a folder's files make the table, by their paths alone.

use hashbrown::{HashMap, HashSet};

use super::entry::Entry;
use super::names::*;
use super::partition::Placed;
use crate::error::{Error, FolderError, MAX_CHOICES, Result};
use crate::read::{FolderReport, ReadOptions};
use crate::table::report::STRAYS_LISTED;

/// What keeps track of a table's files. Of several in one folder, the first counts: UniForm writes the others' metadata
/// beside a Delta log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Log {
    Delta,
    Iceberg,
    Hudi,
    Stream,
}

impl Log {
    /// The log that a file belongs to, and the folder that it keeps track of.
    fn of(path: &str) -> Option<(&str, Self)> {
        folders_above(path).find_map(|folder| {
            let rest = below(folder, path).filter(|rest| !rest.starts_with('/'))?;
            let log = match rest.split_once('/') {
                _ if rest.starts_with(".hoodie") => Self::Hudi,
                Some(("_delta_log", _)) => Self::Delta,
                Some(("_spark_metadata", _)) => Self::Stream,
                Some(("metadata", name)) if name.trim_end_matches(".gz").ends_with(".metadata.json") => Self::Iceberg,
                _ => return None,
            };
            Some((folder, log))
        })
    }
}

/// The files that the option `path` names.
pub struct Scope {
    /// Rules for names apply below this folder.
    pub top: String,
    /// Only the files right in `top` whose names match this or, with `dt=*`, the partitions that do.
    pattern: Option<String>,
    /// The user says that all of them are one table.
    pub is_one_table: bool,
}

impl Scope {
    pub fn new(entries: &[Entry], path: Option<&str>) -> Result<Self> {
        let common = || common_folder(entries.iter().map(|entry| &*entry.path)).into();
        let Some(given) = path else { return Ok(Self { top: common(), pattern: None, is_one_table: false }) };
        let path = with_slashes(given);
        let (path, name) = (path.trim_end_matches('/'), file_name(&path));
        let is_one_table = name == "**";
        let names_files = !is_one_table && (name.contains('*') || entries.iter().any(|entry| entry.path == path));
        let top = match () {
            () if path == "**" => common(),
            () if is_one_table || names_files => folder_of(path).into(),
            () => path.into(),
        };
        let scope = Self { top, pattern: names_files.then(|| name.into()), is_one_table };
        let is_empty = !entries.iter().any(|entry| scope.contains(&entry.path));
        if is_empty { Err(FolderError::NothingAt(given.into()).into()) } else { Ok(scope) }
    }

    pub fn contains(&self, path: &str) -> bool {
        let Some(rest) = below(&self.top, path) else { return false };
        let Some(pattern) = &self.pattern else { return true };
        let Some((start, end)) = pattern.split_once('*') else { return rest == pattern };
        rest.starts_with(start) && rest.ends_with(end) && (start.contains('=') || !rest.contains('/'))
    }

    fn names(&self, path: &str) -> bool {
        self.pattern.is_some() && below(&self.top, path) == self.pattern.as_deref()
    }

    fn hides(&self, path: &str) -> bool {
        below(&self.top, path).is_some_and(is_hidden) && !self.names(path)
    }

    /// The folder of the one table that has a log, if there is such a table.
    pub fn logged_table(&self, entries: &[Entry], given: &ReadOptions) -> Result<Option<(String, Log)>> {
        let mut logs = HashMap::new();
        for (folder, log) in entries.iter().filter_map(|entry| Log::of(&entry.path)) {
            let first = logs.entry(folder).or_insert(log);
            *first = log.min(*first);
        }
        logs.retain(|folder, _| !self.hides(folder));
        // A table that holds the scope, or else the outermost ones in it.
        let in_top = joined(&self.top, "");
        let around = folders_above(&in_top).filter_map(|folder| logs.get_key_value(folder)).last();
        if let Some((folder, log)) = around {
            return Ok(Some((folder.to_string(), *log)));
        }
        let (mut logged, mut plain) = (Vec::new(), Vec::new());
        for entry in entries.iter().filter(|entry| self.contains(&entry.path)) {
            match folders_above(&entry.path).find(|folder| logs.contains_key(folder)) {
                Some(folder) => logged.push((folder.to_string(), entry.size)),
                None if self.is_data(entry) => plain.push(entry),
                None => {}
            }
        }
        let Some((folder, _)) = logged.first() else { return Ok(None) };
        if plain.is_empty() && logged.iter().all(|(other, _)| other == folder) {
            return Ok(Some((folder.clone(), logs[&**folder])));
        }
        logged.extend(self.by_folder(plain.into_iter()));
        Err(which_table(logged, None, given))
    }

    fn is_data(&self, entry: &Entry) -> bool {
        entry.size > 0 && !self.hides(&entry.path) && (!is_stray(&entry.path) || self.names(&entry.path))
    }

    /// Each file's size, with the path of its table if each subfolder is one.
    fn by_folder<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Vec<(String, u64)> {
        let table = |entry: &Entry| {
            let Placed { base, partition } = Placed::of(&entry.path, &self.top);
            let subfolder = below(&self.top, base).and_then(|rest| rest.split('/').next()).filter(|it| !it.is_empty());
            let own = format!("{}*", partition.split_inclusive('=').next().unwrap_or_default());
            (joined(&self.top, subfolder.unwrap_or(&own)), entry.size)
        };
        entries.map(table).collect()
    }

    /// The files that hold the rows of a table without a log. The others go into `report`.
    pub fn data_files(
        &self,
        mut entries: Vec<Entry>,
        report: &mut FolderReport,
        given: &ReadOptions,
    ) -> Result<Vec<Entry>> {
        let success = joined(&self.top, "_SUCCESS");
        let is_job_output = |entry: &Entry| {
            entry.path == success || folder_of(&entry.path) == self.top && job_of_part(&entry.path).is_some()
        };
        let top_is_job_output = entries.iter().any(is_job_output);
        entries.retain(|entry| below(&self.top, &entry.path).is_some());
        self.keep(&mut entries, report, &|entry| self.contains(&entry.path) && self.is_data(entry));
        if entries.is_empty() {
            return Err(FolderError::NoData { skipped: report.skipped_files }.into());
        }
        if self.is_one_table {
            return Ok(entries);
        }
        let placed = Vec::from_iter(entries.iter().map(|entry| Placed::of(&entry.path, &self.top)));
        let partitioned = placed.iter().filter(|file| !file.partition.is_empty());
        let partitioned: HashSet<String> = partitioned.map(|file| file.base.into()).collect();
        let in_top = placed.iter().filter(|file| file.base == self.top).count();
        let is_split = if partitioned.is_empty() {
            // Files and folders that were given side by side are read together, as Spark reads a list of paths.
            (1..placed.len()).contains(&in_top) && (!self.top.is_empty() || report.zip.is_some())
        } else {
            placed.iter().any(|file| file.base != placed[0].base)
        };
        if !is_split {
            // Spark passes over files that lie beside partitions.
            self.keep(&mut entries, report, &|entry| !partitioned.contains(folder_of(&entry.path)));
        } else if partitioned.is_empty() && top_is_job_output {
            self.keep(&mut entries, report, &|entry| folder_of(&entry.path) == self.top);
        } else {
            return Err(self.which_of(entries.iter(), given));
        }
        Ok(entries)
    }

    /// Leaves out the files that fail `test`, and reports them.
    pub fn keep(&self, entries: &mut Vec<Entry>, report: &mut FolderReport, test: &dyn Fn(&Entry) -> bool) {
        for entry in entries.extract_if(.., |entry| !test(entry)) {
            report.skipped_files += 1;
            // No writer makes an empty Parquet file, so one is a part that was lost.
            let is_notable = entry.size > 0 || ending(&entry.path) == "parquet";
            if is_notable && !self.hides(&entry.path) && report.stray_files.len() < STRAYS_LISTED {
                report.stray_files.push(entry.path);
            }
        }
    }

    /// Asks which of these files are the table, by the coarsest thing that tells them apart.
    pub fn which_of<'a>(&self, entries: impl Iterator<Item = &'a Entry> + Clone, given: &ReadOptions) -> Error {
        let top = common_folder(entries.clone().map(|entry| &*entry.path));
        let by_name = |pattern: &dyn Fn(&str) -> String| {
            let patterns = Vec::from_iter(entries.clone().map(|entry| joined(top, &pattern(&entry.path))));
            let mut files = HashMap::<&str, usize>::new();
            patterns.iter().for_each(|pattern| *files.entry(pattern).or_default() += 1);
            let table = |(entry, pattern): (&Entry, &String)| {
                (if files[&**pattern] == 1 { &entry.path } else { pattern }.clone(), entry.size)
            };
            Vec::from_iter(entries.clone().zip(&patterns).map(table))
        };
        let ways = [
            Self { top: top.into(), pattern: None, is_one_table: false }.by_folder(entries.clone()),
            by_name(&|path| if ending(path).is_empty() { "*".into() } else { format!("*.{}", ending(path)) }),
            by_name(&|path| format!("{}*", stem(path))),
        ];
        let tables = ways.into_iter().find(|tables| tables.iter().any(|(path, _)| *path != tables[0].0));
        which_table(tables.unwrap_or_default(), Some(joined(&self.top, "**")), given)
    }
}

/// `files` are the size of each file, with the path of its table. The largest tables are offered.
fn which_table(files: Vec<(String, u64)>, all: Option<String>, given: &ReadOptions) -> Error {
    let mut sizes = HashMap::<&str, u64>::new();
    files.iter().for_each(|(path, size)| *sizes.entry(path).or_default() += size);
    let tables = crate::work::sorted_by(&Vec::from_iter(sizes), |a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
    let offered = tables.iter().take(MAX_CHOICES - usize::from(all.is_some()));
    let paths = Vec::from_iter(offered.map(|(path, _)| path.to_string()));
    let choices = paths.iter().map(|path| (format!("Read {path}"), path.clone()));
    let choices = choices.chain(all.map(|all| ("Read all as one table".into(), all)));
    let question = Error::new(FolderError::SeveralTables { paths: paths.clone(), count: tables.len() });
    choices
        .fold(question, |error, (label, path)| error.or_read(label, ReadOptions { path: Some(path), ..given.clone() }))
}

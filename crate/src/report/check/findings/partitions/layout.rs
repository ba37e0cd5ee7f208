//! A table's files, and the two ways in which they go together: by the folder that they lie in, and by their time.

use std::ops::Range;

use hashbrown::HashMap;

use crate::read::folder::names::{file_name, folder_of, job_of_part};
use crate::report::check::advice::roles::names_a_period;
use crate::report::check::is_in_spans;
use crate::table::report::FolderKind;
use crate::table::{Origin, Table};
use crate::values::labels::by_label;
use crate::words::{count, listed};
use crate::work::{Slices, pause};

/// More partitions than this are named by the first and the last.
const NAMED: usize = 3;

/// Some files, under the name that they go by.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    pub files: Vec<usize>,
}

pub struct Layout<'a> {
    table: &'a Table,
    /// By file.
    pub spans: Vec<Range<usize>>,
    /// Those that have rows, each a part of its own. Partition by partition.
    pub files: Vec<Part>,
    /// In the order of their values. Without partition columns they are the plain folders, or one with no name.
    pub partitions: Vec<Part>,
    /// What one load would write: the partitions that share a time, or else each partition, or else each file.
    pub periods: Vec<Part>,
    /// The columns that tell the periods apart. Plain folders have none.
    pub period_columns: Vec<usize>,
    pub has_files_as_periods: bool,
}

impl<'a> Layout<'a> {
    /// None unless several files have rows.
    pub fn of(table: &'a Table) -> Option<Self> {
        let ends = table.reports.iter().scan(0, |end, file| {
            *end += file.rows;
            Some(*end - file.rows..*end)
        });
        let spans = Vec::from_iter(ends);
        let mut order = Vec::from_iter((0..spans.len()).filter(|&file| !spans[file].is_empty()));
        if order.len() < 2 {
            return None;
        }
        let sorted = |files: &mut [usize], columns: &[usize]| {
            let cells = Vec::from_iter(columns.iter().map(|&column| table.fields[column].cells.clone()));
            files.sort_by(|&a, &b| by_label(&cells, [spans[a].start, spans[b].start]));
        };
        let path = |file: usize| table.path_below_root(&table.reports[file].name);
        let folder = |file: usize| match &table.reports[file].partition {
            Some(partition) => partition.as_str(),
            None => folder_of(path(file)),
        };
        let columns = table.partition_columns();
        sorted(&mut order, &columns);
        let partitions = grouped(&order, |file| folder(file).into());
        let own = |&file: &usize| Part { name: path(file).into(), files: vec![file] };
        let files = Vec::from_iter(partitions.iter().flat_map(|partition| &partition.files).map(own));

        let is_timed = Vec::from_iter(columns.iter().map(|&column| names_a_period(table, column)));
        let is_level = |level: usize| is_timed.get(level).is_none_or(|&own| own || !is_timed.contains(&true));
        let mut period_columns = Vec::from_iter((0..columns.len()).filter(|&at| is_level(at)).map(|at| columns[at]));
        sorted(&mut order, &period_columns);
        let mut periods = grouped(&order, |file| levels(folder(file), is_level));
        let has_files_as_periods = partitions.len() == 1;
        if has_files_as_periods {
            periods = files.clone();
            period_columns = Vec::from_iter(table.fields.iter().position(|field| field.origin == Origin::FileName));
        }
        Some(Self { table, spans, files, partitions, periods, period_columns, has_files_as_periods })
    }

    /// Those that are in the table's scope.
    pub async fn each_row(&self, files: &[usize], mut visit: impl FnMut(usize)) {
        const STAGE: &str = "Comparing files";
        for &file in files {
            let in_scope = |row| {
                if self.table.is_in_scope(row) {
                    visit(row);
                }
            };
            pause(STAGE, self.spans[file].start, self.table.rows).await;
            Slices::of(STAGE, self.spans[file].clone()).for_each(in_scope).await;
        }
    }

    /// A test for the rows of these files.
    pub fn has_row(&self, files: &[usize]) -> impl Fn(usize) -> bool + use<> {
        let mut spans = Vec::from_iter(files.iter().map(|&file| self.spans[file].clone()));
        spans.sort_unstable_by_key(|span| span.start);
        move |row| is_in_spans(&spans, row)
    }

    pub fn file_name(&self, file: usize) -> &str {
        file_name(&self.table.reports[file].name)
    }

    /// Whether a writer cut the rows into these files, so that one of them means nothing alone.
    pub fn has_part_files(&self) -> bool {
        self.files.iter().all(|part| self.file_name(part.files[0]).starts_with("part"))
    }

    /// How many of Spark's jobs wrote these files, if their names tell. Delta Lake gives each file an id of its own.
    pub fn jobs(&self, files: &[usize]) -> Option<usize> {
        let is_delta = self.table.folder.as_ref().is_some_and(|folder| folder.kind == FolderKind::Delta);
        let ids = files.iter().map(|&file| job_of_part(self.file_name(file)).filter(|id| !id.is_empty() && !is_delta));
        Some(ids.collect::<Option<hashbrown::HashSet<_>>>()?.len())
    }

    /// What a partition is called.
    pub fn noun(&self) -> &'static str {
        if self.table.partition_columns().is_empty() { "folder" } else { "partition" }
    }

    /// The fewest names that cover just these partitions: `dt=2024-03-02` for every shop of that day.
    pub fn names_of(&self, chosen: &[usize]) -> Vec<String> {
        let depth = self.partitions.iter().map(|part| part.name.split('/').count()).max().unwrap_or(1);
        let outer = (1..=depth).map(|end| 0..end);
        let covers = outer.chain((1..depth).map(|level| level..level + 1)).filter_map(|wanted| {
            let name = |partition: usize| levels(&self.partitions[partition].name, |level| wanted.contains(&level));
            let names = Vec::from_iter(grouped(chosen, name).into_iter().map(|part| part.name));
            let known = hashbrown::HashSet::<_>::from_iter(names.clone());
            let covered = (0..self.partitions.len()).filter(|&partition| known.contains(&name(partition))).count();
            (covered == chosen.len()).then_some(names)
        });
        covers.min_by_key(Vec::len).unwrap_or_default()
    }
}

/// `a, b and c`, or `30 partitions between a and z`.
pub fn some_of(names: &[String], noun: &str) -> String {
    match names {
        [first, .., last] if names.len() > NAMED => {
            format!("{} {noun}s between {first} and {last}", count(names.len()))
        }
        _ => listed(names.iter().cloned(), names.len()),
    }
}

fn levels(folder: &str, is_wanted: impl Fn(usize) -> bool) -> String {
    let wanted = folder.split('/').enumerate().filter(|&(level, _)| is_wanted(level));
    Vec::from_iter(wanted.map(|(_, name)| name)).join("/")
}

/// In the order of each name's first item.
fn grouped(items: &[usize], name_of: impl Fn(usize) -> String) -> Vec<Part> {
    let (mut parts, mut places) = (Vec::<Part>::new(), HashMap::new());
    for &item in items {
        let place = *places.entry(name_of(item)).or_insert_with_key(|name| {
            parts.push(Part { name: name.clone(), files: Vec::new() });
            parts.len() - 1
        });
        parts[place].files.push(item);
    }
    parts
}

//! Which of a folder's files a path in the code reaches, and which of its partition columns Spark then finds.

use super::options::Options;
use crate::error::{Error, FolderCodeError, Result};
use crate::read::folder::names::file_name;
use crate::table::Table;
use crate::table::report::FolderReport;
use crate::words::quoted;

pub struct Reach {
    /// By file.
    pub is_read: Vec<bool>,
    /// How many of the outer partition columns the path has fixed, so that they are no columns.
    pub fixed: usize,
}

impl Reach {
    pub fn of(table: &Table, folder: &FolderReport, path: &str, options: &Options) -> Result<Self> {
        let refuse = |kind| Err(Error::new(kind).at(options.at));
        let paths = || table.reports.iter().map(|file| table.path_below_root(&file.name));
        let mut steps = below_root(folder, path);
        let is_flat = paths().all(|path| !path.contains('/'));
        // The sample may lie elsewhere than the data, and have another format.
        let is_elsewhere =
            if is_flat { !steps.concat().contains('=') } else { !folder.recursive && !is_pattern(&steps) };
        if is_elsewhere && !paths().any(|path| starts_with(path, &steps)) {
            steps.clear();
        }
        let filter = options.text("pathGlobFilter").unwrap_or("*");
        if let Some(pattern) = steps.iter().chain([&filter]).find(|step| step.contains(['[', '{', '\\'])) {
            return Err(Error::unsupported(format!("The pattern {} in a folder", quoted(pattern)), options.at));
        }
        let recurses =
            options.flag("recursiveFileLookup")? == Some(true) || options.text("cloudFiles.format").is_some();
        let base = options.text("basePath").map(|base| below_root(folder, base).len());
        let levels = folder.partition_columns.len();
        let reaches = |path: &str| {
            let is_near = path.split('/').count() <= steps.len() + 1 || steps.len() < levels;
            (is_near || recurses) && starts_with(path, &steps) && fits(filter, file_name(path))
        };
        if let Some(stray) = folder.stray_files.iter().find(|name| reaches(table.path_below_root(name))) {
            return refuse(FolderCodeError::StrayFile(stray.clone()));
        }
        let is_read = Vec::from_iter(paths().map(reaches));
        let mut read = paths().zip(&is_read).filter_map(|(path, is_read)| is_read.then_some(path));
        let Some(first) = read.next() else {
            let is_deeper = paths().any(|path| starts_with(path, &steps)) && folder.recursive && !recurses;
            return refuse(if is_deeper {
                FolderCodeError::OnlySubfolders
            } else {
                FolderCodeError::NoFiles(path.into())
            });
        };
        if options.flag("recursiveFileLookup")? == Some(true) {
            return Ok(Self { is_read, fixed: levels });
        }
        let is_beside_first = |path: &str| path.split('/').zip(first.split('/')).take(steps.len()).all(|(a, b)| a == b);
        if base.is_none() && steps.len() < levels && !read.all(is_beside_first) {
            return refuse(FolderCodeError::SeveralBases);
        }
        Ok(Self { is_read, fixed: base.unwrap_or(steps.len()).min(levels) })
    }
}

/// The path's steps after the table's own folder or, under another name, from its first partition or pattern on.
pub fn below_root<'p>(folder: &FolderReport, path: &'p str) -> Vec<&'p str> {
    let steps = Vec::from_iter(path.split('/').filter(|step| !step.is_empty()));
    let own = file_name(&folder.root);
    let is_partition = |step: &&str| {
        step.split_once('=').is_some_and(|(name, _)| folder.partition_columns.iter().any(|own| own == name))
    };
    let after_root = steps.iter().rposition(|step| step.replace('\\', "").eq_ignore_ascii_case(own)).map(|at| at + 1);
    let patterns = steps.iter().rev().take_while(|step| step.contains(['*', '?'])).count();
    let start = after_root.or_else(|| steps.iter().position(is_partition)).unwrap_or(steps.len() - patterns);
    steps[start..].to_vec()
}

fn is_pattern(steps: &[&str]) -> bool {
    steps.iter().any(|step| step.contains(['=', '*', '?', '[', '{']))
}

fn starts_with(path: &str, steps: &[&str]) -> bool {
    let mut parts = path.split('/');
    steps.iter().all(|step| parts.next().is_some_and(|part| fits(step, part)))
}

/// `*` stands for any text, and `?` for one character.
fn fits(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (Vec::from_iter(pattern.chars()), Vec::from_iter(name.chars()));
    let (mut at, mut place, mut star) = (0, 0, None);
    while place < name.len() {
        match (pattern.get(at), star) {
            (Some('*'), _) => (at, star) = (at + 1, Some((at + 1, place))),
            (Some(&own), _) if own == '?' || own == name[place] => (at, place) = (at + 1, place + 1),
            (_, Some((after, from))) => (at, place, star) = (after, from + 1, Some((after, from + 1))),
            (_, None) => return false,
        }
    }
    pattern[at..].iter().all(|&own| own == '*')
}

//! What a path says about its file. Paths have `/` between their parts, and a folder's has none at its end.

/// What lies beside data and never is any.
const STRAY_NAMES: &str = "license licence notice changelog makefile dockerfile thumbs.db desktop.ini icon\r";
const STRAY_ENDINGS: &str = "bat bmp crc doc docx gif heic htm html ico ini ipynb jar jpeg jpg md md5 mov mp4 pdf png \
                             pptx py r rst scala sh sha256 sql svg tif tiff toml webp yaml yml";
/// A path that leads into one of these is no table's root.
const BOOKKEEPING: [&str; 4] = ["_delta_log", "_spark_metadata", "_temporary", ".hoodie"];

pub fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn joined(folder: &str, below: &str) -> String {
    if folder.is_empty() { below.into() } else { format!("{folder}/{below}") }
}

/// The rest of `path`, if it lies in `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Each folder that holds `path`, from the outermost, which is "".
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(end, _)| &path[..end]))
}

/// The innermost folder that holds all of `paths`, and could be a table's.
pub fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let folders = folders_above(paths.next().unwrap_or_default());
    let mut common = folders.take_while(|folder| !BOOKKEEPING.contains(&file_name(folder))).last().unwrap_or_default();
    for path in paths {
        while below(common, path).is_none() {
            common = folder_of(common);
        }
    }
    common
}

/// Whether Spark passes over some part of this path.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| {
        part.starts_with('_') && !part.contains('=')
            || part.starts_with('.') && part != "." && part != ".."
            || part.ends_with("._COPYING_")
    })
}

/// `_SUCCESS` or a checksum, but not `_orders.csv`, which the user may well have picked on purpose.
pub fn is_marker(name: &str) -> bool {
    is_hidden(name) && (name.starts_with('.') || !name.contains('.'))
}

pub fn ending(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Documents, pictures, code, and what Windows, Excel and Hadoop's S3 clients leave behind.
pub fn is_stray(path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    STRAY_NAMES.split(' ').any(|stray| name.strip_suffix(".txt").unwrap_or(&name) == stray)
        || STRAY_ENDINGS.split(' ').any(|stray| ending(&name) == stray)
        || ["readme", "~$", "deletion_vector_"].iter().any(|start| name.starts_with(start))
        || name.ends_with("_$folder$")
        || name.ends_with(":zone.identifier")
}

/// Of a name like Spark's `part-00007-{job}-c000.csv`, what all parts of its job share. Empty if it names no job.
pub fn job_of_part(path: &str) -> Option<&str> {
    const UUID: usize = 36;
    let (task, rest) = crate::values::number::leading_digits(file_name(path).strip_prefix("part-")?);
    (task.len() >= 5).then(|| rest.get(1..=UUID).unwrap_or_default())
}

/// A file's name up to its first digit.
pub fn stem(path: &str) -> &str {
    file_name(path).split(|c: char| c.is_ascii_digit()).next().unwrap_or_default()
}

/// Files of one series, such as `logs/2024/03/part-1` and `logs/2024/04/part-2`, have the same.
pub fn series(path: &str) -> Vec<&str> {
    folder_of(path).split('/').filter(|part| part.contains(char::is_alphabetic)).chain([stem(path)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_folder_is_made_of_whole_names() {
        for (paths, expected) in [
            ("a/b/x a/b/c/y", "a/b"),
            ("a/b/x a/bc/y", "a"),
            ("a/x y", ""),
            ("/home/.data/_tmp/x", "/home/.data/_tmp"),
            ("t/_delta_log/0.json t/_delta_log/1.json", "t"),
        ] {
            assert_eq!(common_folder(paths.split(' ')), expected);
        }
    }
}

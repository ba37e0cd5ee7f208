//! A file of a folder or of a zip archive. Nothing is unpacked until it is known to be needed.

use std::io::Read;

use bytes::Bytes;
use zip::{CompressionMethod, ZipArchive};

use super::names::{ending, file_name, is_hidden, joined, with_slashes};
use crate::error::{Error, FileError, FolderError, FormatError, Result};
use crate::read::format::{Container, container};
use crate::read::limits::Budget;
use crate::read::source::SourceReader;
use crate::read::workbook::is_workbook;
use crate::read::{File, Source};
use crate::work::pause;

const STEP: u64 = 1 << 20;
/// The library reads a few bytes at a time.
const READ_AHEAD: u64 = 64 << 10;

pub struct Entry {
    pub path: String,
    pub size: u64,
    content: Content,
}

enum Content {
    Given(Box<File>),
    Packed { archive: Archive, index: usize },
}

#[derive(Clone)]
struct Archive {
    source: Source,
    directory: ZipArchive<SourceReader>,
}

fn damaged(source: &Source, cause: impl std::fmt::Display) -> Error {
    source.blame(FormatError::Damaged { format: "zip or workbook", cause: cause.to_string() }.into())
}

impl Entry {
    pub fn given(file: File) -> Self {
        Self { path: with_slashes(&file.name), size: file.size(), content: Content::Given(file.into()) }
    }

    pub fn is_packed(&self) -> bool {
        matches!(self.content, Content::Packed { .. })
    }

    /// The files in it, if it is a zip archive and no workbook.
    pub fn unzipped(&mut self) -> Result<Option<Vec<Self>>> {
        let Content::Given(file) = &mut self.content else { return Ok(None) };
        if !matches!(container(&file.head()?), Ok(Container::Zip)) {
            return Ok(None);
        }
        let source = file.source();
        let reader = source.reading_ahead(READ_AHEAD).reader();
        let directory = ZipArchive::new(reader).map_err(|cause| damaged(&source, cause))?;
        let (archive, mut entries) = (Archive { source, directory }, Vec::new());
        for index in 0..archive.directory.len() {
            let listed = archive.directory.by_index_data(index).map_err(|cause| damaged(&archive.source, cause))?;
            // macOS writes UTF-8 names without saying so.
            let name = str::from_utf8(listed.name_raw()).map(Into::into).or_else(|_| listed.name());
            let path = with_slashes(&name.map_err(|cause| damaged(&archive.source, cause))?);
            if listed.is_file() && !path.starts_with("__MACOSX/") {
                let content = Content::Packed { archive: archive.clone(), index };
                entries.push(Self { path, size: listed.size(), content });
            }
        }
        Ok((!is_workbook(entries.iter().map(|entry| &*entry.path))).then_some(entries))
    }

    /// As one of several files. A zip of one file stands for that file, as a gzip does, and any other for a folder.
    pub fn among_others(mut self) -> Result<Vec<Self>> {
        let may_be_zip = ending(&self.path).eq_ignore_ascii_case("zip") && !is_hidden(file_name(&self.path));
        let inside = if may_be_zip { self.unzipped().map_err(|error| error.in_file(&self.path))? } else { None };
        let Some(mut entries) = inside else { return Ok(vec![self]) };
        match &mut entries[..] {
            [only] if !only.path.contains('/') => only.path = self.path,
            several => several.iter_mut().for_each(|entry| entry.path = joined(&self.path, &entry.path)),
        }
        Ok(entries)
    }

    /// `unpacked` counts the memory that a table's files take in this way.
    pub async fn open(self, unpacked: &mut Budget) -> Result<File> {
        match self.content {
            Content::Given(mut file) => {
                file.name = self.path;
                Ok(*file)
            }
            Content::Packed { archive, index } => {
                archive.unpack(index, &self.path, unpacked).await.map_err(|error| error.in_file(&self.path))
            }
        }
    }

    /// All of a small file, such as a log's.
    pub async fn bytes(self) -> Result<Bytes> {
        let mut budget = Budget::default();
        budget.check(self.size)?;
        let source = self.open(&mut budget).await?.source();
        source.read(0..source.len())
    }
}

impl Archive {
    async fn unpack(self, index: usize, path: &str, unpacked: &mut Budget) -> Result<File> {
        let Self { source, mut directory } = self;
        let listed = directory.by_index_raw(index).map_err(|cause| damaged(&source, cause))?;
        let (size, method, start) = (listed.size(), listed.compression(), listed.data_start().unwrap_or_default());
        if listed.name_raw().ends_with(b".zip") {
            return Err(FolderError::ZipInZip.into());
        }
        if listed.encrypted() {
            return Err(FolderError::EncryptedZip.into());
        }
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method) {
            return Err(FolderError::ZipMethod.into());
        }
        drop(listed);
        if method == CompressionMethod::STORE {
            let in_place = File::from_source(path.into(), source.slice(start..start.saturating_add(size)));
            if matches!(container(&in_place.head()?), Ok(Container::Parquet)) {
                return Ok(in_place);
            }
        }
        unpacked.spend(size)?;
        let mut bytes = Vec::new();
        // One byte more, to come to the end, where the checksum is verified.
        bytes.try_reserve_exact(size as usize + 1).map_err(|_| FileError::OutOfMemory)?;
        let mut reader = directory.by_index(index).map_err(|cause| damaged(&source, cause))?.take(size + 1);
        while (&mut reader).take(STEP).read_to_end(&mut bytes).map_err(|cause| damaged(&source, cause))? > 0 {
            pause("Unpacking", bytes.len(), size as usize).await;
        }
        if bytes.len() as u64 != size {
            return Err(damaged(&source, "a file in it has another size than it lists"));
        }
        Ok(File::new(path.into(), bytes))
    }
}

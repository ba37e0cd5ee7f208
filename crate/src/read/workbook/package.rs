//! The zip of XML parts that an xlsx or ods file is.

use std::borrow::Cow;
use std::io::{BufReader, Cursor, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;
use zip::read::ZipFile;

use super::damaged;
use crate::error::Result;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    /// The part of this name or, failing that, one whose path ends in it. Programs differ in folders and in case.
    fn find(&self, name: &str) -> Option<usize> {
        let ending = format!("/{name}").to_ascii_lowercase();
        let fits = |path: &[u8]| path.to_ascii_lowercase().ends_with(ending.as_bytes());
        self.0.index_for_name(name).or_else(|| self.0.file_names_raw().position(fits))
    }

    /// The file name of the first part that is called `stem`, perhaps a number, and `extension`.
    pub fn numbered(&self, stem: &str, extension: &str) -> Option<String> {
        let mut names =
            self.0.file_names_raw().filter_map(|path| str::from_utf8(path).ok()?.rsplit(['/', '\\']).next());
        let number =
            |name: &str| Some(name.strip_prefix(stem)?.strip_suffix(extension)?.bytes().all(|it| it.is_ascii_digit()));
        names.find(|name| number(&name.to_ascii_lowercase()) == Some(true)).map(Into::into)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn part(&mut self, name: &str) -> Result<ZipFile<'_, Cursor<&'a [u8]>>> {
        let index = self.find(name).ok_or_else(|| damaged(format!("it has no {name}")))?;
        self.0.by_index(index).map_err(damaged)
    }

    pub fn xml(&mut self, name: &str) -> Result<Xml<'_, 'a>> {
        let part = self.part(name)?;
        let size = part.size() as usize;
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
        reader.config_mut().expand_empty_elements = true;
        Ok(Xml { reader, buffer: Vec::new(), size })
    }

    /// The `wanted` attribute of the first `element` whose attribute `key` has this `value`.
    pub fn look_up(
        &mut self,
        part: &str,
        element: &str,
        [key, value]: [&str; 2],
        wanted: &str,
    ) -> Result<Option<String>> {
        let mut xml = self.xml(part)?;
        while let Some(event) = xml.next_event()? {
            if let Event::Start(tag) = event
                && tag.local_name().as_ref() == element
                && attribute(&tag, key).is_some_and(|own| own == value)
            {
                return Ok(attribute(&tag, wanted).map(Into::into));
            }
        }
        Ok(None)
    }

    /// Whether a part has this word, which is much quicker to tell than what it says.
    pub async fn mentions(&mut self, name: &str, word: &str) -> Result<bool> {
        let (mut part, mut window, mut done) = (self.part(name)?, Vec::new(), 0);
        let size = part.size() as usize;
        loop {
            let count = part.by_ref().take(1 << 18).read_to_end(&mut window).map_err(damaged)?;
            if count == 0 || memchr::memmem::find(&window, word.as_bytes()).is_some() {
                return Ok(count > 0);
            }
            window.drain(..window.len().saturating_sub(word.len()));
            done += count;
            crate::work::pause("Checking the workbook", done, size).await;
        }
    }
}

pub struct Xml<'p, 'a> {
    reader: quick_xml::Reader<BufReader<ZipFile<'p, Cursor<&'a [u8]>>>>,
    buffer: Vec<u8>,
    pub size: usize,
}

impl Xml<'_, '_> {
    pub fn next_event(&mut self) -> Result<Option<Event<'_>>> {
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer).map_err(damaged)?;
        Ok(Some(event).filter(|event| !matches!(event, Event::Eof)))
    }

    pub fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }
}

/// Each with its name without a prefix.
pub fn attributes<'t>(tag: &'t BytesStart) -> impl Iterator<Item = (&'t str, Cow<'t, str>)> {
    let mut all = tag.attributes();
    all.with_checks(false);
    all.flatten()
        .filter_map(|it| Some((it.key.local_name().into_inner(), it.normalized_value(XmlVersion::Implicit1_0).ok()?)))
}

pub fn attribute<'t>(tag: &'t BytesStart, name: &str) -> Option<Cow<'t, str>> {
    attributes(tag).find(|(own, _)| *own == name).map(|(_, value)| value)
}

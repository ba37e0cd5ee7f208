//! OpenDocument spreadsheets, as a stream of XML.
//!
//! calamine's reader of these holds every sheet's whole rectangle, can't be paused, and rounds long numbers.

use std::borrow::Cow;
use std::io::Read;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::cell::Content;
use super::choice::SheetChoice;
use super::package::{Package, Xml, attribute, attributes};
use super::sheet::{CELLS_A_SLICE, Cell, Merge, STAGE, Sheet};
use super::{OPEN_MANIFEST, damaged};
use crate::error::{Result, WorkbookError};
use crate::read::limits::Budget;
use crate::values::interval::{DAY, HOUR, MINUTE, SECOND};
use crate::work::pause;

const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.spreadsheet";
const MOST_COLUMNS: u32 = 1 << 14;
const LONGEST_TEXT: u32 = 1 << 15;

pub async fn read(mut package: Package<'_>, choice: &mut SheetChoice<'_>, budget: &Budget) -> Result<()> {
    let mut media_type = [0; MEDIA_TYPE.len()];
    let has_type = package.part("mimetype").is_ok_and(|mut part| part.read_exact(&mut media_type).is_ok());
    if !has_type || media_type != MEDIA_TYPE.as_bytes() {
        return Err(WorkbookError::OtherDocument.into());
    }
    if package.mentions(OPEN_MANIFEST, "encryption-data").await? {
        return Err(WorkbookError::Password.into());
    }
    let (mut xml, mut style, mut hidden_styles) = (package.xml("content.xml")?, None, Vec::new());
    let mut events = 0;
    while let Some(event) = xml.next_event()? {
        let Event::Start(tag) = event else { continue };
        let text_of = |name| attribute(&tag, name).map(String::from);
        match tag.local_name().as_ref() {
            "style" => style = text_of("name"),
            "table-properties" if text_of("display").as_deref() == Some("false") => hidden_styles.push(style.take()),
            "table" => {
                let is_hidden = hidden_styles.contains(&text_of("style-name"));
                if let Some(mut sheet) = text_of("name").and_then(|name| choice.meet(&name, is_hidden)) {
                    read_rows(&mut xml, &mut sheet, budget).await?;
                    choice.offer(sheet);
                }
            }
            _ => {}
        }
        events += 1;
        if events % CELLS_A_SLICE == 0 {
            pause(STAGE, xml.position(), xml.size).await;
        }
    }
    Ok(())
}

fn count(written: Option<Cow<str>>) -> u32 {
    written.and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// Up to the table's end. Equal rows and cells are written once, with a count.
async fn read_rows(xml: &mut Xml<'_, '_>, sheet: &mut Sheet, budget: &Budget) -> Result<()> {
    let (mut row, mut column, mut row_count, mut row_start, mut work) = (0u32, 0u32, 1, 0, 0);
    let mut text = String::new();
    loop {
        match xml.next_event()?.ok_or_else(|| damaged("a sheet has no end"))? {
            Event::Start(tag) if tag.local_name().as_ref() == "table-row" => {
                (column, row_count, row_start) = (0, count(attribute(&tag, "number-rows-repeated")), sheet.cells.len());
            }
            Event::Start(tag) if matches!(tag.local_name().as_ref(), "table-cell" | "covered-table-cell") => {
                let stated = Stated::by(&tag);
                let (repeats, rows, has_formula) = (stated.repeats, stated.rows, stated.has_formula);
                let value = stated.content(sheet);
                let has_paragraph = read_paragraphs(xml, &mut text)?;
                let uncalculated = (has_formula && !has_paragraph).then_some(Content::Uncalculated);
                let content = match (value, text.as_str()) {
                    // LibreOffice saves Excel's booleans as numbers.
                    (Some(Content::Integer(flag @ 0..=1)), "TRUE" | "FALSE") => Some(Content::Boolean(flag == 1)),
                    _ => value.or_else(|| sheet.text(&text)).or(uncalculated),
                };
                let end = column.saturating_add(repeats).min(MOST_COLUMNS);
                for column in (column..end).take_while(|_| content.is_some()) {
                    sheet.add((row, column), content);
                    sheet.merges.extend((rows > 1).then(|| Merge { column, rows: row..=row.saturating_add(rows - 1) }));
                }
                (column, work) = (end, work + 1);
            }
            Event::End(tag) if tag.local_name().as_ref() == "table-row" => {
                let (cells, end) = (sheet.cells[row_start..].to_vec(), row.saturating_add(row_count));
                budget.check(sheet.bytes() + size_of_val(&cells[..]) as u64 * u64::from(row_count - 1))?;
                for row in (row..end).skip(1).take_while(|_| !cells.is_empty()) {
                    sheet.cells.extend(cells.iter().map(|&cell| Cell { row, ..cell }));
                }
                row = end;
            }
            Event::End(tag) if tag.local_name().as_ref() == "table" => return Ok(()),
            _ => {}
        }
        if work == CELLS_A_SLICE {
            work = 0;
            sheet.pause(budget, xml.position(), xml.size).await?;
        }
    }
}

/// What a cell's attributes say of it.
struct Stated<'t> {
    /// The attribute that holds its value, by name. A text is usually in its paragraphs.
    value: Option<(&'t str, Cow<'t, str>)>,
    is_text: bool,
    has_formula: bool,
    repeats: u32,
    rows: u32,
}

impl<'t> Stated<'t> {
    fn by(tag: &'t BytesStart) -> Self {
        let mut stated = Self { value: None, is_text: false, has_formula: false, repeats: 1, rows: 1 };
        for (name, value) in attributes(tag) {
            match name {
                "value-type" => stated.is_text |= value == "string",
                "formula" => stated.has_formula = true,
                "number-columns-repeated" => stated.repeats = count(Some(value)),
                "number-rows-spanned" => stated.rows = count(Some(value)),
                _ if name.ends_with("value") => stated.value = Some((name, value)),
                _ => {}
            }
        }
        stated
    }

    fn content(self, sheet: &mut Sheet) -> Option<Content> {
        match self.value? {
            ("string-value", text) => sheet.text(&text),
            _ if self.is_text => None,
            ("value", number) => sheet.whole_number(&number).or_else(|| number.parse().ok().map(Content::of_number)),
            ("date-value", date) => sheet.iso_date(&date),
            ("time-value", time) => duration(&time).map(Content::Clock),
            ("boolean-value", flag) => Some(Content::Boolean(flag.eq_ignore_ascii_case("true") || flag == "1")),
            _ => None,
        }
    }
}

/// A cell's text, up to its end, and whether it has a paragraph. Those of a comment or a drawing are not the cell's.
fn read_paragraphs(xml: &mut Xml, text: &mut String) -> Result<bool> {
    text.clear();
    let (mut depth, mut paragraphs, mut is_inside) = (0, 0, false);
    loop {
        match xml.next_event()?.ok_or_else(|| damaged("a cell has no end"))? {
            Event::Start(tag) => {
                depth += 1;
                match tag.local_name().as_ref() {
                    "p" if depth == 1 => {
                        text.extend((paragraphs > 0).then_some('\n'));
                        (paragraphs, is_inside) = (paragraphs + 1, true);
                    }
                    "s" if is_inside => text.extend((0..count(attribute(&tag, "c")).min(LONGEST_TEXT)).map(|_| ' ')),
                    "tab" if is_inside => text.push('\t'),
                    "line-break" if is_inside => text.push('\n'),
                    _ => {}
                }
            }
            Event::End(_) if depth == 0 => return Ok(paragraphs > 0),
            Event::End(_) => (depth, is_inside) = (depth - 1, is_inside && depth > 1),
            Event::Text(piece) if is_inside => text.push_str(&piece.xml10_content()),
            Event::CData(piece) if is_inside => text.push_str(&piece.xml10_content()),
            Event::GeneralRef(entity) if is_inside => {
                text.extend(entity.resolve_char_ref().map_err(damaged)?);
                text.extend(resolve_xml_entity(entity.as_ref()));
            }
            _ => {}
        }
    }
}

/// The microseconds of `PT36H15M00.5S`.
fn duration(text: &str) -> Option<i64> {
    const UNITS: [(char, i64); 4] = [('D', DAY), ('H', HOUR), ('M', MINUTE), ('S', SECOND)];
    let mut micros = 0.0;
    for part in text.trim_start_matches(['-', 'P']).split_inclusive(UNITS.map(|(letter, _)| letter)) {
        let (amount, unit) = UNITS.iter().find_map(|&(letter, unit)| Some((part.strip_suffix(letter)?, unit)))?;
        micros += amount.trim_start_matches('T').parse::<f64>().ok()?.abs() * unit as f64;
    }
    Some(micros.round() as i64 * if text.starts_with('-') { -1 } else { 1 })
}

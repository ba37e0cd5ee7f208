//! Excel's zip of XML. calamine streams the cells, and the XML has the two things that it doesn't pass on.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::Event;

use super::cell::{Content, LONG};
use super::choice::SheetChoice;
use super::damaged;
use super::package::{Package, attribute};
use super::sheet::{CELLS_A_SLICE, Sheet};
use crate::error::{Result, WorkbookError};
use crate::read::limits::Budget;
use crate::work::pause;

const SHARED_TEXTS: &str = "sharedStrings.xml";
const MOST_ROWS: usize = 1 << 20;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub async fn read(bytes: &[u8], mut package: Package<'_>, choice: &mut SheetChoice<'_>, budget: &Budget) -> Result<()> {
    let index = package.numbered("workbook", ".xml").ok_or(WorkbookError::OtherDocument)?;
    budget.check(package.part(SHARED_TEXTS).map_or(0, |part| part.size()))?;
    let mut book = Book::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut entries = book.sheets_metadata().to_vec();
    entries.retain(|entry| entry.typ == SheetType::WorkSheet);
    for entry in entries {
        let Some(mut sheet) = choice.meet(&entry.name, entry.visible != SheetVisible::Visible) else { continue };
        let zeros = read_cells(&mut book, &mut sheet, budget).await?;
        // XlsxWriter saves 0 for every formula, and asks whoever opens the file to calculate them.
        if !zeros.is_empty() && package.look_up(&index, "calcPr", ["fullCalcOnLoad", "1"], "fullCalcOnLoad")?.is_some()
        {
            zeros.into_iter().for_each(|at| sheet.cells[at].content = Content::Uncalculated);
        }
        let part = part_of(&mut package, &index, &entry.name)?;
        restore_digits(&mut package, &part, &mut sheet).await?;
        let has_gaps = sheet.cells.len() != sheet.rows().count() * sheet.columns_from(0).len();
        if has_gaps && package.mentions(&part, "mergeCells").await? {
            sheet.add_merges(book.merge_cells_by_sheet_name(&entry.name).map_err(damaged)?);
        }
        choice.offer(sheet);
    }
    Ok(())
}

/// Returns the places of the formulas' cells, if all of them have the value 0.
async fn read_cells(book: &mut Book<'_>, sheet: &mut Sheet, budget: &Budget) -> Result<Vec<usize>> {
    let is_1904 = book.has_1904_epoch();
    let mut reader = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
    let rows = Some(reader.dimensions().end.0 as usize).filter(|&last| last > 0).unwrap_or(MOST_ROWS);
    let (mut zeros, mut count) = (Some(Vec::new()), 0);
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let mut content = sheet.content(&cell.value, is_1904);
        match (cell.formula, content) {
            (None, _) => {}
            (Some(_), None) => content = (cell.value == DataRef::Empty).then_some(Content::Uncalculated),
            (Some(_), Some(Content::Integer(0) | Content::Clock(0))) => {
                zeros.iter_mut().for_each(|zeros| zeros.push(sheet.cells.len()));
            }
            (Some(_), Some(_)) => zeros = None,
        }
        sheet.add(cell.pos, content);
        count += 1;
        if count % CELLS_A_SLICE == 0 {
            sheet.pause(budget, cell.pos.0 as usize, rows).await?;
        }
    }
    Ok(zeros.unwrap_or_default())
}

fn part_of(package: &mut Package, index: &str, sheet: &str) -> Result<String> {
    let id = package.look_up(index, "sheet", ["name", sheet], "id")?.unwrap_or_default();
    let target = package.look_up(&format!("{index}.rels"), "Relationship", ["Id", &id], "Target")?;
    Ok(target.ok_or_else(|| damaged("a sheet has no part"))?.trim_start_matches(['.', '/']).into())
}

/// calamine reads every number as a double. The long ones are read again from the XML, where they come in the same order.
async fn restore_digits(package: &mut Package<'_>, part: &str, sheet: &mut Sheet) -> Result<()> {
    let is_long = |at: &usize| matches!(sheet.cells[*at].content, Content::Float(number) if number.abs() >= LONG);
    let places = Vec::from_iter((0..sheet.cells.len()).filter(is_long));
    let (mut xml, mut done, mut cells) = (package.xml(part)?, 0, 0);
    let (mut is_number, mut is_value) = (false, false);
    while done < places.len() {
        match xml.next_event()?.ok_or_else(|| damaged("a number is not where it was"))? {
            Event::Start(tag) if tag.local_name().as_ref() == "c" => {
                is_number = attribute(&tag, "t").is_none_or(|kind| kind == "n");
                cells += 1;
                if cells % CELLS_A_SLICE == 0 {
                    pause("Reading long numbers", done, places.len()).await;
                }
            }
            Event::Start(tag) => is_value = is_number && tag.local_name().as_ref() == "v",
            Event::Text(text) if is_value => {
                let text = text.xml10_content();
                if text.trim().parse::<f64>().is_ok_and(|number| number.abs() >= LONG) {
                    let at = places[done];
                    sheet.cells[at].content = sheet.whole_number(text.trim()).unwrap_or(sheet.cells[at].content);
                    done += 1;
                }
            }
            _ => is_value = false,
        }
    }
    Ok(())
}

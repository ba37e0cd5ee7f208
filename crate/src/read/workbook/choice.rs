//! Which of a workbook's sheets is read: the one that the user names, or the only one that holds data.

use super::sheet::Sheet;
use crate::error::{Error, MAX_CHOICES, Result, WorkbookError};
use crate::read::ReadOptions;
use crate::words::counted;
use crate::work::sorted_by;

/// How well a sheet could be the one meant: its rows, up to a header and one more, and then whether it is shown.
type Claim = (usize, bool);
const FULL_CLAIM: Claim = (2, true);

struct Rival {
    name: String,
    rows: usize,
    columns: usize,
}

/// Is shown the sheets one by one, and holds on to one.
#[derive(Default)]
pub struct SheetChoice<'a> {
    named: Option<&'a str>,
    names: Vec<String>,
    best: Option<(Claim, Sheet)>,
    /// Those with the best claim.
    rivals: Vec<Rival>,
}

impl<'a> SheetChoice<'a> {
    pub fn new(named: Option<&'a str>) -> Self {
        Self { named, ..Self::default() }
    }

    /// An empty sheet to fill and `offer`, if this one's cells matter.
    pub fn meet(&mut self, name: &str, is_hidden: bool) -> Option<Sheet> {
        self.names.push(name.into());
        let matters = match self.named {
            Some(named) => self.best.is_none() && named.to_lowercase() == name.to_lowercase(),
            None => !is_hidden || self.claim() < Some(FULL_CLAIM),
        };
        matters.then(|| Sheet::new(name.into(), is_hidden))
    }

    fn claim(&self) -> Option<Claim> {
        self.best.as_ref().map(|(claim, _)| *claim)
    }

    pub fn offer(&mut self, mut sheet: Sheet) {
        sheet.put_in_order();
        let rows = sheet.rows().count();
        let claim = (rows.min(FULL_CLAIM.0), !sheet.is_hidden);
        let rival = Rival { name: sheet.name.clone(), rows, columns: sheet.columns_from(0).len() };
        if Some(claim) > self.claim() {
            (self.best, self.rivals) = (Some((claim, sheet)), vec![rival]);
        } else if Some(claim) == self.claim() {
            self.rivals.push(rival);
        }
    }

    /// The sheet, and the names of all.
    pub fn settle(self) -> Result<(Sheet, Vec<String>)> {
        let Self { named, names, best, rivals } = self;
        match (best, named) {
            (None, Some(name)) => {
                let offered = Vec::from_iter(names.iter().take(MAX_CHOICES).cloned());
                let error = Error::new(WorkbookError::UnknownSheet { name: name.into(), names }).in_setting("sheet");
                Err(offered.iter().fold(error, |error, name| error.or_read(name, naming(name))))
            }
            (None | Some(((0, _), _)), _) => Err(WorkbookError::NoCells { sheet: named.map(Into::into) }.into()),
            (Some(_), _) if rivals.len() > 1 => Err(which_sheet(&rivals)),
            (Some((_, sheet)), _) => Ok((sheet, names)),
        }
    }
}

fn naming(sheet: &str) -> ReadOptions {
    ReadOptions { sheet: Some(sheet.into()), ..ReadOptions::default() }
}

/// Offers the longest, in the workbook's order.
fn which_sheet(rivals: &[Rival]) -> Error {
    let by_length = sorted_by(&Vec::from_iter(0..rivals.len()), |&a, &b| rivals[b].rows.cmp(&rivals[a].rows));
    let offered = sorted_by(&by_length[..rivals.len().min(MAX_CHOICES)], Ord::cmp);
    let question = Error::new(WorkbookError::SeveralSheets(rivals.iter().map(|rival| rival.name.clone()).collect()));
    offered.into_iter().fold(question, |question, at| {
        let Rival { name, rows, columns } = &rivals[at];
        question.or_read(format!("{name} ({}, {})", counted(*rows, "row"), counted(*columns, "column")), naming(name))
    })
}

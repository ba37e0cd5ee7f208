//! The JSON objects in a column's cells. A block of rows is parsed when it is first read, once for all its members at
//! every depth.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::sample::BLOCK_ROWS;
use crate::read::json::column::{JsonColumn, Objects};
use crate::read::json::located::Located;
use crate::read::json::locator::Locator;
use crate::read::json::names::ROOT;
use crate::table::column::ColumnRef;
use crate::values::json::scan::Scanner;
use crate::work::Slices;

pub struct CellObjects {
    cells: ColumnRef,
    rows: usize,
    /// Where the cells are a member of other objects: those, whose blocks have mostly been into it already.
    outer: Option<Rc<CellObjects>>,
    /// It knows the names of the blocks that have been read, here and in `outer`. The cells' own is `name`.
    locator: Rc<RefCell<Locator>>,
    name: u32,
    blocks: Vec<OnceCell<Rc<Block>>>,
}

struct Block {
    located: Located,
    text: Text,
}

enum Text {
    /// Each row's members lie in its own cell.
    Cells(ColumnRef),
    /// The cells end to end, where the column had to unescape or spell them.
    Made(String),
}

impl CellObjects {
    pub fn new(cells: ColumnRef, rows: usize) -> Self {
        let blocks = vec![OnceCell::new(); rows.div_ceil(BLOCK_ROWS)];
        Self { cells, rows, outer: None, locator: Rc::default(), name: ROOT, blocks }
    }

    /// The objects in a member, whose `cells` these are.
    pub fn inside(self: &Rc<Self>, member: &str, cells: ColumnRef) -> Self {
        let (outer, locator, name) = (Some(self.clone()), self.locator.clone(), self.number(member));
        Self { outer, locator, name, ..Self::new(cells, self.rows) }
    }

    pub fn column(self: &Rc<Self>, member: &str) -> ColumnRef {
        Rc::new(JsonColumn { objects: self.clone(), name: self.number(member) })
    }

    fn number(&self, member: &str) -> u32 {
        let names = &mut self.locator.borrow_mut().names;
        names.find(self.name, member).unwrap_or_else(|| names.add(self.name, member))
    }

    /// Reads every `stride`th block. Returns the names of those blocks' members, and how many they have in all.
    pub async fn survey(&self, stride: usize) -> (Vec<String>, usize) {
        let (mut is_met, mut members) = (Vec::new(), 0);
        let read = |index: usize| {
            let (located, names) = (self.located(index * stride), &self.locator.borrow().names);
            is_met.resize(names.list.len(), false);
            for entry in located.entries.iter().filter(|entry| names.get(entry.name).parent == self.name) {
                is_met[entry.name as usize] = true;
                members += entry.rows.count_ones() as usize;
            }
        };
        let slices = Slices::new("Finding nested fields", self.blocks.len().div_ceil(stride));
        slices.costing(8 * BLOCK_ROWS).for_each(read).await;
        let names = &self.locator.borrow().names;
        let met = names.members(self.name).filter(|&name| is_met.get(name as usize) == Some(&true));
        (met.map(|name| names.get(name).text.to_string()).collect(), members)
    }

    #[inline(always)]
    fn block(&self, index: usize) -> &Rc<Block> {
        self.blocks[index].get_or_init(|| self.find_block(index))
    }

    #[inline(never)]
    fn find_block(&self, index: usize) -> Rc<Block> {
        match self.outer.as_ref().map(|outer| outer.block(index)) {
            Some(block) if !self.locator.borrow().names.get(self.name).is_opaque => block.clone(),
            _ => Rc::new(self.read_block(index * BLOCK_ROWS)),
        }
    }

    fn read_block(&self, first: usize) -> Block {
        let rows = first..self.rows.min(first + BLOCK_ROWS);
        let cells = Vec::from_iter(rows.map(|row| self.cells.text(row).unwrap_or_default()));
        let is_lent = cells.iter().all(|cell| matches!(cell, Cow::Borrowed(_)));
        let (made, mut end) = (if is_lent { String::new() } else { cells.concat() }, 0);
        let locator = &mut *self.locator.borrow_mut();
        for cell in &cells {
            end += cell.len();
            let scanner = if is_lent { Scanner::new(cell, 0) } else { Scanner::new(&made[..end], end - cell.len()) };
            // As in Spark's `from_json`, a malformed cell has no members, and what follows an object is ignored.
            if locator.add(scanner, self.name, |_| Some(())).is_none() {
                locator.end_row();
            }
        }
        let text = if is_lent { Text::Cells(self.cells.clone()) } else { Text::Made(made) };
        Block { located: locator.end_block(), text }
    }
}

impl Objects for CellObjects {
    const BLOCK_ROWS: usize = BLOCK_ROWS;

    #[inline(always)]
    fn located(&self, block: usize) -> &Located {
        &self.block(block).located
    }

    #[inline(always)]
    fn text(&self, row: usize) -> &str {
        match &self.block(row / BLOCK_ROWS).text {
            Text::Made(text) => text,
            Text::Cells(cells) => match cells.text(row) {
                Some(Cow::Borrowed(text)) => text,
                _ => unreachable!("the block keeps text that is made"),
            },
        }
    }
}

//! The JSON objects in a column's cells. A block of rows is parsed when it is first read, once for all its members.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::sample::BLOCK_ROWS;
use crate::read::json::cell::{JsonColumn, Objects};
use crate::read::json::objects::{Located, Names};
use crate::table::column::ColumnRef;
use crate::work::Slices;

pub struct CellObjects {
    cells: ColumnRef,
    rows: usize,
    /// Of the blocks that have been read.
    names: RefCell<Names>,
    blocks: Vec<OnceCell<Block>>,
}

#[derive(Default)]
struct Block {
    located: Located,
    /// By row: a cell's text, where the column had to unescape or spell it.
    made: Vec<Option<String>>,
}

impl CellObjects {
    pub fn new(cells: ColumnRef, rows: usize) -> Self {
        let blocks = (0..rows.div_ceil(BLOCK_ROWS)).map(|_| OnceCell::new()).collect();
        Self { cells, rows, names: RefCell::default(), blocks }
    }

    pub fn column(self: &Rc<Self>, name: &str) -> ColumnRef {
        Rc::new(JsonColumn { objects: self.clone(), name: self.names.borrow_mut().number(name) })
    }

    /// Reads every `stride`th block. Returns the names met so far, and how many members those blocks have in all.
    pub async fn survey(&self, stride: usize) -> (Vec<String>, usize) {
        let mut members = 0;
        let read = |index: usize| members += self.block(index * stride).located.member_count();
        let slices = Slices::new("Finding nested fields", self.blocks.len().div_ceil(stride));
        slices.costing(8 * BLOCK_ROWS).for_each(read).await;
        (self.names.borrow().list.clone(), members)
    }

    fn block(&self, index: usize) -> &Block {
        self.blocks[index].get_or_init(|| self.read_block(index * BLOCK_ROWS))
    }

    /// As in Spark's `from_json`, a malformed cell has no members, and what follows an object is ignored.
    fn read_block(&self, first: usize) -> Block {
        let (mut block, names) = (Block::default(), &mut *self.names.borrow_mut());
        for row in first..self.rows.min(first + BLOCK_ROWS) {
            let text = self.cells.text(row).unwrap_or_default();
            if !block.located.push(&text, 0, names, |_| true) {
                block.located.end_row();
            } else if let Cow::Owned(text) = text {
                block.made.resize_with(BLOCK_ROWS, || None);
                block.made[row - first] = Some(text);
            }
        }
        block.located.shrink();
        block
    }
}

impl Objects for CellObjects {
    fn member(&self, row: usize, name: u32) -> Option<&str> {
        let (block, place) = (self.block(row / BLOCK_ROWS), row % BLOCK_ROWS);
        let span = block.located.find(place, name)?;
        if let Some(Some(text)) = block.made.get(place) {
            return text.get(span);
        }
        let Cow::Borrowed(text) = self.cells.text(row)? else { unreachable!("the block keeps text that is made") };
        text.get(span)
    }
}

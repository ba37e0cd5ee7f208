//! Tables of many files: what Check says of them, and what code that reads them sees.

mod reading;
mod stories;

use std::rc::Rc;

use dedup_engine::read::{self, File};
use dedup_engine::table::Table;
use dedup_engine::work::finish;

use crate::support;

/// Paths below `orders/`, each with its text.
fn folder(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Rc<Table> {
    let file = |(path, text): &(_, _)| {
        File::new(format!("orders/{}", AsRef::<str>::as_ref(path)), AsRef::<[u8]>::as_ref(text).to_vec())
    };
    Rc::new(finish(read::read(files.iter().map(file).collect(), &Default::default())).unwrap())
}

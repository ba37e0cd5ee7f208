//! What a client has open. The client picks the ids, so it can open the same things again in a new worker.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;

use super::Argument;
use crate::error::{CallError, Result};
use crate::read::{self, File};

pub type Id = u32;

#[derive(Default)]
pub struct Session {
    open: RefCell<HashMap<Id, Rc<dyn Any>>>,
    /// Files on their way in, by the id of the table that they will become.
    uploads: RefCell<HashMap<Id, Vec<File>>>,
}

impl Session {
    pub(super) fn put<T: Any>(&self, id: Id, value: T) -> Rc<T> {
        self.put_shared(id, Rc::new(value))
    }

    pub(super) fn put_shared<T: Any>(&self, id: Id, value: Rc<T>) -> Rc<T> {
        self.open.borrow_mut().insert(id, value.clone());
        value
    }

    pub(super) fn get<T: Any>(&self, id: Id) -> Result<Rc<T>> {
        let value = self.open.borrow().get(&id).cloned().and_then(|value| value.downcast().ok());
        value.ok_or_else(|| CallError::Closed.into())
    }

    pub(super) async fn close(&self, id: Id) -> Result<()> {
        self.open.borrow_mut().remove(&id);
        self.uploads.borrow_mut().remove(&id);
        Ok(())
    }

    /// Makes room for a file of `size` bytes that starts with `head`. `open` reports any fault in the `options`.
    pub fn begin_file(&self, table: Id, name: String, size: u64, head: &[u8], options: &Argument) -> Result<()> {
        let mut uploads = self.uploads.borrow_mut();
        let files = uploads.entry(table).or_default();
        read::admit(files.iter().map(|file| file.bytes().len() as u64).sum::<u64>() + size, head)?;
        files.push(File::arriving(name, size as usize, options.read("options").ok())?);
        Ok(())
    }

    /// Lets `extend` add to the file begun last. After a cancel there is none.
    pub fn extend_file(&self, table: Id, extend: impl FnOnce(&mut File)) {
        if let Some(file) = self.uploads.borrow_mut().get_mut(&table).and_then(|files| files.last_mut()) {
            extend(file);
        }
    }

    pub(super) fn take_files(&self, table: Id) -> Vec<File> {
        self.uploads.borrow_mut().remove(&table).unwrap_or_default()
    }
}

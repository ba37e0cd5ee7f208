//! What a client has open. The client picks the ids, so it can open the same things again in a new worker.

use std::any::Any;
use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;

use super::{Argument, Reply};
use crate::error::{CallError, Error, Result};
use crate::read::{self, File};

pub type Id = u32;

/// A file that a client has.
pub struct Offered<'a> {
    pub name: String,
    pub size: u64,
    /// Reads its first bytes.
    pub head: &'a dyn Fn() -> Vec<u8>,
    /// None if it can only be streamed.
    #[cfg(feature = "full")]
    pub host: Option<Box<dyn read::Host>>,
}

#[derive(Default)]
pub struct Session {
    open: RefCell<HashMap<Id, Rc<dyn Any>>>,
    /// Files on their way in, by the id of the table that they will become, and the bytes that are streamed to them.
    uploads: RefCell<HashMap<Id, (Vec<File>, u64)>>,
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

    /// Adds a file of `size` bytes, and answers whether they are to be streamed to it. If not, they are read from its
    /// `host` as calls need them. `open` reports any fault in the `options`.
    pub fn begin_file(&self, table: Id, file: Offered, options: &Argument) -> Result<bool> {
        let Offered { name, size, head, .. } = file;
        let head = LazyCell::new(head);
        let mut uploads = self.uploads.borrow_mut();
        let (files, streamed) = uploads.entry(table).or_default();
        #[cfg(feature = "full")]
        if let Some(host) = file.host.filter(|_| !read::is_streamed(&name, size, *streamed, || head.clone())) {
            files.push(File::from_source(name, read::Source::hosted(size, host)));
            return Ok(false);
        }
        if cfg!(not(feature = "full")) && name.contains(['/', '\\']) {
            return Err(Error::needs_full_engine());
        }
        *streamed += size;
        // A look at each of many small files would cost as much as reading them.
        let is_worth_a_look = cfg!(not(feature = "full")) && (files.is_empty() || size >= read::SMALL_BYTES);
        read::admit(*streamed, if is_worth_a_look { &head } else { &[] })?;
        files.push(File::arriving(name, size as usize, options.read("options").ok())?);
        Ok(true)
    }

    /// Lets `extend` add to one of the files begun. After a cancel there is none.
    pub fn extend_file(&self, table: Id, file: usize, extend: impl FnOnce(&mut File)) {
        if let Some(file) = self.uploads.borrow_mut().get_mut(&table).and_then(|(files, _)| files.get_mut(file)) {
            extend(file);
        }
    }

    /// Makes one of the calls that `calls!` lists.
    pub async fn call<R: Reply>(&self, name: &str, arguments: &[Argument]) -> Result<R> {
        let call = self.dispatch(name, arguments);
        #[cfg(feature = "full")]
        let call = crate::table::lazy::as_one_call(call);
        call.await
    }

    pub(super) fn take_files(&self, table: Id) -> Vec<File> {
        self.uploads.borrow_mut().remove(&table).unwrap_or_default().0
    }
}

//! A file on its way out. The client takes its parts as they are made, so the engine never holds all of it.

use std::cell::RefCell;
use std::io::Write;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;

use crate::error::Result;

const PART_BYTES: usize = 1 << 20;
/// Enough work for one call to report its progress.
const PARTS_A_CALL: usize = 32;

/// Bytes in parts of one size, so that none is ever moved to grow. Its clones write to the same parts.
#[derive(Clone, Default)]
pub struct Parts(Arc<Mutex<Vec<Vec<u8>>>>);

impl Parts {
    pub fn push(&self, mut bytes: &[u8]) {
        let mut parts = self.list();
        while !bytes.is_empty() {
            match parts.last_mut().filter(|part| part.len() < PART_BYTES) {
                Some(part) => {
                    let fitting;
                    (fitting, bytes) = bytes.split_at(bytes.len().min(PART_BYTES - part.len()));
                    part.extend_from_slice(fitting);
                }
                None => parts.push(Vec::with_capacity(PART_BYTES)),
            }
        }
    }

    pub fn take(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.list())
    }

    /// The lock is only for the libraries, which want a writer that is `Send`.
    fn list(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.0.lock().expect("a panic ends the engine")
    }
}

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

type Writing = Pin<Box<dyn Future<Output = Result<()>>>>;

/// A file that is written only as far as its parts are asked for.
pub struct Export {
    parts: Parts,
    /// None once it has ended.
    writing: RefCell<Option<Writing>>,
}

impl Export {
    pub(super) fn new(write: impl AsyncFnOnce(&Parts) -> Result<()> + 'static) -> Self {
        let parts = Parts::default();
        let out = parts.clone();
        Self { parts, writing: RefCell::new(Some(Box::pin(async move { write(&out).await }))) }
    }

    /// None are left after the file's end.
    pub async fn next_parts(&self) -> Result<Vec<Vec<u8>>> {
        let go_on = |context: &mut std::task::Context| {
            let mut writing = self.writing.borrow_mut();
            match writing.as_mut().map_or(Poll::Ready(Ok(())), |writing| writing.as_mut().poll(context)) {
                Poll::Pending if self.parts.list().len() < PARTS_A_CALL => Poll::Pending,
                Poll::Pending => Poll::Ready(Ok(())),
                ended => {
                    *writing = None;
                    ended
                }
            }
        };
        std::future::poll_fn(go_on).await?;
        Ok(self.parts.take())
    }
}

//! Cuts JSON text of any size into its values, without building them, and pauses as it goes.

use super::records::SLICE_BYTES;
use crate::values::json::scan::{Closers, Scanner};
use crate::values::json::tokens::byte;
use crate::work::pause;

/// Its methods answer `None` where the JSON is malformed.
pub struct Cutter<'a> {
    pub scanner: Scanner<'a>,
    closers: Box<Closers>,
    pause_at: usize,
}

impl<'a> Cutter<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { scanner: Scanner::new(text, at), closers: Box::default(), pause_at: at + SLICE_BYTES }
    }

    pub fn is_done(&mut self) -> bool {
        self.scanner.peek();
        self.scanner.at == self.scanner.text.len()
    }

    /// All that is left: values that follow each other, with or without space between them.
    pub async fn sequence(&mut self) -> Option<Vec<&'a str>> {
        let mut values = Vec::new();
        while !self.is_done() {
            let value = self.value().await?;
            let next = byte(self.scanner.text.as_bytes(), self.scanner.at);
            // Two numbers or words must have something between them.
            (value.ends_with(['"', ']', '}']) || !next.is_ascii_alphanumeric() && next != b'-').then_some(())?;
            values.push(value);
        }
        Some(values)
    }

    /// Of the object or array that comes next: each child's name, in quotes or empty, and its value.
    pub async fn children(&mut self, closer: u8) -> Option<Vec<(&'a str, &'a str)>> {
        self.scanner.open().filter(|&own| own == closer)?;
        let has_more = !self.scanner.eat(closer);
        self.further_children(closer, has_more).await
    }

    /// As `children`, from where one starts if it `has_more`.
    pub async fn further_children(&mut self, closer: u8, mut has_more: bool) -> Option<Vec<(&'a str, &'a str)>> {
        let mut children = Vec::new();
        while has_more {
            children.push((self.scanner.name(closer)?, self.value().await?));
            has_more = self.scanner.has_more(closer)?;
        }
        Some(children)
    }

    async fn value(&mut self) -> Option<&'a str> {
        self.scanner.peek();
        let Scanner { text, at: start, .. } = self.scanner;
        loop {
            self.scanner.pass(&mut self.closers, self.pause_at)?;
            if self.scanner.at > self.pause_at {
                self.pause_at = self.scanner.at + SLICE_BYTES;
                pause("Checking the JSON", self.scanner.at, text.len()).await;
            }
            if self.closers.is_empty() {
                return text.get(start..self.scanner.at);
            }
        }
    }
}

pub async fn sequence(text: &str) -> Option<Vec<&str>> {
    Cutter::new(text, 0).sequence().await
}

pub async fn items(array: &str) -> Option<Vec<&str>> {
    Some(Cutter::new(array, 0).children(b']').await?.into_iter().map(|(_, item)| item).collect())
}

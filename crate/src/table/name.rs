//! What the words in a column's name say about it.

const ID: &str = "id key no nr num number code uuid guid sku ref reference email hash isbn pk";
/// What a row usually is, and who or what it usually refers to.
pub const RECORD: &str = "event order transaction txn tx payment invoice record trip ticket booking idempotency";
pub const PARTY: &str = "user customer client account device session product store merchant sensor tenant batch \
                         partition country zip postal status currency";

/// A column's name as lower-case words: `InvoiceNo` and `invoice_no` are the same.
pub struct Name(String);

impl Name {
    pub fn new(name: &str) -> Self {
        let (mut words, mut previous) = (String::new(), ' ');
        for c in name.chars().take(100) {
            if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
                words.push(' ');
            }
            words.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
            previous = c;
        }
        Self(words)
    }

    pub fn has(&self, list: &str) -> bool {
        self.0.split_ascii_whitespace().any(|word| is_in(list, word.strip_suffix("id").unwrap_or(word)))
    }

    pub fn is(&self, list: &str) -> bool {
        is_in(list, self.0.trim_ascii())
    }

    /// A long name that mentions a sequence is about it, not it.
    pub fn is_short(&self) -> bool {
        self.0.split_ascii_whitespace().count() <= 3
    }

    pub fn names_an_id(&self) -> bool {
        let last = self.0.split_ascii_whitespace().next_back().unwrap_or_default();
        is_in(ID, last) || self.0.starts_with("id ") || last.ends_with("id") && (self.has(RECORD) || self.has(PARTY))
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

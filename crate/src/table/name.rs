//! What the words in a column's name say about it.

const ID: &str = "id key no nr num number code uuid guid sku ref reference email hash isbn pk";
/// What a row usually is, and who or what it usually refers to.
pub const RECORD: &str = "event order transaction txn tx payment invoice record trip ticket booking idempotency";
pub const PARTY: &str = "user customer client account device session product store merchant sensor tenant batch \
                         partition country zip postal status currency";

/// A column's name as lower-case words: `InvoiceNo` and `invoice_no` are the same.
pub struct Name {
    /// Its ASCII letters only.
    words: String,
    in_any_script: String,
    lower_case: String,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let (mut spaced, mut previous) = (String::new(), ' ');
        for c in name.chars().take(100) {
            if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
                spaced.push(' ');
            }
            spaced.push(if c.is_ascii() && !c.is_ascii_alphabetic() { ' ' } else { c });
            previous = c;
        }
        Self {
            words: spaced.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { ' ' }).collect(),
            in_any_script: spaced.to_lowercase(),
            lower_case: name.chars().take(100).collect::<String>().to_lowercase(),
        }
    }

    /// Whether a word in any script is one of `list` or holds one of `stems`, and holds none of `false_friends`.
    pub fn suggests(&self, list: &str, stems: &str, false_friends: &str) -> bool {
        let fits = |word: &str| (is_in(list, word) || holds_any(word, stems)) && !holds_any(word, false_friends);
        self.in_any_script.split_ascii_whitespace().any(fits)
    }

    #[inline(never)]
    pub fn has(&self, list: &str) -> bool {
        self.words.split_ascii_whitespace().any(|word| is_in(list, word.strip_suffix("id").unwrap_or(word)))
    }

    /// Whether one of `stems` is anywhere in it, for languages that join or inflect their words.
    pub fn mentions(&self, stems: &str) -> bool {
        holds_any(&self.lower_case, stems)
    }

    pub fn is(&self, list: &str) -> bool {
        is_in(list, self.words.trim_ascii())
    }

    /// A long name that mentions a sequence is about it, not it.
    #[inline(never)]
    pub fn is_short(&self) -> bool {
        self.words.split_ascii_whitespace().count() <= 3
    }

    pub fn is_one_word(&self) -> bool {
        !self.words.trim_ascii().contains(' ')
    }

    /// `batch`, `batch_id` or `microBatch`, as against a product's batch.
    pub fn names_a_batch(&self) -> bool {
        is_in("batch batchid microbatch microbatchid", &self.words.replace(' ', ""))
    }

    /// Loaders start the names of the columns that they add with an underscore.
    pub fn is_metadata(&self) -> bool {
        self.lower_case.starts_with('_')
    }

    pub fn names_an_id(&self) -> bool {
        let last = self.words.split_ascii_whitespace().next_back().unwrap_or_default();
        is_in(ID, last)
            || self.words.starts_with("id ")
            || last.ends_with("id") && (self.has(RECORD) || self.has(PARTY))
    }
}

#[inline(never)]
fn holds_any(text: &str, stems: &str) -> bool {
    stems.split_ascii_whitespace().any(|stem| text.contains(stem))
}

#[inline(never)]
fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

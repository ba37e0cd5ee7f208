//! Text that is not UTF-8.

use encoding_rs::{DecoderResult, Encoding};

use super::ReadOptions;
use super::limits::Budget;
use super::text::{line_at, starts_with_zeros};
use crate::error::{Error, FormatError, MAX_CHOICES, Result};
use crate::work::pause;

const STEP: usize = 1 << 18;
/// What spreadsheets save CSV in, by region.
const USUAL: [&str; 9] = [
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "shift_jis",
    "gb18030",
    "euc-kr",
    "windows-1254",
    "windows-1253",
    "macintosh",
];

/// The text, and its encoding's name. In steps, because one call asks for three times the file's size.
pub async fn decode(bytes: Vec<u8>, options: &ReadOptions, budget: &Budget) -> Result<(String, &'static str)> {
    let label = options.encoding.as_deref().unwrap_or("utf-8");
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| FormatError::UnknownEncoding(label.into()))?;
    let (mut decoder, mut done) = (encoding.new_decoder(), 0);
    let (mut text, mut step) = (String::new(), String::with_capacity(STEP));
    loop {
        step.clear();
        let (outcome, read) = decoder.decode_to_string_without_replacement(&bytes[done..], &mut step, true);
        done += read;
        budget.check((text.len() + step.len()) as u64)?;
        if text.capacity() - text.len() < step.len() {
            // The rest will grow much as this step did.
            let rest = (bytes.len() - done) as f64 * step.len() as f64 / read.max(1) as f64 * 1.05;
            text.reserve_exact(step.len() + (rest as usize).min(budget.left() - text.len()));
        }
        text.push_str(&step);
        let name = decoder.encoding().name();
        if text.len() == step.len() && starts_with_zeros(text.as_bytes()) {
            let error = FormatError::ZeroBytes { encoding: name }.into();
            return Err(with_choices(error, &["utf-16le", "utf-16be"], &bytes[..bytes.len().min(48) / 2 * 2]));
        }
        match outcome {
            DecoderResult::InputEmpty => return Ok((text, name)),
            DecoderResult::OutputFull => pause("Decoding", done, bytes.len()).await,
            DecoderResult::Malformed(length, after) => {
                let error = Error::new(FormatError::Misencoded { encoding: name }).on_line(line_at(&text, text.len()));
                return Err(with_choices(error, &USUAL, word_at(&bytes, done - usize::from(length + after))));
            }
        }
    }
}

fn word_at(bytes: &[u8], position: usize) -> &[u8] {
    // None of these is the second byte of a character in the usual encodings.
    let in_word = |byte: &&u8| !b" ,;\"\t\r\n".contains(byte);
    let before = bytes[..position].iter().rev().take(12).take_while(in_word).count();
    &bytes[position - before..position + bytes[position..].iter().take(200).take_while(in_word).count()]
}

/// Each choice shows what it would make of `sample`, because people know their words and not their encodings.
fn with_choices(error: Error, labels: &[&str], sample: &[u8]) -> Error {
    labels.iter().fold(error, |error, &label| {
        let encoding = Encoding::for_label(label.as_bytes()).expect("a standard label");
        let text = encoding.decode_without_bom_handling_and_without_replacement(sample);
        let Some(text) = text.filter(|_| error.choices().len() < MAX_CHOICES) else { return error };
        let shown = String::from_iter(text.chars().take_while(|&c| c != '\r' && c != '\n').take(24));
        error.or_read(
            format!("Read as {label}: {shown}"),
            ReadOptions { encoding: Some(label.into()), ..Default::default() },
        )
    })
}

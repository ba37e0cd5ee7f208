//! Lines of text: their numbers, and those that are comments.

use std::ops::Range;

/// As UTF-16 without a BOM does. Fixed-width exports pad cells with zeros, but not the header.
pub fn starts_with_zeros(bytes: &[u8]) -> bool {
    let first_line =
        bytes.iter().take(1024).skip_while(|byte| b"\r\n".contains(byte)).take_while(|&&byte| byte != b'\n');
    first_line.filter(|&&byte| byte == 0).count() > 1
}

/// UTF-8 text keeps its BOM, because removing it would move every byte.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// A comment or a code fence. `#1001` is an id.
pub fn is_comment(line: &str) -> bool {
    ["# ", "##", "// ", "```"].iter().any(|start| line.starts_with(start)) || line == "#"
}

/// The text from its first line that is neither blank nor a comment.
pub fn below_comments(mut text: &str) -> &str {
    while is_comment(text.trim_start()) {
        text = text.trim_start().trim_start_matches(|c| c != '\n' && c != '\r');
    }
    text.trim_start()
}

/// Each line and where it starts, without its LF, CRLF or CR.
pub fn lines(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    Lines { text, rest: Some(0..text.len()) }
}

struct Lines<'a> {
    text: &'a str,
    rest: Option<Range<usize>>,
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let Range { start, end } = self.rest.take()?;
        let line_end = memchr::memchr2(b'\n', b'\r', &self.text.as_bytes()[start..end]).map(|at| start + at);
        self.rest = line_end.map(|at| at + 1 + usize::from(is_second_half_of_crlf(self.text, at + 1))..end);
        Some((start, &self.text[start..line_end.unwrap_or(end)]))
    }
}

impl DoubleEndedIterator for Lines<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let Range { start, end } = self.rest.take()?;
        let above = memchr::memrchr2(b'\n', b'\r', &self.text.as_bytes()[start..end]).map(|at| start + at);
        self.rest = above.map(|at| start..at - usize::from(is_second_half_of_crlf(self.text, at)));
        let line_start = above.map_or(start, |at| at + 1);
        Some((line_start, &self.text[line_start..end]))
    }
}

#[cfg(feature = "code")]
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// From 1.
pub fn line_at(text: &str, position: usize) -> usize {
    LineCounter::default().line_at(text, position)
}

/// Counts lines only as far as it is asked to. Positions must not decrease.
#[derive(Default)]
pub struct LineCounter {
    position: usize,
    breaks: usize,
}

impl LineCounter {
    pub fn line_at(&mut self, text: &str, position: usize) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[self.position..position]);
        self.breaks += ends.filter(|at| !is_second_half_of_crlf(text, self.position + at)).count();
        self.position = position;
        self.breaks + 1
    }
}

#[inline]
pub fn is_second_half_of_crlf(text: &str, position: usize) -> bool {
    position > 0 && matches!(text.as_bytes().get(position - 1..), Some([b'\r', b'\n', ..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn lines_end_in_lf_crlf_or_cr_from_either_side(text in "[aé\r\n]{0,12}") {
            let plain = text.replace("\r\n", "\n").replace('\r', "\n");
            let lines = Vec::from_iter(super::lines(&text));
            prop_assert!(lines.iter().map(|(start, line)| &text[*start..][..line.len()]).eq(plain.split('\n')));
            prop_assert!(super::lines(&text).rev().eq(lines.into_iter().rev()));
        }
    }
}

//! Values and counts as they read in a sentence.

use std::borrow::Cow;

fn cut(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Enough of a value to recognise it, in quotes.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", cut(text, 60))
}

/// As much of a cell as a view shows.
pub fn shortened(text: Cow<'_, str>) -> String {
    cut(&text, 300)
}

pub fn count(n: usize) -> String {
    let mut digits = n.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// "1 row", "2 rows".
pub fn counted(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// `1.8%`, with up to one or two `decimals`. Only nothing is 0%, and only everything is 100%.
#[cfg(feature = "full")]
pub fn percent(share: f64, decimals: usize) -> String {
    let (percent, nearly_all) = (share * 100.0, [99.9, 99.99][decimals - 1]);
    match () {
        () if share > 0.0 && percent < 0.01 => "under 0.01%".into(),
        () if share < 1.0 && percent > nearly_all => format!("over {nearly_all}%"),
        () => {
            let digits = format!("{percent:.*}", if percent < 0.1 { 2 } else { decimals });
            format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

/// A limit that the user set, as a percentage with all its digits.
#[cfg(feature = "full")]
pub fn limit_percent(share: f64) -> String {
    format!("{}%", (share * 1e14).round() / 1e12)
}

/// A share outside `[min, max]`, with as many decimals as show that: `10.04%` beside 10%. Also one inside that one
/// decimal would put outside. `None` where any rounding will do.
#[cfg(feature = "full")]
pub fn percent_beside(share: f64, [min, max]: [f64; 2]) -> Option<String> {
    let side = |share: f64| (share < min, share > max);
    let rounded = |decimals: i32| (share * 10f64.powi(decimals + 2)).round() / 10f64.powi(decimals + 2);
    let decimals = (1..12).rfind(|&decimals| side(rounded(decimals)) != side(share))? + 1;
    Some(limit_percent(rounded(decimals)))
}

/// A row as people count them, from 1.
pub fn row_number(row: usize) -> String {
    count(row + 1)
}

/// "a", "a and b", "a, b and c", or "a, b and 3 more" where `items` are only the first of `total`.
pub fn listed(items: impl IntoIterator<Item = String>, total: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if total > items.len() {
        items.push(format!("{} more", count(total - items.len())));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Of `rawDF2` or `raw_df_2`: `raw` and `df`.
#[cfg(feature = "code")]
pub fn words_of(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        spaced.extend((c.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        previous = c;
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "full")]
    fn percentages_never_round_to_none_or_all() {
        let expected = ["0%", "under 0.01%", "0.05%", "1.8%", "50%", "over 99.9%", "100%"];
        assert_eq!([0.0, 0.000_085, 0.0005, 0.018_01, 0.5, 0.9999, 1.0].map(|share| percent(share, 1)), expected);
        assert_eq!([1.0 / 3.0, 0.999_999].map(|share| percent(share, 2)), ["33.33%", "over 99.99%"]);
    }

    #[test]
    fn counts_group_their_thousands() {
        assert_eq!([0, 999, 1000, 123_456, 1_234_567].map(count), ["0", "999", "1,000", "123,456", "1,234,567"]);
    }
}

//! Reads what is typed into the search box: `refund`, `"2024"`, or `Order ID = 2024, note: late`.
//!
//! A condition starts wherever a column's name stands before `=` or `:`. So neither names nor values need quotes for
//! their spaces, and text such as `10:30` or `?page=2` stays text.

const OPERATORS: [char; 2] = ['=', ':'];
const QUOTES: [char; 2] = ['"', '\''];
/// How many of `OPERATORS` a column's name may hold.
const OPERATORS_IN_A_NAME: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Condition<'a> {
    /// None for any column.
    pub column: Option<&'a str>,
    pub test: Test,
    pub value: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Test {
    Holds,
    Equals,
    /// Or equals the word, which a file may have in a null's place.
    IsNull,
}

#[derive(Default)]
pub struct Query<'a> {
    /// All must hold.
    pub conditions: Vec<Condition<'a>>,
    /// What stands where a column's name would, but is none.
    pub unknown_names: Vec<&'a str>,
}

impl<'a> Query<'a> {
    pub fn plain(text: &str) -> Self {
        let value = text.trim().to_owned();
        let condition = (!value.is_empty()).then_some(Condition { column: None, test: Test::Holds, value });
        Self { conditions: Vec::from_iter(condition), ..Self::default() }
    }

    pub fn read(text: &'a str, is_column: &dyn Fn(&str) -> bool) -> Self {
        let (mut query, mut rest) = (Self::default(), text.trim());
        while !rest.is_empty() {
            let head = head(rest, is_column).or_else(|| Some((None, Test::Equals, rest.strip_prefix('=')?)));
            let (column, mut test, tail) = head.unwrap_or((None, Test::Holds, rest));
            let value;
            if let Some((inner, after)) = quoted(tail.trim_start()) {
                (value, rest) = (inner, after);
                test = if head.is_none() { Test::Equals } else { test };
            } else {
                let starts_condition = |&at: &usize| starts_condition(&tail[at..], is_column);
                let end = tail.match_indices(is_gap).map(|(at, _)| at).find(starts_condition);
                let (bare, after) = tail.split_at(end.unwrap_or(tail.len()));
                let bare = bare.trim();
                query.unknown_names.extend(unknown_name(bare, head.is_none()));
                (value, rest) = (bare.to_owned(), after);
                if test == Test::Equals && bare.eq_ignore_ascii_case("null") {
                    test = Test::IsNull;
                }
                // A condition that is still being typed leaves the others at work.
                if bare.is_empty() {
                    rest = past_gap(rest);
                    continue;
                }
            }
            query.conditions.push(Condition { column, test, value });
            rest = past_gap(rest);
        }
        query
    }
}

fn is_gap(c: char) -> bool {
    c == ',' || c == ' '
}

/// Past spaces, commas and the word `and`.
fn past_gap(text: &str) -> &str {
    let text = text.trim_start_matches(is_gap);
    let has_and = text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("and "));
    if has_and { text[4..].trim_start() } else { text }
}

fn starts_condition(gap_and_rest: &str, is_column: &dyn Fn(&str) -> bool) -> bool {
    head(past_gap(gap_and_rest), is_column).is_some()
}

fn bare_name(name: &str) -> &str {
    let name = name.trim();
    QUOTES.iter().find_map(|&quote| name.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(name)
}

/// The column and operator that `text` starts with, and what follows them.
fn head<'a>(text: &'a str, is_column: &dyn Fn(&str) -> bool) -> Option<(Option<&'a str>, Test, &'a str)> {
    let named = |(at, _): (usize, &str)| {
        let name = [text[..at].trim(), bare_name(&text[..at])].into_iter().find(|name| is_column(name))?;
        Some((name, &text[at..]))
    };
    // The longest name wins, as `dc:title` does over `dc`.
    let (name, rest) = text.match_indices(OPERATORS).take(OPERATORS_IN_A_NAME + 1).filter_map(named).last()?;
    let test = if rest.starts_with(':') { Test::Holds } else { Test::Equals };
    Some((Some(name), test, rest.strip_prefix("==").unwrap_or(&rest[1..])))
}

/// The text in the quotes that `text` starts with, where a doubled quote stands for one, and what follows them.
fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let (mut inner, mut rest) = (String::new(), text);
    while let Some(opened) = rest.strip_prefix(quote) {
        inner.extend((rest.len() < text.len()).then_some(quote));
        let (piece, after) = opened.split_once(quote)?;
        inner.push_str(piece);
        rest = after;
    }
    (rest.is_empty() || rest.starts_with(is_gap)).then_some((inner, rest))
}

/// The word before an operator in a value, or all that is before it in a text with no column.
fn unknown_name(text: &str, is_whole_term: bool) -> Option<&str> {
    text.match_indices(OPERATORS).find_map(|(at, _)| {
        let before = text[..at].trim_end();
        let name = bare_name(if is_whole_term { before } else { before.rsplit_once(is_gap)?.1 });
        let is_address = text[at..].starts_with("://");
        (!is_address && name.starts_with(|first: char| first.is_alphabetic() || "_`".contains(first))).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_reads_as_a_person_means_it() {
        let is_column = |name: &str| ["id", "Order ID", "note", "dc", "dc:title"].contains(&name);
        for (text, expected) in [
            ("New York, NY", "* Holds <New York, NY>"),
            ("10:30", "* Holds <10:30>"),
            ("https://example.com", "* Holds <https://example.com>"),
            ("\"2024\" 'A'", "* Equals <2024>; * Equals <A>"),
            ("\"id=7\"", "* Equals <id=7>"),
            ("= 2024", "* Equals <2024>"),
            ("id==7 Order ID = 20 24", "id Equals <7>; Order ID Equals <20 24>"),
            ("\"Order ID\" = 7 AND note: a, b", "Order ID Equals <7>; note Holds <a, b>"),
            ("late, id=7", "* Holds <late>; id Equals <7>"),
            ("note = a=b:c", "note Equals <a=b:c>"),
            ("note = \"x, id=\"\"7\"\"\", id = ''", "note Equals <x, id=\"7\">; id Equals <>"),
            ("note: 5\" nail", "note Holds <5\" nail>"),
            ("dc:title=x dc:y", "dc:title Equals <x>; dc Holds <y>"),
            ("id = NULL, note = 'null'", "id IsNull <NULL>; note Equals <null>"),
            ("id = 7, note =", "id Equals <7>"),
            ("Ordr ID = 7", "* Holds <Ordr ID = 7>; ?Ordr ID"),
            ("id = 7, noet: x", "id Equals <7, noet: x>; ?noet"),
        ] {
            let Query { conditions, unknown_names } = Query::read(text, &is_column);
            let said = conditions.iter().map(|it| format!("{} {:?} <{}>", it.column.unwrap_or("*"), it.test, it.value));
            let said = Vec::from_iter(said.chain(unknown_names.iter().map(|name| format!("?{name}"))));
            assert_eq!(said.join("; "), expected, "{text}");
        }
    }
}

//! Searches, against a model that looks at each cell of each row.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::*;
use crate::table::Field;
use crate::table::column::{Chunked, ColumnRef, Constant, Nulls};
use crate::work::finish;

const NAMES: [&str; 3] = ["id", "Order No", "a=b"];
const VALUES: [&str; 10] = ["2024", "12024", "É", "é", "x y", "k=v", "10:30", "5\"", "x, id=2024", ""];

type Row = [Option<&'static str>; 3];
/// A column or any, whether it is exact, and the value.
type Condition = (Option<usize>, bool, &'static str);

fn run_of(rows: &[Row]) -> Rc<Run> {
    let cell = |text: Option<&str>| text.map_or(Rc::new(Nulls) as ColumnRef, |text| Rc::new(Constant(text.into())));
    let field = |at: usize| Field::text(NAMES[at], Chunked::join(rows.iter().map(|row| (cell(row[at]), 1))));
    let table = Rc::new(Table::new(Vec::from([0, 1, 2].map(field)), rows.len(), Vec::new()));
    let recipe = serde_json::from_value(json!({ "strategy": "dropDuplicates", "keys": ["id"] })).unwrap();
    Rc::new(finish(Run::new(table, None, recipe)).unwrap())
}

fn grid_of(run: &Rc<Run>, options: GridOptions) -> Result<Grid> {
    finish(Grid::new(run.job.table.clone(), vec![run.clone()], &options))
}

fn shown(grid: &Grid) -> Vec<(usize, bool)> {
    finish(grid.window(0..grid.row_count(), 0..0, &[])).unwrap().iter().map(|row| (row.row, row.is_hit)).collect()
}

fn typed(&(column, is_exact, value): &Condition) -> String {
    let needs_quotes = column.is_none() || value.is_empty() || value.contains("id=");
    let value = if needs_quotes { format!("\"{}\"", value.replace('"', "\"\"")) } else { value.into() };
    column.map_or(value.clone(), |at| format!("{}{}{value}", NAMES[at], if is_exact { " = " } else { ":" }))
}

fn meets(row: &Row, &(column, is_exact, value): &Condition) -> bool {
    let cells = column.map_or(&row[..], |at| &row[at..=at]).iter().flatten();
    let value = value.to_lowercase();
    cells.map(|cell| cell.to_lowercase()).any(|cell| if is_exact { cell == value } else { cell.contains(&value) })
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    prop::collection::vec(prop::array::uniform3(prop::option::weighted(0.9, select(&VALUES[..]))), 1..60)
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_query_finds_the_rows_that_meet_it_with_the_rest_of_their_keys(
        rows in rows(),
        conditions in prop::collection::vec((prop::option::weighted(0.8, 0..3usize), any::<bool>(), select(&VALUES[..])), 1..3),
        gap in select(&[" ", ", ", " and "][..]),
        filter in select(&[RowFilter::All, RowFilter::Dropped][..]),
        order in select(&[RowOrder::File, RowOrder::Key][..]),
    ) {
        // A value without a column is exact, and comes first, where it is no part of another value.
        let mut conditions = Vec::from_iter(conditions.into_iter().map(|(at, exact, value)| (at, exact || at.is_none(), value)));
        conditions.sort_by_key(|condition| condition.0);
        let query = Vec::from_iter(conditions.iter().map(typed)).join(gap);
        let first_of = |row: usize| rows.iter().position(|other| other[0] == rows[row][0]);
        let is_hit = |row: usize| {
            (filter == RowFilter::All || first_of(row) != Some(row)) && conditions.iter().all(|it| meets(&rows[row], it))
        };
        let shares_key = |row| (0..rows.len()).any(|hit| is_hit(hit) && first_of(hit) == first_of(row));
        let is_shown = |&row: &usize| if order == RowOrder::Key { shares_key(row) } else { is_hit(row) };
        let mut expected = Vec::from_iter((0..rows.len()).filter(is_shown).map(|row| (row, is_hit(row))));
        expected.sort_by_key(|&(row, _)| first_of(row).filter(|_| order == RowOrder::Key));

        let options = GridOptions { filter, order, query: Some(query.clone()), ..GridOptions::default() };
        match grid_of(&run_of(&rows), options) {
            Ok(grid) => {
                prop_assert_eq!(shown(&grid), &expected[..], "{}", query);
                prop_assert_eq!(finish(grid.overview()).first_hit, expected.iter().position(|row| row.1));
            }
            Err(error) => prop_assert!(expected.is_empty(), "{query}: {error}"),
        }
    }

    #[test]
    fn a_plain_search_reads_no_conditions(rows in rows(), search in select(&["id=2024", "2024", "\"", "k=", ":3"][..])) {
        let grid = grid_of(&run_of(&rows), GridOptions { search: search.into(), ..GridOptions::default() }).unwrap();
        let expected = (0..rows.len()).filter(|&row| meets(&rows[row], &(None, false, search)));
        prop_assert_eq!(shown(&grid), Vec::from_iter(expected.map(|row| (row, true))));
    }
}

#[test]
fn text_that_only_looks_like_a_condition_is_found_and_a_misspelt_column_is_named() {
    let run = run_of(&[[Some("1"), Some("?id=7"), None], [Some("2"), Some("k=v"), Some("x")]]);
    let found = |query: &str| {
        let grid = grid_of(&run, GridOptions { query: Some(query.into()), ..GridOptions::default() });
        grid.map(|grid| Vec::from_iter(shown(&grid).iter().map(|row| row.0))).map_err(|error| error.to_string())
    };
    assert_eq!(["id=7", "k=v", "a=b = null", "id ="].map(found), [vec![0], vec![1], vec![0], vec![0, 1]].map(Ok));
    assert!(found("id = 1, Ordr = 5").unwrap_err().starts_with("There is no column \"Ordr\". The columns are"));
}

#[test]
fn the_columns_that_differ_most_often_come_first() {
    let run = run_of(&[["1", "a", "x"], ["1", "b", "y"], ["2", "c", "x"], ["2", "c", "z"]].map(|row| row.map(Some)));
    let grid = grid_of(&run, GridOptions { order: RowOrder::Key, ..GridOptions::default() }).unwrap();
    assert_eq!(finish(grid.overview()).differing_columns, ["a=b", "Order No"]);
}

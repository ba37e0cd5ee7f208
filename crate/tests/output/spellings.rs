//! What writers may change about a value, and what they may not.

use super::*;

/// The foreign rows where a column holds these cells, with `¦` between them, in the input and in the output.
fn foreign_rows(input: &str, output: &str) -> usize {
    let lines = |cells: &str| {
        let line = |(id, cell): (usize, &str)| format!(" / k{id},\"{}\"", cell.replace('"', "\"\""));
        String::from("id,v") + &String::from_iter(cells.split('¦').enumerate().map(line))
    };
    compare(&run(&lines(input), any_row(&["id"])), &lines(output)).foreign_rows
}

#[test]
fn spellings_of_one_value_are_the_same() {
    for (input, output) in [
        ("7¦", "7.0¦"),
        ("1.50¦-0.0¦0", "1.5¦0¦0E-18"),
        ("10000000000¦0.00001", "1.0E10¦1e-05"),
        ("007¦010", "7¦10"),
        ("1.234,50¦2,5", "1234.5¦2.5"),
        ("12345678901234567890123", "12345678901234567890123.000"),
        ("0.30000000000000004¦0.3¦0.12345678901234567890", "0.3¦0.3¦0.12345678901234568"),
        ("true¦false", "True¦False"),
        ("1¦0", "true¦false"),
        ("true¦false¦", "1.0¦0.0¦"),
        ("[0.30000000000000004]", "[0.3]"),
        ("2024-03-01 10:00:00", "2024-03-01T10:00:00.000Z"),
        ("2024-03-01T12:00:00+02:00", "2024-03-01 10:00:00+00"),
        ("2024-03-01 10:00:00.123456", "2024-03-01T10:00:00.123Z"),
        ("2024-03-01", "2024-03-01 00:00:00"),
        ("03/04/2024¦03/05/2024", "2024-03-04¦2024-03-05"),
        ("03/04/2024¦03/05/2024", "2024-04-03¦2024-05-03"),
        ("Mar 1, 2024¦n/a", "2024-03-01¦"),
        ("2024-03-01 10:00:00", "1709287200000"),
        ("¦¦a", "\\N¦NaN¦a"),
        ("NA¦NULL¦a", "¦¦a"),
        (" a ¦b", "a¦b"),
        (r#"{"a": 1, "b": [1.50, "x"]}"#, r#"{"b":[1.5,"x"],"c":null,"a":1.0}"#),
    ] {
        assert_eq!(foreign_rows(input, output), 0, "{input} and {output}");
    }
}

#[test]
fn other_values_stay_apart() {
    for (input, output) in [
        ("9007199254740993", "9007199254740992"),
        ("1234567890123456789", "1.2345678901234568e+18"),
        ("9007199254740993¦0.30000000000000004", "9007199254740992¦0.3"),
        ("0.123456789012345678", "0.123456789012345679"),
        ("12345678901234.56", "12345678901234.57"),
        ("1.505", "1.51"),
        ("007¦008", "7¦008"),
        ("7", "007"),
        ("1.10¦1.2.3", "1.1¦1.2.3"),
        ("$5", "€5"),
        ("a", "A"),
        (" a¦ b", "a¦ b"),
        ("NA¦NA¦", "¦NA¦"),
        ("0", ""),
        ("2024-03-01 10:00:00", "2024-03-01"),
        ("2024-03-01 10:00:00.500", "2024-03-01 10:00:00"),
        ("2024-03-01 10:00:00.123456¦2024-03-01 10:00:00.000001", "2024-03-01 10:00:00.123¦2024-03-01 10:00:00.000001"),
        ("2024-03-01 10:00:00", "2024-03-01T10:00:00+01:00"),
        ("[1,2]", "[2,1]"),
        (r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#),
        (r#"{"a":"007"}"#, r#"{"a":7}"#),
    ] {
        assert_eq!(foreign_rows(input, output), 1, "{input} and {output}");
    }
}

#[test]
fn keys_of_the_input_that_mean_the_same_stay_apart() {
    let run = run("id,v / 007,a / 7,a / 008,b", any_row(&["id"]));
    assert_eq!(counts(&compare(&run, "id,v / 007,a / 7,a / 008,b")), [0; 5]);
    assert_eq!(counts(&compare(&run, "id,v / 7,a / 7,a / 8,b")), [1, 1, 0, 0, 0]);
    let merged = compare(&run, "id,v / 7,a / 8,b");
    assert_eq!(merged.differences[0].examples[0].reason, r#"No output row has id "007". Input row 1 should be there."#);
}

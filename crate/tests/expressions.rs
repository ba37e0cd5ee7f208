//! Expressions over the columns of files: their types, a recipe's leniency, errors and limits.

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::builder::{Int32Builder, MapBuilder, StringBuilder};
use arrow_array::types::Int32Type;
use arrow_array::*;
use dedup_engine::error::{ErrorCode, Result};
use dedup_engine::expr::{self, Expr, Leaf, TextRule, aggregates, functions};
use dedup_engine::read::paths::reach;
use dedup_engine::table::Table;
use dedup_engine::values::{Purpose, ValueFormat, ValueOptions};
use dedup_engine::work::{Polled, finish, step};
use proptest::prelude::*;

use crate::support;
use crate::support::open;

fn bind(sql: &str, table: &Rc<Table>) -> Result<(Expr, Rc<Table>)> {
    let parsed = expr::parse(sql)?;
    let table = finish(reach(table, &parsed.names()))?;
    Ok((finish(parsed.bind(&table, &[]))?, table))
}

/// `INT: 1 ∅ 3`.
fn shown(sql: &str, table: &Rc<Table>) -> Result<String> {
    let (expression, table) = bind(sql, table)?;
    let field = finish(expression.evaluate(&table, "", None))?;
    let cells = Vec::from_iter((0..table.rows).map(|row| field.cells.text(row).unwrap_or("∅".into())));
    Ok(format!("{}: {}", expression.data_type(), cells.join(" ")))
}

fn check(table: &Rc<Table>, cases: &[(&str, &str)]) {
    for (sql, expected) in cases {
        assert_eq!(shown(sql, table).unwrap_or_else(|error| error.to_string()), *expected, "{sql}");
    }
}

#[test]
fn text_beside_a_number_or_a_time_is_read_as_an_ordering_reads_it() {
    let csv = "amount,at,long\n9.5,1 Mar 2024 10:00,123456789012345678901234\n\
               \"1,200\",2 Mar 2024 00:00,123456789012345678901235\nN/A,,1\n";
    let table = open(csv).unwrap();
    check(
        &table,
        &[
            ("amount > 10", "BOOLEAN: false true ∅"),
            ("amount IN (1200, 7)", "BOOLEAN: false true ∅"),
            ("amount BETWEEN 9 AND 9.5", "BOOLEAN: true false ∅"),
            ("CASE amount WHEN 9.5 THEN 'a' END", "STRING: a ∅ ∅"),
            ("year(timestamp_millis(left(long, 13)))", "INT: 2009 2009 1970"),
            ("amount > '10'", "BOOLEAN: true false true"),
            ("left(long, 1) || '.5' > 1", "BOOLEAN: true true true"),
            ("at < timestamp '2024-03-01 10:00:01'", "BOOLEAN: true false ∅"),
            ("at = date '2024-03-01'", "BOOLEAN: true false ∅"),
            ("long = 123456789012345678901235", "BOOLEAN: false true false"),
        ],
    );
    let strict = finish(expr::parse("amount > 10").unwrap().bind_by(&table, &[], TextRule::AsSpark)).unwrap();
    assert_eq!(finish(strict.holds(&table, None)).unwrap_err().position().row, Some(0));
}

#[test]
fn a_doubt_is_a_question_only_where_it_changes_the_answer() {
    let table = open("id,day\n1,01/02/2024\n2,03/04/2024\n").unwrap();
    assert_eq!(shown("day > date '2023-12-31'", &table).unwrap(), "BOOLEAN: true true");
    let question = shown("day > date '2024-01-15'", &table).unwrap_err();
    assert_eq!((question.code(), question.choices().len()), (ErrorCode::AmbiguousValues, 2));
    for (format, expected) in [(ValueFormat::DayFirst, [true, true]), (ValueFormat::MonthFirst, [false, true])] {
        let answer = [(1, ValueOptions { format: Some(format), ..Default::default() })];
        let parsed = expr::parse("day > date '2024-01-15'").unwrap();
        let condition = finish(parsed.bind_by(&table, &[], TextRule::AsOrdering(&answer))).unwrap();
        assert_eq!(finish(condition.holds(&table, None)).unwrap(), expected);
    }
}

#[test]
fn a_cell_fails_only_where_it_is_needed() {
    let table = open("id,n\na,1\nb,pending\nc,7\n").unwrap();
    assert_eq!(shown("n <> 'pending' AND n > 5", &table).unwrap(), "BOOLEAN: false false true");
    assert_eq!(shown("n > 5", &table).unwrap_err().position().row, Some(1));
    let (number, _) = bind("cast(n AS int)", &table).unwrap();
    let field = finish(number.evaluate(&table, "", Some(&[true, false, true]))).unwrap();
    assert_eq!([1, 2].map(|row| field.cells.text(row)), [None, Some("7".into())]);
}

#[test]
fn json_has_the_types_that_spark_infers() {
    let json = r#"{"n": 1, "x": 1, "big": 1, "mixed": 1, "ok": true, "items": [{"sku": "a", "n": 2}], "p": "{\"a.b\": 9}", "old": null, "new": {"id": 5}}
{"n": "", "x": 2.50, "big": 12345678901234567890123, "mixed": "a", "ok": null, "items": [{"sku": "b"}, {}], "p": "{}", "old": {"id": 6}}"#;
    check(
        &open(json).unwrap(),
        &[
            ("n", "BIGINT: 1 ∅"),
            ("x", "DOUBLE: 1.0 2.5"),
            ("big", "DECIMAL(23,0): 1 12345678901234567890123"),
            ("mixed", "STRING: 1 a"),
            ("ok", "BOOLEAN: true ∅"),
            ("p['a.b'] + 1", "BIGINT: 10 ∅"),
            ("items[0].sku", "STRING: a b"),
            ("items[0].n", "BIGINT: 2 ∅"),
            ("size(items)", "INT: 1 2"),
            ("coalesce(new, old).id", "BIGINT: 5 6"),
            ("new IS NULL", "BOOLEAN: false true"),
        ],
    );
}

#[test]
fn json_objects_and_arrays_are_structs_and_arrays() {
    let json = r#"{"tags": ["a", "b"], "a": {"x": 1, "y": 2}, "b": {"y":2,"x":1}, "c": {"x": 1, "l": [1, 2]}, "none": null, "mixed": [1], "items": [{"n": 1}]}
{"tags": [], "a": {"y": 2,"x": 1}, "b": null, "c": {"x": 1, "y": 2}, "mixed": {"n":1}}"#;
    let table = open(json).unwrap();
    check(
        &table,
        &[
            ("concat_ws('|', tags)", "STRING: a|b "),
            ("reverse(tags)", r#"ARRAY<STRING>: ["b","a"] []"#),
            ("size(concat(tags, tags))", "INT: 4 0"),
            ("size(coalesce(tags, array()))", "INT: 2 0"),
            ("cast(tags AS string)", "STRING: [a, b] []"),
            ("hash(tags) = hash(array('a', 'b'))", "BOOLEAN: true false"),
            ("items.n", "ARRAY<BIGINT>: [1] ∅"),
            ("a", r#"STRUCT<x: BIGINT, y: BIGINT>: {"x":1,"y":2} {"x":1,"y":2}"#),
            ("a = b", "BOOLEAN: true ∅"),
            ("a = c", "BOOLEAN: false true"),
            ("a <=> none", "BOOLEAN: false false"),
            ("concat_ws('|', coalesce(none, c, a).l)", "STRING: 1|2 "),
            ("if(b IS NULL, c, NULL).y", "BIGINT: ∅ 2"),
            ("get_json_object(coalesce(b, a), '$.x')", "STRING: 1 1"),
            ("json_array_length(tags)", "INT: 2 0"),
            ("mixed", r#"STRING: [1] {"n":1}"#),
        ],
    );
    assert!(shown("length(tags)", &table).unwrap_err().to_string().contains("but is ARRAY<STRING>"));
    let sql = |text| bind(text, &table).unwrap().0.sql(&mut |_| "c".into());
    assert_eq!(sql("concat_ws('|', tags)"), "concat_ws('|', from_json(c, 'ARRAY<STRING>'))");
    assert_eq!(sql("coalesce(a, b) IS NULL"), "(coalesce(c, c) IS NULL)");
}

#[test]
fn a_member_of_a_column_of_nulls_is_null() {
    let table = open(r#"{"before": null, "after": {"id": 1, "big": 12345678901234567890123}}"#).unwrap();
    check(
        &table,
        &[
            ("coalesce(after.id, before.id)", "BIGINT: 1"),
            ("coalesce(after.big, before.big)", "DECIMAL(23,0): 12345678901234567890123"),
            ("before.user.id", "STRING: ∅"),
        ],
    );
    // The job may meet rows that have it.
    assert!(bind("before.id", &table).unwrap().0.sql(&mut |_| "c".into()).starts_with("get_json_object(c, "));
    assert_eq!(shown("after.idd", &table).unwrap_err().code(), ErrorCode::UnknownColumn);
}

#[test]
fn an_error_gives_the_way_out() {
    let table = open(r#"{"op": "d", "n": 1, "day": "31/01/2024", "ms": "1710037900000"}"#).unwrap();
    for (sql, words) in [
        ("op = 'd' && n > 1", "Write AND"),
        ("op = 'd' || op = 'u'", "write OR"),
        ("op IS NULL || n > 1", "write OR"),
        ("$.after.id = 1", "as in after.id"),
        ("after->>'id'", "as in after.id"),
        ("exists(array(n), (a, b) -> a > b)", "must be a lambda with 1 parameter"),
        ("current_date", "another answer on each run"),
        ("uuid()", "another answer on each run"),
        ("sentences(op)", "The function sentences is not supported.$"),
        ("to_date(day, 'DD/MM/YYYY')", "Spark spells it \"dd/MM/yyyy\""),
        ("to_date(day, '%Y-%m-%d')", "Spark spells it \"yyyy-MM-dd\""),
        ("to_date(day)", "its pattern"),
        ("to_timestamp(ms)", "timestamp_millis"),
        ("n = 'abc'", "CAST('abc' AS BIGINT)"),
        ("cast(n AS text)", "Write STRING"),
    ] {
        let error = format!("{}$", shown(sql, &table).unwrap_err());
        assert!(error.contains(words), "{error}");
    }
    let joined = bind("(n = 1) || (n = 2)", &table).unwrap().0;
    assert!(joined.check_condition().unwrap_err().to_string().contains("write OR"));
    assert!(table.find("lower(op)").unwrap_err().to_string().contains("computed"));
}

#[test]
fn arrow_columns_have_their_own_types() {
    let mut map = MapBuilder::new(None, StringBuilder::new(), Int32Builder::new());
    map.keys().append_value("k");
    map.values().append_value(3);
    map.append(true).unwrap();
    let columns: [(&str, ArrayRef); 10] = [
        ("small", Arc::new(Int16Array::from(vec![7]))),
        ("unsigned", Arc::new(UInt64Array::from(vec![u64::MAX]))),
        ("single", Arc::new(Float32Array::from(vec![1.1]))),
        ("price", Arc::new(Decimal128Array::from(vec![-1250]).with_precision_and_scale(6, 2).unwrap())),
        ("day", Arc::new(Date64Array::from(vec![86_400_000]))),
        ("at", Arc::new(TimestampNanosecondArray::from(vec![1_500_000_999]).with_timezone("+02:00"))),
        ("bytes", Arc::new(BinaryArray::from_vec(vec![b"\xff"]))),
        ("list", Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1), None])]))),
        ("map", Arc::new(map.finish())),
        ("clock", Arc::new(Time32SecondArray::from(vec![1]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = arrow_ipc::writer::StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    check(
        &open(writer.into_inner().unwrap()).unwrap(),
        &[
            ("small", "SMALLINT: 7"),
            ("unsigned", "DECIMAL(20,0): 18446744073709551615"),
            ("single", "FLOAT: 1.1"),
            ("price * 2", "DECIMAL(8,2): -25.00"),
            ("day", "DATE: 1970-01-02"),
            ("at", "TIMESTAMP: 1970-01-01 00:00:01.5"),
            ("hex(bytes)", "STRING: FF"),
            ("list", "ARRAY<INT>: [1,null]"),
            ("element_at(map, 'k')", "INT: 3"),
            ("clock IS NULL", "BOOLEAN: false"),
        ],
    );
}

#[test]
fn a_computed_column_orders_and_gives_times_by_its_type() {
    let table = open("id,n\nb,10\na,9\n").unwrap();
    let computed = |sql: &str| {
        let field = finish(bind(sql, &table).unwrap().0.evaluate(&table, "c", None)).unwrap();
        table.with_fields([field])
    };
    for sql in
        ["int(n)", "-1 / double(n)", "cast(n AS decimal(30,2))", "trim(n)", "struct(int(n), id)", "unhex(hex(id))"]
    {
        let values = finish(computed(sql).values(2, Purpose::Ordering, Default::default())).unwrap();
        assert!(values.values.get(0) > values.values.get(1), "{sql}");
    }
    for (sql, unit) in [("timestamp_seconds(int(n))", 1_000_000), ("date_from_unix_date(n)", 86_400_000_000)] {
        let times = finish(computed(sql).values(2, Purpose::Time, Default::default())).unwrap();
        assert_eq!(*times.instants().unwrap(), [10 * unit, 9 * unit]);
    }
}

#[test]
fn the_sql_spells_out_each_coercion() {
    let table = open(r#"{"n": 1, "v": "2.5", "s": "a"}"#).unwrap();
    let (condition, _) = bind(r#"n + 1 > 2 AND v < 3 OR s = "it's ${x} {{y}}""#, &table).unwrap();
    let sql = condition.sql(&mut |leaf| match leaf {
        Leaf::Column(column) => format!("c{column}"),
        Leaf::Read { column, .. } => format!("read{column}"),
    });
    let expected = "((((CAST(c0 AS BIGINT) + CAST(1 AS BIGINT)) > CAST(2 AS BIGINT)) AND (read1 < CAST(3 AS DECIMAL(19,1)))) \
                    OR (c2 = 'it\\'s $\\u007Bx} {\\u007By}}'))";
    assert_eq!((&*sql, condition.columns()), (expected, vec![0, 1, 2]));
}

#[test]
fn an_error_has_the_part_at_fault_or_the_row_and_its_values() {
    let table = open("id,version\na,1\nb,n/a\n").unwrap();
    for (sql, part, words) in [
        ("'😀' ||\n lowr(id)", "lowr", "Spark has no function lowr. The nearest name is lower."),
        ("upper(idd)", "idd", "There is no column \"idd\""),
        ("id = 'a' AND 5", "id = 'a' AND 5", "Argument 2 of and must be BOOLEAN, but is INT."),
        ("left(id)", "left", "left(text, length) can't take 1 argument."),
        ("id = ?", "?", "A value was left out here."),
        ("id version", "version", "Expected an operator or the end"),
        ("id = ", "", "Expected an expression, but it ends here."),
        ("split(id, '[')", "split", "The regular expression \"[\" leaves a [ open."),
    ] {
        let error = shown(sql, &table).unwrap_err();
        let [start, end] = error.position().span.unwrap();
        assert_eq!(String::from_utf16_lossy(&Vec::from_iter(sql.encode_utf16())[start..end]), part);
        assert!(error.to_string().contains(words), "{error}");
    }
    let error = shown("cast(version AS int) % 2", &table).unwrap_err();
    assert_eq!(error.position().row, Some(1));
    assert!(include_str!("../../docs/expressions.md").contains(&error.to_string()), "{error}");
}

#[test]
fn what_would_take_too_much_is_refused() {
    // Unoptimised, the parser takes 75 KB of stack for each level, and a test's thread has 2 MB.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check_limits).unwrap().join().unwrap();
}

fn check_limits() {
    let table = open("id,n\naaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!,1\n").unwrap();
    let nested = |open: &str, close: &str, times| format!("{}n{}", open.repeat(times), close.repeat(times));
    for (sql, words) in [
        (nested(" ", " ", 10_000), "at most 20,000 characters"),
        (nested("", "+1", 9000), "at most 2,000 tokens"),
        (nested("(", ")", 500), "at most 40 nested levels"),
        (nested("lower(", ")", 500), "at most 40 nested levels"),
        (nested("", "+1", 1900), "at most 100 levels"),
        (nested("", "[0]", 900), "at most 100 levels"),
        (nested("", "::int", 900), "at most 100 levels"),
        (nested("(", " BETWEEN true AND true)", 30), "at most 20,000 parts"),
        ("repeat(id, 2000000000)".into(), "more than 16 MB"),
        ("lpad(id, 2000000000)".into(), "more than 16 MB"),
        ("replace(repeat(id, 1000), 'a', repeat(id, 1000))".into(), "more than 16 MB"),
        (r"id RLIKE r'^(a|aa)+\1$'".into(), "backtracks more than a million times"),
        ("translate(repeat(id, 9999), repeat('b', 9999), '')".into(), "100 million steps"),
        ("id RLIKE '(a{1000}){1000}'".into(), "is not supported"),
    ] {
        let error = shown(&sql, &table).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let doubled = (0..60).try_fold(bind("int(n)", &table).unwrap().0, |before, _| {
        finish(expr::parse("c + c")?.bind(&table, &[("c".into(), before)]))
    });
    assert!(doubled.unwrap_err().to_string().contains("at most 20,000 parts"));
    assert_eq!(shown(&nested("lower(", ")", 35), &table).unwrap(), "STRING: 1");
    assert_eq!(shown(&format!("{}true", "n = 2 OR ".repeat(600)), &table).unwrap(), "BOOLEAN: true");
}

#[test]
fn a_long_table_is_evaluated_in_slices() {
    let table = open(format!("email,n\n{}", String::from_iter((0..20_000).map(|n| format!(" K{n}@X ,1\n"))))).unwrap();
    let (expression, _) = bind("lower(trim(email))", &table).unwrap();
    assert!(matches!(step(std::pin::pin!(expression.evaluate(&table, "", None))), Polled::Paused));
    let field = finish(expression.evaluate(&table, "", None)).unwrap();
    assert!((0..table.rows).all(|row| field.cells.text(row).unwrap() == format!("k{row}@x")));
}

const ARGUMENTS: &str = "NULL;t;n;true;0;-1;2147483647;-9223372036854775808;1.5;1e308;double('NaN');-0.5F;''\
    ;99999999999999999999999999999999999999;.00000000000000000000000000000000000001;'é😀';'(.)';'$.a';'yyyy';'hour'\
    ;'UTC';'a int';X'ff';date '9999-12-31';timestamp '0000-01-01';INTERVAL 1 DAY;INTERVAL -99999999 YEARS;array()\
    ;array(1, NULL);array(t);struct(n);from_json(t, 'map<string,int>');cast(NULL AS string);cast(t AS int)";

proptest! {
    #![proptest_config(support::seeded(80))]

    #[test]
    fn no_arguments_make_a_function_panic(
        [a, b, c] in prop::array::uniform3(prop::sample::select(Vec::from_iter(ARGUMENTS.split(';')))),
    ) {
        let table = open("t,n\n\"{\"\"a\"\":1}\",2\n,-3\n").unwrap();
        let calls = functions::all().filter(|function| !function.is_operator()).flat_map(|function| {
            (0..=3).map(|count| format!("{}({})", function.name(), [a, b, c][..count].join(", ")))
        });
        let operators = "= < + - * / % DIV & || AND".split(' ').map(|operator| format!("({a}) {operator} ({b})"));
        let types = "string,tinyint,float,decimal(38),boolean,date,timestamp,binary,array<int>".split(',');
        for sql in calls.chain(operators).chain(types.map(|to| format!("cast({a} AS {to})"))).chain([format!("({a})[{b}]")]) {
            prop_assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| shown(&sql, &table))).is_ok(), "{sql}");
        }
    }
}

/// Makes `list` all that follows the page's comment.
fn keep_listed(page: &str, list: &str) {
    let path = format!("{}/../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let written = std::fs::read_to_string(&path).unwrap();
    let docs = format!("{}-->\n{list}", written.split_once("-->").unwrap().0);
    if docs != written {
        std::fs::write(path, docs).unwrap();
        panic!("docs/{page} was out of date, and has been written again");
    }
}

#[test]
fn the_docs_list_the_functions_of_code() {
    let row = |family: &str, names: Vec<&str>| format!("| {family} | `{}` |\n", names.join("`, `"));
    let mut docs = String::from("\n| Family | Functions |\n|---|---|\n");
    for (family, table) in [("Aggregates", aggregates::AGGREGATES), ("Windows", aggregates::WINDOW_FUNCTIONS)] {
        docs += &row(family, table.iter().flat_map(|function| function.names()).collect());
    }
    keep_listed("code.md", &docs);
}

#[test]
fn the_docs_list_the_functions() {
    let mut docs = String::new();
    for family in functions::FAMILIES {
        docs += &format!("\n### {}\n\n| Form | Result |\n|---|---|\n", family.name);
        for function in family.functions {
            let aliases = String::from_iter(function.aliases.iter().map(|alias| format!(", `{alias}`")));
            let cells = [format!("`{}`{aliases}", function.signature), function.meaning.replace('<', "\\<")];
            docs += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
    }
    keep_listed("functions.md", &docs);
}

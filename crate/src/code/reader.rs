//! A `Source` as a Python function or a SQL view.

use super::expr::{Expr, backticked, python_reference, python_string};
use super::source::Source;
use super::template::{fill, returning, stacked, wrapped};
use crate::table::Table;
use crate::table::unused_name;

const SKIP_TITLES: &str = include_str!("templates/skip_titles.py");
const KAFKA: &str = include_str!("templates/kafka.py");

impl Source {
    /// What the job's opening comment says of the path that it calls `argument`.
    pub fn notice(&self, argument: &str) -> String {
        match self.export_reason {
            Some(reason) => {
                format!("{argument} must be the playground's CSV export, not the original file,\nbecause {reason}.")
            }
            None if self.gzip => format!("Spark unpacks {argument} only if its name ends in .gz."),
            None => String::new(),
        }
    }

    pub fn batch_function(&self, name: &str, table: &Table) -> String {
        let load = self.load("spark.read", "path", None);
        self.function(&format!("{name}(spark, path)"), table, load)
    }

    /// With a trigger interval, a running stream takes all the files that have arrived.
    pub fn stream_function(&self, table: &Table, has_trigger: bool) -> String {
        let limit = if has_trigger { "maxFilesPerTrigger=None if args.follow else 1" } else { "maxFilesPerTrigger=1" };
        let stream = match self.format {
            "parquet" => "spark.readStream.schema(spark.read.parquet(args.input).schema)",
            _ => "spark.readStream",
        };
        self.function("read(spark, args)", table, self.load(stream, "args.input", Some(limit)))
    }

    pub fn kafka_function(&self, table: &Table) -> String {
        self.function("read(spark, args)", table, KAFKA.lines().map(String::from).collect())
    }

    fn load(&self, reader: &str, path: &str, limit: Option<&str>) -> Vec<String> {
        let mut arguments = vec![path.to_owned()];
        // A stream's csv() and json() take only some options by keyword; load() takes them all.
        arguments.extend(limit.map(|_| format!("format=\"{}\"", self.format)));
        arguments.extend(self.columns.as_ref().map(|_| "schema=schema".into()));
        let spelled = |value: &Expr| if value.python == r#""\"""# { "'\"'".into() } else { value.python.clone() };
        arguments.extend(self.options.iter().map(|(name, value)| format!("{name}={}", spelled(value))));
        arguments.extend(limit.map(String::from));
        let method = if limit.is_some() { "load" } else { self.format };
        let remark = if self.format == "csv" && self.conversions.is_empty() {
            stacked(&["# Every column is text, so 007 and 7 are different keys.", self.remark], "\n")
        } else {
            String::new()
        };
        vec![remark, wrapped(&format!("df = {reader}.{method}("), arguments, ")")]
    }

    fn function(&self, signature: &str, table: &Table, load: Vec<String>) -> String {
        let mut lines = Vec::from_iter(self.settings.iter().map(python_setting));
        if let Some(columns) = &self.columns {
            lines.push(wrapped("columns = [", columns.iter().map(|name| python_string(name)), "]"));
            lines.push("schema = StructType([StructField(name, StringType()) for name in columns])".into());
        }
        lines.extend(load);
        if let Some(mark) = &self.header_mark {
            let [file, line, header] = ["_file", "_line", "_header"].map(|name| unused_name(table, name));
            let (column, name) = (python_reference(mark), python_string(mark));
            let values = [("file", &*file), ("line", &line), ("header", &header), ("column", &column), ("name", &name)];
            lines.push(fill(SKIP_TITLES, &values));
        }
        if let Some(is_row) = &self.is_row {
            lines.push("# A line of only separators and spaces is no row.".into());
            lines.push(format!("df = df.where({})", is_row.python));
        }
        if !self.conversions.is_empty() {
            lines.push(with_columns(&self.conversions));
        }
        fill("def «signature»:\n    «body»", &[("signature", signature), ("body", &returning(&lines))])
    }

    /// Statements that make `view` of the files at the variable `path`.
    pub fn sql_view(&self, view: &str, path: &str, table: &Table) -> String {
        let is_bare = self.is_row.is_none() && self.conversions.is_empty();
        let file = if is_bare { view.to_owned() } else { format!("{view}_file") };
        let columns = self.columns.iter().flatten().map(|name| format!("{} STRING", backticked(name)));
        let columns = Some(Vec::from_iter(columns).join(", ")).filter(|list| !list.is_empty());
        let options = self.options.iter().map(|(name, value)| format!(", {name} {}", value.sql));
        let mut statements = Vec::from_iter(self.settings.iter().map(sql_setting));
        statements.push(format!(
            "CREATE OR REPLACE TEMPORARY VIEW {file}{}\nUSING {} OPTIONS (path '${{{path}}}'{});",
            columns.map(|list| format!(" ({list})")).unwrap_or_default(),
            self.format,
            String::from_iter(options),
        ));
        if !is_bare {
            let converted: hashbrown::HashMap<_, _> = self.conversions.iter().map(|(name, to)| (name, to)).collect();
            let column = |name: &String| match converted.get(name) {
                Some(value) => format!("{} AS {}", value.sql, backticked(name)),
                None => backticked(name),
            };
            let columns = match converted.is_empty() {
                true => "*".into(),
                false => Vec::from_iter(table.fields.iter().map(|field| column(&field.name))).join(",\n  "),
            };
            let filter = self.is_row.as_ref().map(|is_row| format!(" WHERE {}", is_row.sql)).unwrap_or_default();
            statements
                .push(format!("CREATE OR REPLACE TEMPORARY VIEW {view} AS\nSELECT {columns} FROM {file}{filter};"));
        }
        stacked(&statements, "\n\n")
    }
}

pub fn with_columns(columns: &[(String, Expr)]) -> String {
    match columns {
        [(name, value)] => wrapped("df = df.withColumn(", [python_string(name), value.python.clone()], ")"),
        _ => {
            let entries = columns.iter().map(|(name, value)| format!("{}: {}", python_string(name), value.python));
            wrapped("df = df.withColumns({", entries, "})")
        }
    }
}

pub fn python_setting((name, value): &(&str, &str)) -> String {
    format!("spark.conf.set(\"{name}\", \"{value}\")")
}

pub fn sql_setting((name, value): &(&str, &str)) -> String {
    format!("SET {name} = {value};")
}

/// What a job's session needs for these tables.
pub fn session_settings<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Vec<(&'static str, &'static str)> {
    let differs_only_in_case = |table: &Table| {
        let names: hashbrown::HashSet<_> = table.fields.iter().map(|field| field.name.to_lowercase()).collect();
        names.len() < table.fields.len()
    };
    let mut settings = vec![("spark.sql.session.timeZone", "UTC")];
    settings.extend(tables.into_iter().any(differs_only_in_case).then_some(("spark.sql.caseSensitive", "true")));
    settings
}

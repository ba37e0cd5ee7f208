//! A `Source` as a Python function or a SQL view.

use super::expr::{Expr, backticked, is_plain, python_reference, python_string, sql_list};
use super::folder_source::{self, GLOB_MARKS};
use super::session::{python_setting, sql_setting};
use super::source::{BlankLines, Schema, Source};
use super::sql_job::is_unsafe_name;
use super::template::{fill, returning, stacked, wrapped};
use crate::table::unused_name;

const SKIP_TITLES: &str = include_str!("templates/skip_titles.py");

impl Source {
    /// What the job's opening comment says of the path that it calls `argument`.
    pub fn notice(&self, argument: &str) -> String {
        match self.export_reason {
            Some(reason) => {
                format!("{argument} must be the playground's CSV export, not the original file,\nbecause {reason}.")
            }
            None if let Some(folder) = &self.folder => folder_source::notice(folder, argument),
            None if self.gzip => format!("Spark unpacks {argument} only if its name ends in .gz."),
            None => String::new(),
        }
    }

    pub fn batch_function(&self, name: &str) -> String {
        self.function(&format!("{name}(spark, path)"), self.load("spark.read", "path", &[]))
    }

    /// With a trigger interval, a running stream takes all the files that have arrived.
    pub fn stream_function(&self, has_trigger: bool) -> String {
        let limit = if has_trigger { "maxFilesPerTrigger=None if args.follow else 1" } else { "maxFilesPerTrigger=1" };
        let (mut lines, mut path, mut options) = (Vec::<String>::new(), "args.input", vec![limit]);
        if self.format == "delta" {
            lines.push(
                "# An update or a delete stops the stream. skipChangeCommits=True passes over such commits.".into(),
            );
        } else {
            if self.folder.as_ref().is_some_and(|folder| folder.root.contains(GLOB_MARKS)) {
                lines.push("# A stream takes its path for a pattern.".into());
                lines.push(r#"path = "".join("\\" + c if c in "*?[]{}\\" else c for c in args.input)"#.into());
                path = "path";
                options.push("basePath=args.input");
            }
            if let ("parquet", Schema::FromFile) = (self.format, &self.schema) {
                let arguments = [path.into()].into_iter().chain(self.keywords());
                lines.push(wrapped("schema = spark.read.parquet(", arguments, ").schema"));
                options.insert(0, "schema=schema");
            }
            lines
                .push("# Without maxFileAge, Spark silently skips a file that is a week older than the newest.".into());
            options.push("maxFileAge=\"36500d\"");
        }
        lines.push(self.load("spark.readStream", path, &options));
        self.function("read(spark, args)", lines.join("\n"))
    }

    fn keywords(&self) -> impl Iterator<Item = String> {
        self.options.iter().map(|(name, value)| format!("{name}={}", value.keyword_argument()))
    }

    fn load(&self, reader: &str, path: &str, stream_options: &[&str]) -> String {
        // Only load() takes every option of a stream, a schema for Parquet, and Delta.
        let is_general = !stream_options.is_empty()
            || matches!(self.schema, Schema::Typed(_))
            || self.format == "delta"
            || self.options.iter().any(|(name, _)| name.starts_with('_'));
        let mut arguments = vec![path.to_owned()];
        arguments.extend(is_general.then(|| format!("format=\"{}\"", self.format)));
        arguments.extend(matches!(self.schema, Schema::Text | Schema::Typed(_)).then(|| "schema=schema".into()));
        arguments.extend(self.keywords());
        arguments.extend(stream_options.iter().map(|&option| option.into()));
        let method = if is_general { "load" } else { self.format };
        let is_text = self.format == "csv" && self.conversions.is_empty() && self.added.is_empty();
        let as_text = if is_text { "# Every column is text, so 007 and 7 are different keys." } else { "" };
        stacked(&[as_text, self.remark, &wrapped(&format!("df = {reader}.{method}("), arguments, ")")], "\n")
    }

    fn function(&self, signature: &str, load: String) -> String {
        let mut lines = Vec::from_iter(self.settings.iter().map(|setting| python_setting("spark", setting)));
        let columns = wrapped("columns = [", self.names().map(python_string), "]");
        let partitions = String::from_iter(self.partitions().map(|name| format!(", {}", python_reference(name))));
        let and_partitions = if partitions.is_empty() { String::new() } else { format!(" + [{}]", &partitions[2..]) };
        lines.extend(match &self.schema {
            Schema::FromFile => vec![load],
            Schema::Text => {
                vec![columns, "schema = StructType([StructField(name, StringType()) for name in columns])".into(), load]
            }
            Schema::Typed(schema) => vec![format!("schema = {}", python_string(schema)), load],
            Schema::Members(rows) => vec![
                columns,
                load,
                format!("rows = {}", rows.python),
                format!("df = df.where({}).select(F.explode(rows).alias(\"row\"){partitions})", has_json().python),
                format!("df = df.select([F.col(\"row\")[name].alias(name) for name in columns]{and_partitions})"),
            ],
        });
        if let Some(mark) = &self.header_mark {
            let [file, line, header] = ["_file", "_line", "_header"].map(|name| unused_name(&self.table, name));
            let (column, name) = (python_reference(mark), python_string(mark));
            let values = [("file", &*file), ("line", &line), ("header", &header), ("column", &column), ("name", &name)];
            lines.push(fill(SKIP_TITLES, &values));
        }
        if let Some(is_row) = self.is_row(self.cells()) {
            lines.push("# A line of only separators and spaces is no row.".into());
            lines.push(format!("df = df.where({})", is_row.python));
        }
        if !self.conversions.is_empty() {
            lines.push(with_columns(&self.conversions));
        }
        fill("def «signature»:\n    «body»", &[("signature", signature), ("body", &returning(&lines))])
    }

    fn partitions(&self) -> impl Iterator<Item = &str> {
        self.folder.iter().flat_map(|folder| &folder.partition_columns).map(String::as_str)
    }

    /// Every column of the files, by name: Spark 3.5 takes no star in a filter.
    fn cells(&self) -> Expr {
        let python = match self.names().all(is_plain) && self.added.is_empty() {
            true => "*df.columns".into(),
            false => Vec::from_iter(self.names().map(python_reference)).join(", "),
        };
        Expr::new(python, sql_list(&Vec::from_iter(self.names().map(Expr::column))))
    }

    fn is_row(&self, cells: Expr) -> Option<Expr> {
        let has_text = Expr::call("concat_ws", &[Expr::string(""), cells.clone()])
            .suffixed(r#".rlike("[^ \t]")"#, r" RLIKE '[^ \t]'");
        let has_quotes = cells.through("array", &[]).through("array_contains", &[Expr::string("")]);
        match self.blank_lines {
            BlankLines::None => None,
            BlankLines::WithoutText => Some(has_text),
            BlankLines::WithoutTextOrQuotes => Some(Expr::joined("|", &[has_text, has_quotes])),
        }
    }

    /// Statements that make `view` of the files at `path`, which stands for a variable.
    pub fn sql_view(&self, view: &str, path: &str) -> String {
        let file = format!("{view}_file");
        let query = self.sql_query(&file);
        let as_text = |name| backticked(name) + " STRING";
        let schema = match &self.schema {
            Schema::FromFile | Schema::Members(_) => String::new(),
            Schema::Text => format!(" ({})", Vec::from_iter(self.names().map(as_text)).join(", ")),
            Schema::Typed(schema) => format!(" ({schema})"),
        };
        let options = String::from_iter(self.options.iter().map(|(name, value)| format!(", {name} {}", value.sql)));
        let mut statements = Vec::from_iter(self.settings.iter().map(sql_setting));
        // The path is put in before the statement is parsed.
        let quote = if self.folder.as_ref().is_some_and(|folder| folder.root.contains('\'')) { '"' } else { '\'' };
        statements.push(format!(
            "CREATE OR REPLACE TEMPORARY VIEW {}{schema}\nUSING {} OPTIONS (path {quote}{path}{quote}{options});",
            if query.is_some() { &file } else { view },
            self.format,
        ));
        statements.extend(query.map(|query| format!("CREATE OR REPLACE TEMPORARY VIEW {view} AS\n{query};")));
        stacked(&statements, "\n\n")
    }

    /// What makes the table of the view `file`, unless that is the table already.
    fn sql_query(&self, file: &str) -> Option<String> {
        let converted: hashbrown::HashMap<_, _> = self.conversions.iter().map(|(name, to)| (&**name, to)).collect();
        let conversion = |name: &str| Some(converted.get(name)?.sql.clone());
        let column = |name, value: Option<String>| value.map(|it| it + " AS ").unwrap_or_default() + &backticked(name);
        let columns = |value: &dyn Fn(&str) -> Option<String>| {
            let added = self.added.iter().map(|name| column(name, conversion(name)));
            Vec::from_iter(self.names().map(|name| column(name, value(name))).chain(added)).join(",\n  ")
        };
        if let Schema::Members(rows) = &self.schema {
            let columns = columns(&|name| Some(format!("members[{}]", Expr::string(name).sql)));
            let partitions = String::from_iter(self.partitions().map(|name| format!(", {}", backticked(name))));
            let (rows, has_json) = (&rows.sql, has_json().sql);
            let rows = format!("SELECT explode({rows}) AS members{partitions}\n  FROM {file} WHERE {has_json}");
            return Some(format!("SELECT {columns}\nFROM (\n  {rows}\n)"));
        }
        if self.conversions.is_empty() && self.names().any(is_unsafe_name) {
            let is_row = self.is_row(Expr::new("", "*"))?.sql;
            let packed = format!("SELECT struct(*) AS cells, {is_row} AS is_row FROM {file}");
            return Some(format!("SELECT cells.* FROM ({packed})\nWHERE is_row"));
        }
        let filter = self.is_row(self.cells()).map(|is_row| format!("\nWHERE {}", is_row.sql));
        if self.conversions.is_empty() {
            return Some(format!("SELECT * FROM {file}{}", filter?));
        }
        let columns = columns(&conversion);
        Some(format!("SELECT {columns}\nFROM {file}{}", filter.unwrap_or_default()))
    }
}

/// For a file that is read as text.
fn has_json() -> Expr {
    Expr::column("value").through("rlike", &[Expr::lit(r"\S")])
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

//! `CREATE VIEW` and `CREATE TABLE`.

use sqlparser::tokenizer::Token;

use super::catalog::{Column, Table};
use super::cursor::{Cursor, Property};
use super::mend::{starts_query, text};
use super::query::{Scope, placed};
use super::select::select_of;
use crate::code::read::Use;
use crate::code::read::inputs::{Reader, Schema};
use crate::error::{Error, Foreign, Place, Result, SqlError};
use crate::expr::sql::parse_type;
use crate::plan::frame::{Frame, check_unique};

/// Clauses about storage, each with the number of names, values or lists that follow it.
const IDLE_CLAUSES: [(&str, usize); 8] = [
    ("comment", 1),
    ("tblproperties", 1),
    ("cluster by", 1),
    ("clustered by", 1),
    ("sorted by", 1),
    ("into", 2),
    ("stored as", 1),
    ("with schema", 1),
];

/// What stands between a name and its query.
#[derive(Default)]
struct Definition {
    columns: Vec<Column>,
    partition: Vec<Column>,
    format: Option<String>,
    options: Vec<Property>,
    path: Option<String>,
}

fn column(cursor: &mut Cursor) -> Result<Column> {
    if cursor.is("constraint primary foreign unique") {
        return Err(Error::unsupported("A constraint", cursor.at()));
    }
    let mut column = Column { name: cursor.word()?, data_type: None, length: None, is_padded: false };
    if matches!(cursor.token(), Token::Word(_)) && !cursor.is("comment") {
        let (first, last) = (cursor.index, cursor.outline.end_of_type(cursor.index));
        column.data_type = Some(placed(parse_type(&text(cursor.outline, first, last)), cursor.at())?);
        if let (true, Token::Number(length, _)) = (cursor.is("varchar char character"), cursor.outline.token(first + 2))
        {
            (column.length, column.is_padded) = (length.parse().ok(), !cursor.is("varchar"));
        }
        cursor.index = last + 1;
    }
    cursor.take("not null");
    if cursor.take("comment") {
        cursor.skip();
    }
    match cursor.token() {
        Token::Word(word) => {
            Err(Error::unsupported(format!("{} in a column's definition", word.value.to_uppercase()), cursor.at()))
        }
        _ => Ok(column),
    }
}

/// A transform such as `days(ts)` adds no column.
fn partition_column(cursor: &mut Cursor) -> Result<Option<Column>> {
    if *cursor.outline.token(cursor.index + 1) != Token::LParen {
        return column(cursor).map(Some);
    }
    cursor.index = cursor.outline.after(cursor.index + 1);
    Ok(None)
}

impl Definition {
    fn read(cursor: &mut Cursor) -> Result<Self> {
        let mut own = Self::default();
        if *cursor.token() == Token::LParen && !starts_query(cursor.outline, cursor.index) {
            own.columns = cursor.list(column)?;
        }
        while cursor.index < cursor.end() && !cursor.take("as") && !starts_query(cursor.outline, cursor.index) {
            match () {
                () if cursor.take("using") => own.format = Some(cursor.name()?.join(".").to_lowercase()),
                () if cursor.take("options") => own.options = cursor.list(Cursor::property)?,
                () if cursor.take("location") => own.path = Some(cursor.word()?),
                () if cursor.take("partitioned by") => {
                    own.partition = cursor.list(partition_column)?.into_iter().flatten().collect()
                }
                () if let Some((_, count)) = IDLE_CLAUSES.iter().find(|(phrase, _)| cursor.take(phrase)) => {
                    (0..*count).for_each(|_| cursor.skip());
                }
                () => return cursor.expected("AS and a query"),
            }
        }
        let path = own.options.extract_if(.., |(key, ..)| key.eq_ignore_ascii_case("path")).last();
        own.path = own.path.take().or(path.map(|(_, path, _)| path));
        own.columns.extend(own.partition.iter().filter(|column| column.data_type.is_some()).cloned());
        Ok(own)
    }

    /// A table's files give its partition's columns last. Delta and Iceberg keep the order.
    fn stored_order(&self, names: &[&str]) -> Vec<usize> {
        let keeps_order = matches!(self.format.as_deref(), Some("delta" | "iceberg"));
        let rank =
            |name: &str| self.partition.iter().position(|own| !keeps_order && own.name.eq_ignore_ascii_case(name));
        let mut order = Vec::from_iter(0..names.len());
        order.sort_by_key(|position| rank(names[*position]));
        order
    }
}

pub fn schema(columns: &[Column]) -> Option<Schema> {
    columns.iter().map(|column| Some((column.name.clone(), column.data_type.clone()?))).collect()
}

fn names(frame: &Frame) -> Vec<&str> {
    frame.attributes.iter().map(|attribute| &*attribute.name).collect()
}

impl Scope<'_> {
    pub fn create(&self, cursor: &mut Cursor) -> Result<()> {
        let replaces = ["create or replace", "create or refresh", "replace"].iter().any(|phrase| cursor.take(phrase));
        cursor.take("create");
        let is_global = cursor.take("global");
        let is_temporary = cursor.take("temporary") || cursor.take("temp");
        let is_view = cursor.take("view") || cursor.take("materialized view");
        if !is_view && !cursor.take("table") && !cursor.take("external table") {
            return Err(Error::unsupported(
                format!("CREATE {}", cursor.token().to_string().to_uppercase()),
                cursor.at(),
            ));
        }
        let (may_exist, written) = (cursor.take("if not exists"), cursor.name()?);
        let at = cursor.since(0);
        let name = match (is_global, is_temporary) {
            (true, _) => format!("global_temp.{}", written.join(".")),
            (_, true) => written.join("."),
            _ => self.new_name(&written),
        };
        if self.program.view(&name).is_some() && !replaces {
            // A temporary view may hide a table, but we keep one frame for a name.
            return match is_view == self.declared(&name).is_none() {
                _ if may_exist => Ok(()),
                true => Err(Error::new(SqlError::DefinedTwice { name }).at(at)),
                false => Err(Error::unsupported("A view and a table of one name", at)),
            };
        }
        if !is_view && cursor.take("like") {
            let model = self.table(&cursor.name()?, at)?;
            cursor.expect_end()?;
            self.define_table(
                Table { name, columns: Vec::new(), rows: Some(Vec::new()) },
                &self.planner.limit(&model, 0, 0, at)?,
            );
            return Ok(());
        }
        let definition = Definition::read(cursor)?;
        if cursor.index >= cursor.end() && !self.outline.is(cursor.end() - 1, "as") {
            let is_given = may_exist && self.program.tables.named_in(&name).is_some();
            return self.create_without_query(name, definition, is_view, is_given, at);
        }
        if is_temporary && !is_view {
            return Err(Error::new(SqlError::Foreign(Foreign::TemporaryTable)).at(at));
        }
        let frame = self.rest_as_query(cursor)?;
        match &definition.columns[..] {
            [] if is_view => self.keep_view(&name, &frame, at),
            [] => self.create_table_as(name, &definition, &frame, at),
            columns if is_view && columns.iter().all(|column| column.data_type.is_none()) => {
                let names = Vec::from_iter(columns.iter().map(|column| column.name.clone()));
                self.keep_view(&name, &self.planner.rename(&frame, &names, at)?, at)
            }
            _ => Err(Error::unsupported("A list of columns before AS", at)),
        }
    }

    pub fn keep_view(&self, name: &str, frame: &Frame, at: Place) -> Result<()> {
        check_unique(&names(frame), at)?;
        let replaces_view = self.program.view(name).is_some() && self.declared(name).is_none();
        if replaces_view && self.read.borrow().iter().any(|source| source.eq_ignore_ascii_case(name)) {
            return Err(Error::new(SqlError::ReadsItself { view: name.into() }).at(at));
        }
        self.define_view(name, frame);
        self.program.used(frame, Use::Assigned, name, at);
        Ok(())
    }

    fn create_table_as(&self, name: String, definition: &Definition, frame: &Frame, at: Place) -> Result<()> {
        let names = names(frame);
        check_unique(&names, at)?;
        if let Some(lost) =
            definition.partition.iter().find(|it| !names.iter().any(|own| own.eq_ignore_ascii_case(&it.name)))
        {
            return Err(Error::new(SqlError::NoSuchColumn { name: lost.name.clone() }).at(at));
        }
        self.program.used(frame, Use::Written, &name, at);
        let order = definition.stored_order(&names);
        let items = order.iter().map(|position| self.planner.column_at(frame, *position, at)).collect();
        let stored =
            if order.is_sorted() { frame.clone() } else { self.planner.select(frame, &select_of(items), at)? };
        definition.path.iter().for_each(|path| self.program.mark_changed(path));
        if matches!(definition.format.as_deref(), Some("csv" | "json" | "text")) {
            // Text gives some values back changed.
            self.lose_track_of(&name);
        } else {
            self.define_table(Table { name, columns: Vec::new(), rows: None }, &stored);
        }
        Ok(())
    }

    /// A view of files, or a table that is empty.
    fn create_without_query(
        &self,
        name: String,
        definition: Definition,
        is_view: bool,
        is_given: bool,
        at: Place,
    ) -> Result<()> {
        let order = definition.stored_order(&Vec::from_iter(definition.columns.iter().map(|column| &*column.name)));
        let columns = Vec::from_iter(order.into_iter().map(|position| definition.columns[position].clone()));
        check_unique(&Vec::from_iter(columns.iter().map(|column| &*column.name)), at)?;
        let schema = schema(&columns).ok_or_else(|| Error::unsupported("A column without a type", at))?;
        let Definition { format, options, path, .. } = definition;
        let is_text = matches!(format.as_deref(), Some("csv" | "json" | "text"));
        match path {
            Some(path) if is_view || is_text || schema.is_empty() || self.program.has_table(&path) => {
                let reader =
                    Reader { format, options, schema: Some(schema).filter(|it| !it.is_empty()), ..Reader::default() };
                let frame = self.program.read(&path, reader, at)?;
                self.program.used(&frame, Use::Assigned, &name, at);
                if is_view {
                    self.define_view(&name, &frame)
                } else {
                    self.define_table(Table { name, columns, rows: None }, &frame)
                }
            }
            // It may be there already, with rows.
            Some(_) => {}
            None if is_given => {}
            None if is_view || is_text || schema.is_empty() => {
                return Err(Error::unsupported("This form of CREATE", at));
            }
            None => self
                .define_table(Table { name, columns, rows: Some(Vec::new()) }, &self.program.inline(&schema, &[], at)?),
        }
        Ok(())
    }
}

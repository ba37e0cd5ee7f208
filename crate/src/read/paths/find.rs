//! Adds paths to a table.

use std::cell::RefCell;
use std::rc::Rc;

use super::cells::CellObjects;
use super::sample;
use crate::error::Result;
#[cfg(feature = "full")]
use crate::read::arrow::members as typed;
use crate::table::column::ColumnType;
use crate::table::{Field, Origin, Table, loose_path};
use crate::work::pause;

/// Levels below a stored column that are shown, and that can be named.
const SHOWN_DEPTH: usize = 8;
const MAX_DEPTH: usize = 32;
const SHOWN_PATHS: usize = 1000;
/// More names than this, which seldom come twice, are data such as ids, not fields.
const FEW_NAMES: usize = 64;

/// What Spark sees where a path takes a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Struct,
    Map,
    /// JSON: a string, binary, or an object of a JSON file, which a job reads as a string.
    Text,
}

/// The table with the paths that a sample of its rows shows, level by level.
pub async fn discover(table: Rc<Table>) -> Rc<Table> {
    let stride = sample::stride(&table);
    let (mut paths, mut parent) = (Paths::of(&table), 0);
    while let Some(field) = paths.field(parent) {
        if depth(field).is_some_and(|depth| depth < SHOWN_DEPTH) && holds_objects(field, &table) {
            let (names, members) = paths.member_names(parent, stride).await;
            let are_data = names.len() > FEW_NAMES && members < 2 * names.len() && table.rows > 1;
            if !are_data && paths.added.len() + names.len() <= SHOWN_PATHS {
                names.iter().for_each(|name| paths.add(parent, name));
            }
        }
        parent += 1;
        if parent % 256 == 0 {
            pause("Finding nested fields", parent, table.fields.len() + paths.added.len()).await;
        }
    }
    paths.finish()
}

/// The table with the paths among `names` that it lacks, if any row has them. Other names are left to `Table::find`.
pub async fn reach(table: &Rc<Table>, names: &[String]) -> Result<Rc<Table>> {
    let mut paths = Paths::of(table);
    for name in names.iter().filter(|name| table.fields.iter().all(|field| field.name != **name)) {
        let (wanted, mut parent) = (loose_path(name) + ".", 0);
        while let Some(field) = paths.field(parent) {
            let rest = wanted.strip_prefix(&(loose_path(&field.name) + ".")).unwrap_or_default();
            if !rest.is_empty() && depth(field).is_some_and(|depth| depth < MAX_DEPTH) {
                let (members, _) = paths.member_names(parent, 1).await;
                let leads_on = |member: &&String| rest.starts_with(&(loose_path(member) + "."));
                // The error for a name that leads nowhere lists what is there instead.
                let is_lost = !members.iter().any(|member| leads_on(&member));
                let added = members.iter().filter(|member| is_lost || leads_on(member));
                added.take(FEW_NAMES).for_each(|member| paths.add(parent, member));
            }
            parent += 1;
        }
    }
    Ok(paths.finish())
}

/// The table with every member that `parent` has in any row, and the columns of those members.
pub async fn members(table: &Rc<Table>, parent: usize) -> (Rc<Table>, Vec<usize>) {
    let (root, above) = match &table.fields[parent].origin {
        Origin::Path { column, members } => (*column, &members[..]),
        _ => (parent, &[][..]),
    };
    let mut paths = Paths::of(table);
    paths.member_names(parent, 1).await.0.iter().for_each(|name| paths.add(parent, name));
    let table = paths.finish();
    let is_member = |&column: &usize| match &table.fields[column].origin {
        Origin::Path { column, members } => *column == root && members[..members.len() - 1] == *above,
        _ => false,
    };
    let members = (0..table.fields.len()).filter(is_member).collect();
    (table, members)
}

/// From a path's stored column down to the path: what holds each member, and its name. Empty for other columns.
pub fn steps(table: &Table, column: usize) -> Vec<(Container, &str)> {
    let Origin::Path { column: root, members } = &table.fields[column].origin else { return Vec::new() };
    let step = |level: usize| {
        let origin = Origin::Path { column: *root, members: members[..level].to_vec() };
        let parent = table.fields.iter().find(|field| field.origin == origin).unwrap_or(&table.fields[*root]);
        (typed::container(parent), members[level].as_str())
    };
    (0..members.len()).map(step).collect()
}

/// Only Arrow and Parquet files have typed members.
#[cfg(not(feature = "full"))]
mod typed {
    use super::{Container, Field};

    pub fn container(_: &Field) -> Container {
        Container::Text
    }

    pub fn declared_names(_: &Field) -> Option<Vec<String>> {
        None
    }

    pub fn member(_: &Field, _: &str) -> Option<Field> {
        None
    }
}

/// `None` for a column that no path goes into.
fn depth(field: &Field) -> Option<usize> {
    match &field.origin {
        _ if !matches!(field.kind, ColumnType::Text | ColumnType::Binary | ColumnType::Nested) => None,
        Origin::File => Some(0),
        Origin::Path { members, .. } => Some(members.len()),
        Origin::FileName | Origin::Computed => None,
    }
}

fn holds_objects(field: &Field, table: &Table) -> bool {
    match field.kind {
        ColumnType::Nested => typed::container(field) != Container::Text,
        _ => sample::holds_json(field, table),
    }
}

/// In backticks where a dot would not end it.
fn spelled(name: &str) -> String {
    if name.is_empty() || name.contains('.') || name.contains('`') { in_backticks(name) } else { name.to_owned() }
}

fn in_backticks(name: &str) -> String {
    ["`", &name.replace('`', "``"), "`"].concat()
}

/// The parsed cells of a stored table's columns and paths, by name. All tables that build on it share them.
#[derive(Default)]
struct Parsed(RefCell<Vec<(String, Rc<CellObjects>)>>);

/// A table, and the paths that are being added to it.
struct Paths<'a> {
    table: &'a Rc<Table>,
    added: Vec<Field>,
}

impl<'a> Paths<'a> {
    fn of(table: &'a Rc<Table>) -> Self {
        Self { table, added: Vec::new() }
    }

    fn field(&self, column: usize) -> Option<&Field> {
        self.table.fields.get(column).or_else(|| self.added.get(column - self.table.fields.len()))
    }

    fn parent(&self, column: usize) -> &Field {
        self.field(column).expect("a parent comes before its members")
    }

    fn objects(&self, field: &Field) -> Rc<CellObjects> {
        let parsed = &self.table.stored().cache::<Parsed>().0;
        if let Some((_, objects)) = parsed.borrow().iter().find(|(name, _)| *name == field.name) {
            return objects.clone();
        }
        let objects = Rc::new(match self.json_around(field) {
            Some((parent, member)) => self.objects(parent).inside(member, field.cells.clone()),
            None => CellObjects::new(field.cells.clone(), self.table.rows),
        });
        parsed.borrow_mut().push((field.name.clone(), objects.clone()));
        objects
    }

    /// Of a member of JSON: its parent, and its name there.
    fn json_around<'f>(&self, field: &'f Field) -> Option<(&Field, &'f str)> {
        let Origin::Path { column, members } = &field.origin else { return None };
        let (member, above) = members.split_last()?;
        let origin = Origin::Path { column: *column, members: above.to_vec() };
        let mut fields = self.table.fields.iter().chain(&self.added);
        let parent = if above.is_empty() { self.field(*column) } else { fields.find(|it| it.origin == origin) }?;
        (typed::container(parent) == Container::Text).then_some((parent, member))
    }

    /// As `CellObjects::survey`. A struct declares its names, and a map is spelled as an object.
    async fn member_names(&self, parent: usize, stride: usize) -> (Vec<String>, usize) {
        let field = self.parent(parent);
        if let Some(names) = typed::declared_names(field) {
            return (names, usize::MAX);
        }
        self.objects(field).survey(stride).await
    }

    fn add(&mut self, parent: usize, member: &str) {
        let field = self.parent(parent);
        let (column, mut members, start) = match &field.origin {
            Origin::Path { column, members } => (*column, members.clone(), field.name.clone()),
            _ => (parent, Vec::new(), spelled(&field.name)),
        };
        members.push(member.to_owned());
        let origin = Origin::Path { column, members };
        let mut name = [&start, ".", &spelled(member)].concat();
        for other in self.table.fields.iter().chain(&self.added) {
            if other.origin == origin {
                return;
            }
            // A real column keeps its name.
            if other.name == name {
                name = [&start, ".", &in_backticks(member)].concat();
            }
        }
        if let Some(found) = typed::member(field, member) {
            return self.added.push(Field { name, origin, ..found });
        }
        // A JSON file has mostly noted where its nested members lie.
        let noted = (field.kind == ColumnType::Text).then(|| field.cells.member(member)).flatten();
        let cells = noted.unwrap_or_else(|| self.objects(field).column(member));
        self.added.push(Field { origin, ..Field::text(name, cells) });
    }

    fn finish(self) -> Rc<Table> {
        if self.added.is_empty() { self.table.clone() } else { Rc::new(self.table.with_fields(self.added)) }
    }
}

//! `key=value` folders as columns, with the types that Spark infers for them.

use std::borrow::Cow;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, TimeUnit};
use percent_encoding::percent_decode_str;

use super::names::{file_name, folder_of};
use crate::error::{Error, FolderError, Result};
use crate::read::arrow::{constant, parsed};
use crate::table::{Table, loose_name};
use crate::values::casts;
use crate::values::number::{self, DecimalMark, leading_digits};

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
const ESCAPED: &str = "\"#%'*/:=?\\{[]^";

/// Where a file lies.
pub struct Placed<'a> {
    /// The folder above its partitions or, if it has none, its own.
    pub base: &'a str,
    /// Its `key=value` folders.
    pub partition: &'a str,
}

impl<'a> Placed<'a> {
    /// As in Spark, the innermost run of such folders counts. It may reach above `top`, but not lie wholly above it.
    pub fn of(path: &'a str, top: &str) -> Self {
        let is_partition = |folder: &str| file_name(folder).find('=').is_some_and(|at| at > 0);
        let mut innermost = folder_of(path);
        while innermost.len() > top.len() && !is_partition(innermost) {
            innermost = folder_of(innermost);
        }
        if !is_partition(innermost) {
            return Self { base: folder_of(path), partition: "" };
        }
        let mut base = innermost;
        while is_partition(base) {
            base = folder_of(base);
        }
        Self { base, partition: innermost[base.len()..].trim_start_matches('/') }
    }

    fn pairs(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.partition.split('/').filter_map(|folder| folder.split_once('='))
    }

    fn columns(&self) -> Vec<String> {
        self.pairs().map(|(name, _)| unescaped(name).into()).collect()
    }
}

/// Spark takes each escape for one character, and escapes only ASCII. Other writers escape UTF-8.
fn unescaped(text: &str) -> Cow<'_, str> {
    let bytes = percent_decode_str(text);
    bytes.clone().decode_utf8().unwrap_or_else(|_| String::from_iter(bytes.map(char::from)).into())
}

/// What follows the `=` of a folder, as text.
pub fn value_of(written: &str) -> Option<Cow<'_, str>> {
    (written != NULL).then(|| unescaped(written))
}

/// The folder in which Spark writes this value.
pub fn folder_name(column: &str, value: Option<&str>) -> String {
    let spell =
        |c: char| if c.is_ascii_control() || ESCAPED.contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
    let escaped = |text: &str| String::from_iter(text.chars().map(spell));
    format!("{}={}", escaped(column), escaped(value.unwrap_or(NULL)))
}

pub struct Partitioning {
    pub columns: Vec<String>,
    types: Vec<DataType>,
}

impl Partitioning {
    /// `files` are paths and their places.
    pub fn of(files: &[(&str, Placed)]) -> Result<Self> {
        let mut files = files.iter().filter(|(_, placed)| !placed.partition.is_empty()).peekable();
        let Some((first, placed)) = files.peek() else { return Ok(Self { columns: Vec::new(), types: Vec::new() }) };
        let (first, columns) = (*first, placed.columns());
        let loose = |names: &[String]| Vec::from_iter(names.iter().map(|name| loose_name(name)));
        let names = loose(&columns);
        if let Some(repeated) = (1..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(Error::new(FolderError::RepeatedPartitionColumn(columns[repeated].clone())).in_file(first));
        }
        let mut types = vec![DataType::Null; columns.len()];
        for (path, placed) in files {
            if loose(&placed.columns()) != names {
                let columns = [placed.columns(), columns];
                return Err(
                    Error::new(FolderError::ConflictingPartitions { columns, other: first.into() }).in_file(path)
                );
            }
            for (so_far, (_, value)) in types.iter_mut().zip(placed.pairs()) {
                *so_far = wider(so_far, &inferred(value));
            }
        }
        Ok(Self { columns, types })
    }

    pub fn add_to(&self, table: &mut Table, placed: &Placed) {
        for ((name, data_type), (_, value)) in self.columns.iter().zip(&self.types).zip(placed.pairs()) {
            let value = parsed::array(data_type, &[value_of(value)]);
            set_column(table, name, value.expect("the type was inferred from this value"));
        }
        table.reports[0].partition = (!placed.partition.is_empty()).then(|| placed.partition.into());
    }
}

/// Gives all rows of a file one value. Where the file has that column too, the partition wins, as in Spark.
pub fn set_column(table: &mut Table, name: &str, value: ArrayRef) {
    let field = constant(name, value, table.rows);
    let named = |is_same: &dyn Fn(&str) -> bool| table.fields.iter().position(|own| is_same(&own.name));
    match named(&|own| own == name).or_else(|| named(&|own| own.eq_ignore_ascii_case(name))) {
        Some(column) => table.fields[column] = field,
        None => table.fields.push(field),
    }
}

/// Numbers and dates are judged as they are spelled on disk, and times without their escapes.
fn inferred(value: &str) -> DataType {
    use DataType::*;
    let is_shaped = |text: &str, shape: &str| {
        text.len() == shape.len()
            && text.bytes().zip(shape.bytes()).all(|(byte, own)| byte == own || own == b'0' && byte.is_ascii_digit())
    };
    let plain = unescaped(value);
    let seconds = plain.rsplit_once('.').filter(|(_, tenths)| is_shaped(tenths, "0")).map_or(&*plain, |(it, _)| it);
    let micros = TimeUnit::Microsecond;
    let data_type = match () {
        () if value == NULL => return Null,
        () if value.parse::<i32>().is_ok() => Int32,
        () if value.parse::<i64>().is_ok() => Int64,
        () if is_java_double(value) => whole_digits(value).map_or(Float64, |digits| Decimal128(digits, 0)),
        () if is_shaped(value, "0000-00-00") => Date32,
        () if is_shaped(seconds, "0000-00-00 00:00:00") => Timestamp(micros, Some("UTC".into())),
        () if is_shaped(seconds, "00:00:00") => Time64(micros),
        () => return Utf8,
    };
    if parsed::array(&data_type, &[Some(plain)]).is_some() { data_type } else { Utf8 }
}

/// Java knows one spelling each of `NaN` and `Infinity`.
fn is_java_double(value: &str) -> bool {
    let size = value.trim().trim_start_matches(['+', '-']);
    casts::double(value.trim()).is_some()
        && (!size.starts_with(char::is_alphabetic) || ["NaN", "Infinity"].contains(&size))
}

/// Of a number whose spelling has no decimals left once its exponent is applied: `1.5e1`, but not `1.0`.
fn whole_digits(value: &str) -> Option<u8> {
    let (digits, exponent) = value.split_once(['e', 'E']).unwrap_or((value, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| leading_digits(fraction).0.len());
    let is_whole = decimals as i64 <= exponent.parse().ok()?;
    let size = number::parse(value, DecimalMark::Point).filter(|_| is_whole)?.rounded_wide(0)?;
    Some(size.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1)
}

/// A double would round long numbers, so those meet as text.
fn wider(a: &DataType, b: &DataType) -> DataType {
    use DataType::*;
    let one_way = |narrow: &DataType, wide: &DataType| match (narrow, wide) {
        _ if narrow == wide => Some(wide.clone()),
        (Null, _) | (Int32, Int64 | Float64) | (Date32, Timestamp(..)) => Some(wide.clone()),
        (Int32, Decimal128(digits, _)) => Some(Decimal128(10.max(*digits), 0)),
        (Int64, Decimal128(digits, _)) => Some(Decimal128(20.max(*digits), 0)),
        (Decimal128(own, _), Decimal128(digits, _)) => Some(Decimal128(*own.max(digits), 0)),
        _ => None,
    };
    one_way(a, b).or_else(|| one_way(b, a)).unwrap_or(Utf8)
}

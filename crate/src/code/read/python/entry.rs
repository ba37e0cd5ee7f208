//! What a snippet leaves to its reader: variables that nothing sets, functions that nothing calls, and the arguments
//! of a job.

use std::rc::Rc;

use ruff_python_ast::{Expr, ParameterWithDefault};
use ruff_text_size::Ranged;

use super::objects::{Class, Definition, Descriptor, Function};
use super::source::Source;
use super::{Argument, Arguments, Python, Value, library, lists};
use crate::code::read::inputs::Reader;
use crate::code::read::{Use, pyspark};
use crate::error::{Error, Place, ProgramError, PythonError, Result};
use crate::plan::frame::{Formula, Frame, Op};
use crate::words::words_of;

/// A parameter whose name ends with one of these says where data is, or where it goes.
const LOCATIONS: &str = "bucket catalog checkpoint database db dest destination dir directory file filename filepath \
    folder input location output path root servers source src table tablename target topic uri url view";

impl<'a> Python<'a> {
    pub(super) fn is_given_table(&self, name: &str) -> bool {
        self.program.tables.named_in(name).is_some_and(|(table, _)| table == name)
    }

    pub(super) fn is_frame_name(&self, name: &str) -> bool {
        let words = words_of(name);
        let is_marked = |word: Option<&String>| word.is_some_and(|word| lists("df sdf dataframe", word));
        self.survey.frames.contains(name)
            || is_marked(words.last())
            || is_marked(words.first()) && !name.contains("col")
    }

    /// The table that a variable stands for, from now on.
    pub(super) fn unset_frame(&self, name: &str, at: Place) -> Result<Value> {
        let value = self.table_frame(name, at)?;
        self.globals.names.set_text(name, value.clone(), at);
        Ok(value)
    }

    fn table_frame(&self, name: &str, at: Place) -> Result<Value> {
        let may_stream = self.program.tables.sources().is_empty() && !self.survey.mentions("readStream");
        let is_stream = may_stream && (self.program.options.stream.is_some() || self.survey.mentions("writeStream"));
        Ok(pyspark::frame_value(self.program.read(name, Reader { is_stream, ..Reader::default() }, at)?))
    }

    /// The user's value for a widget or a job's parameter, from `options.arguments`. A bare word is text.
    pub fn supplied(&self, name: &str, at: Place) -> Option<Value> {
        let (_, text) = self.program.options.arguments.as_ref()?.0.iter().find(|(own, _)| own == name)?;
        Some(Source::expression(text).and_then(|it| self.literal(&it, at)).unwrap_or_else(|| Value::text(text, at)))
    }

    /// A value that the job is started with. It is asked for only if it comes to matter.
    pub fn job_argument(&self, name: &str, at: Place) -> Value {
        let missing = || Value::withheld(Error::new(PythonError::NeedsValue).missing(name).at(at));
        self.supplied(name, at).or_else(|| is_location(name).then(|| Value::text(name, at))).unwrap_or_else(missing)
    }

    /// Why a job that reads its command line gives up before it has made a frame.
    pub(super) fn lacking_argument(&self, at: Place) -> Option<Error> {
        let name = (1..).map(|number| format!("argv[{number}]")).find(|name| self.supplied(name, at).is_none())?;
        let lacks_it = self.survey.mentions("argv") && self.program.tables.sources().is_empty();
        lacks_it.then(|| Error::new(PythonError::NeedsValue).missing(&name).at(at))
    }

    /// Runs a function that nothing calls, if the code has so far done no more than read.
    pub(super) fn run_entry(&self) -> Result<()> {
        let has_worked = self.program.record.borrow().uses.iter().any(|used| !is_as_read(&used.frame));
        if has_worked || self.program.has_used(&[Use::Shown, Use::Written]) {
            return Ok(());
        }
        let Some((definition, function)) = self.entry()? else { return Ok(()) };
        let at = definition.returned_at.get();
        let at = Place { end: at.start, ..at };
        let mut arguments = Arguments::new(Vec::from_iter(self.receiver(&definition, at)?), at);
        arguments.function = definition.name.into();
        self.supply(&function, &mut arguments)?;
        let result = self.call(&function, arguments)?;
        let results = match &result {
            Value::Dict(dict) => dict.values(),
            _ => result.as_sequence().unwrap_or(vec![result]),
        };
        // The first of several is usually the result.
        for frame in results.iter().rev().filter_map(Value::frame) {
            self.program.used(&frame, Use::Returned, definition.name, definition.returned_at.get());
        }
        Ok(())
    }

    /// The last function that makes frames, and that no other calls.
    fn entry(&self) -> Result<Option<(Rc<Definition<'a>>, Value)>> {
        let mut all = Vec::from_iter(self.definitions.borrow().values().cloned());
        all.retain(|it| !it.has_run.get() && !it.name.starts_with('<') && !it.name.starts_with("__"));
        self.spend(all.len().pow(2), Place::START)?;
        let is_called = |own: &Definition| all.iter().any(|it| it.name != own.name && it.survey.mentions(own.name));
        let mut ranked = Vec::from_iter(all.iter().filter(|it| !is_called(it)));
        ranked.sort_by_key(|it| !it.name.starts_with('_'));
        for definition in ranked.into_iter().rev() {
            if definition.makes_frames(self, definition.returned_at.get())? {
                return Ok(self.undecorated(definition).map(|function| (definition.clone(), function)));
            }
        }
        Ok(None)
    }

    /// A method's `self` or `cls`.
    fn receiver(&self, method: &Definition, at: Place) -> Result<Option<Value>> {
        let first = method.parameters.and_then(|all| all.iter().next());
        if !first.is_some_and(|first| lists("self cls", first.name())) {
            return Ok(None);
        }
        let member = |value: &Value| value.downcast::<Class>()?.member(method.name);
        let Some(value) = self.last_kept(&|value| member(value).is_some()) else { return Ok(None) };
        if matches!(member(&value).as_ref().and_then(Value::downcast), Some(Descriptor::Class(_))) {
            return Ok(Some(value));
        }
        self.instance_of(&value, at).map(Some)
    }

    /// The last object of this class that the code made, or else a new one.
    fn instance_of(&self, value: &Value, at: Place) -> Result<Value> {
        let (class, _level) = (value.downcast::<Class>().expect("callers have checked"), self.descend(at)?);
        if let Some(made) = self.last_kept(&|made| made.type_name() == class.name) {
            return Ok(made);
        }
        // None holds the place of `self`.
        let mut arguments = Arguments { function: class.name.clone(), ..Arguments::new(vec![Value::None], at) };
        if let Some(init) = class.member("__init__") {
            self.supply(&init, &mut arguments)?;
        }
        for field in class.all_fields().iter().flat_map(|all| all.iter()).filter(|field| !field.is_derived) {
            let has_default = field.default.is_some() || field.factory.is_some();
            let value = self.argument(&arguments, &field.name, "", has_default, at)?;
            arguments.named.extend(value.map(|value| (field.name.clone(), Argument { value, at })));
        }
        arguments.positional.remove(0);
        self.call(value, arguments)
    }

    /// Adds an argument for each parameter that is left.
    fn supply(&self, function: &Value, arguments: &mut Arguments) -> Result<()> {
        let (Some(definition), Some(own)) = (self.definition_of(function), function.downcast::<Function>()) else {
            return Ok(());
        };
        let parameters = definition.parameters.into_iter().flat_map(|all| all.iter_non_variadic_params());
        for parameter in parameters.skip(arguments.positional.len()) {
            let (name, at) = (parameter.name().as_str(), self.place(parameter));
            let has_default = own.defaults.get_text(name).is_some();
            let value = match definition.survey.mentions(name) || definition.survey.mentions("locals") || has_default {
                true => self.argument(arguments, name, self.hint(parameter), has_default, at)?,
                false => Some(Value::unknown(name)),
            };
            arguments.named.extend(value.map(|value| (name.into(), Argument { value, at })));
        }
        Ok(())
    }

    /// The last word of a type hint that is a plain name.
    fn hint(&self, parameter: &ParameterWithDefault) -> &str {
        let text = parameter.annotation().map_or("", |hint: &Expr| &self.source.text[hint.range()]);
        text.trim_matches(['"', '\'']).rsplit('.').next().unwrap_or_default()
    }

    /// None leaves the parameter its default.
    fn argument(
        &self,
        arguments: &Arguments,
        name: &str,
        hint: &str,
        has_default: bool,
        at: Place,
    ) -> Result<Option<Value>> {
        let (lower, class) = (words_of(name).join("_"), self.globals.names.get_text(hint));
        let is_frame =
            hint == "DataFrame" || hint.is_empty() && (self.is_frame_name(name) || self.is_given_table(name));
        Ok(Some(match self.supplied(name, at) {
            _ if has_default && self.supplied(name, at).is_none() => return Ok(None),
            _ if hint == "SparkSession" || lists("spark session spark_session ss sql_context", &lower) => {
                return pyspark::predefined(self, "spark", at);
            }
            _ if is_frame => self.frame_argument(name, arguments, at)?,
            Some(value) => value,
            None if let Some(provided) = pyspark::predefined(self, name, at)? => provided,
            None if name == "dbt" => library::dbt(),
            None if lists("log logger", &lower) => library::logger(),
            None if lists("batch_id epoch_id", &lower) => Value::Int(0),
            None if is_location(name) => Value::text(name, at),
            None if let Some(class) =
                class.filter(|it| it.downcast::<Class>().is_some_and(|it| !it.descends_from("Enum"))) =>
            {
                self.instance_of(&class, at)?
            }
            None => {
                return Err(Error::new(ProgramError::MissingArgument { function: arguments.function.clone() })
                    .missing(name)
                    .at(at));
            }
        }))
    }

    /// The frame that the code has read under this name, or its only one, or else a table.
    fn frame_argument(&self, name: &str, earlier: &Arguments, at: Place) -> Result<Value> {
        let mut read = self.globals.names.named();
        read.retain(|(_, value)| value.frame().is_some());
        match (read.iter().find(|(own, _)| own == name), &read[..]) {
            (Some((_, value)), _) => Ok(value.clone()),
            (None, [(_, only)]) if !self.is_given_table(name) && earlier.all().all(|it| it.value.frame().is_none()) => {
                Ok(only.clone())
            }
            _ => self.table_frame(name, at),
        }
    }
}

/// Whether it is a source, with at most other names for its columns.
fn is_as_read(frame: &Frame) -> bool {
    match &frame.op {
        Op::Scan(_) => true,
        Op::Project { input, values } => {
            matches!(input.op, Op::Scan(_))
                && values.len() == input.attributes.len()
                && values.iter().all(|value| matches!(value, Formula::Column { .. }))
        }
        _ => false,
    }
}

fn is_location(name: &str) -> bool {
    let mut words = words_of(name);
    words.pop_if(|last| last == "name");
    words.last().is_some_and(|last| lists(LOCATIONS, last))
}

//! An exercise with its tables: the solution, and all the rows that an answer must be right for.

use super::answer::{Answer, Code, Inputs};
use super::options::Exercise;
use super::promises::{self, Feed, PairRules, References};
use super::roles::Roles;
use super::sample::{Row, Sample};
use crate::code::Language;
use crate::code::read::Given;
use crate::engine::verdicts::{LEAKED, LOST};
use crate::error::{ExerciseError, Result};
use crate::plan::recipe::{BatchCut, StreamOptions};
use crate::random::Random;
use crate::values::interval::DAY;
use crate::work::sorted_by;

/// State is bounded if it forgets within this time, or within ten times the solution's delay.
const LEAST_HORIZON: i64 = 90 * DAY;

/// Rows for each table.
#[derive(Clone, PartialEq)]
pub struct Case {
    pub tables: Vec<Vec<Row>>,
    /// Whether a stream has time for empty batches.
    pub is_idle: bool,
}

pub struct Problem<'a> {
    pub exercise: &'a Exercise,
    pub solution: Code<'a>,
    pub given: Inputs,
    pub samples: Vec<Sample>,
    pub roles: Roles,
    /// By table.
    pub rules: Vec<PairRules>,
    pub references: References,
    pub feed: Option<Feed>,
    /// In microseconds.
    pub horizon: i64,
    /// What the solution does to the given stream, and so is meant to do.
    meant_harm: u8,
}

impl<'a> Problem<'a> {
    /// With the solution's answer for the given tables.
    pub async fn new(exercise: &'a Exercise, language: Language, tables: &Given) -> Result<(Self, Answer)> {
        let mut samples = Vec::new();
        for (name, table) in tables {
            samples.push(Sample::of(name, table).await?);
        }
        let (solution, given) =
            (solution(exercise, language)?, Inputs { tables: tables.into(), stream: exercise.stream.clone() });
        let expected = solution.run(&given).await?.map_err(ExerciseError::SolutionFails)?;
        let stated = promises::stated(exercise.data.as_ref().map_or(&[], |data| &data.0), &samples)?;
        let roles = Roles::of(&expected, &given, &samples);
        let (mut feed, mut rules) = (Feed::of(&expected, &given, &mut samples), Vec::new());
        for (table, (sample, stated)) in samples.iter().zip(&stated).enumerate() {
            Feed::limit(&mut feed, table, sample, stated)?;
            let free = feed.as_ref().filter(|feed| feed.table == table).map_or(0, |feed| {
                let time = feed.timing.as_ref().filter(|_| stated.copies_within.is_some());
                1 << feed.batch | time.map_or(0, |timing| 1 << timing.column)
            });
            rules.push(PairRules::of(sample, stated, &roles.tables[table].contests, free).await?);
        }
        let references = References::of(&samples, &stated, &roles.links)?;
        let delay = expected.run().timeline.as_ref().and_then(|timeline| timeline.stream.delay());
        let (horizon, meant_harm) = (LEAST_HORIZON.max(10 * delay.unwrap_or(0)), harm(&expected));
        Ok((Self { exercise, solution, given, samples, roles, rules, references, feed, horizon, meant_harm }, expected))
    }

    pub fn given_case(&self) -> Case {
        let tables = self.samples.iter().map(|sample| sample.rows.clone()).collect();
        Case { tables, is_idle: self.fixed_idleness().unwrap_or(true) }
    }

    /// None where a stream may be idle or busy.
    pub fn fixed_idleness(&self) -> Option<bool> {
        let stated = self.given.stream.as_ref().and_then(|stream| stream.idle_batches);
        stated.or((self.feed.is_none() || self.meant_harm != 0).then_some(true))
    }

    pub fn inputs(&self, case: &Case) -> Inputs {
        let tables = self.samples.iter().zip(&case.tables);
        let stream = self.feed.as_ref().map(|feed| StreamOptions {
            batches: BatchCut {
                column: Some(self.samples[feed.table].columns[feed.batch].clone()),
                ..BatchCut::default()
            },
            idle_batches: Some(case.is_idle),
            ..StreamOptions::default()
        });
        Inputs {
            tables: tables.map(|(sample, rows)| (sample.name.clone(), sample.table_of(rows))).collect(),
            stream: stream.or_else(|| self.given.stream.clone()),
        }
    }

    /// None where the solution fails, or loses or leaks rows as it doesn't on the given stream: its author never had
    /// such rows in mind.
    pub async fn expected(&self, inputs: &Inputs) -> Result<Option<Answer>> {
        Ok(self.solution.run(inputs).await?.ok().filter(|expected| harm(expected) & !self.meant_harm == 0))
    }

    /// For rows of which any two may stand together: those that keep the other promises too, if any do.
    pub fn admitted(&self, mut case: Case) -> Option<Case> {
        self.references.prune(&mut case.tables);
        let has_rows = self.samples.iter().zip(&case.tables).all(|(own, rows)| own.rows.is_empty() || !rows.is_empty());
        (has_rows && self.feed.as_ref().is_none_or(|feed| feed.allows(&case.tables[feed.table]))).then_some(case)
    }

    /// Each table's rows by the `rank` of their table and place. A stream's stay in their batches.
    pub fn reordered(&self, case: &Case, rank: &mut dyn FnMut(usize, usize) -> isize) -> Case {
        let reorder = |(table, rows): (usize, &Vec<Row>)| {
            let feed = self.feed.as_ref().filter(|feed| feed.table == table);
            let batches = feed.map_or_else(|| vec![0; rows.len()], |feed| feed.batches(rows));
            let ranked = Vec::from_iter((0..rows.len()).map(|row| (batches[row], rank(table, row), row)));
            sorted_by(&ranked, Ord::cmp).into_iter().map(|(.., row)| rows[row].clone()).collect()
        };
        Case { tables: case.tables.iter().enumerate().map(reorder).collect(), ..*case }
    }

    pub fn shuffled(&self, case: &Case, random: &mut Random) -> Case {
        self.reordered(case, &mut |_, _| random.within(0..1 << 30).cast_signed())
    }

    pub fn reversed(&self, case: &Case) -> Case {
        self.reordered(case, &mut |_, row| -row.cast_signed())
    }
}

fn solution(exercise: &Exercise, wanted: Language) -> Result<Code<'_>> {
    let written = [(Language::Pyspark, &exercise.solution.pyspark), (Language::Sql, &exercise.solution.sql)];
    let all = written.into_iter().filter_map(|(language, source)| Some(Code { source: source.as_ref()?, language }));
    let best = all.filter(|code| !code.source.trim().is_empty()).max_by_key(|code| code.language == wanted);
    Ok(best.ok_or(ExerciseError::NoSolution)?)
}

/// The flags of a stream's losses and leaks.
fn harm(answer: &Answer) -> u8 {
    let run = answer.run();
    run.timeline.as_ref().map_or(0, |_| run.verdicts.flags.iter().fold(0, |all, flags| all | flags) & (LOST | LEAKED))
}

//! Which of the exercise's usual mistakes an answer makes, going by what it does and not by how it is written.

use super::answer::{Answer, Code, Inputs};
use super::compare::are_alike;
use super::marking::AnswerMistake;
use super::options::UsualMistake;
use super::trial::{Attempt, Trial};
use super::variants::variants;
use crate::error::Result;
use crate::work::pause;

pub async fn usual_mistake(attempt: Attempt<'_>, failed: &Trial, smallest: &Trial) -> Result<Option<AnswerMistake>> {
    let (problem, mut suspects) = (attempt.problem, Vec::new());
    for mistake in problem.exercise.mistakes.iter().flatten() {
        let trial = Attempt { code: code_of(mistake), ..attempt }.on(smallest.kind, smallest.case.clone()).await?;
        suspects.extend(trial.filter(|trial| trial.fault == smallest.fault).map(|_| mistake));
    }
    // The other order tells code that takes the first row from code that takes a wrong one.
    for case in [&smallest.case, &failed.case, &problem.reversed(&failed.case)] {
        suspects = alike(attempt.code, &suspects, &problem.inputs(case)).await?;
    }
    Ok(likeliest(attempt, &suspects).await?.map(|mistake| {
        AnswerMistake::new("usual", mistake.name.as_deref().unwrap_or("A common mistake"), mistake.says.clone())
    }))
}

/// On few rows many mistakes look alike. The one to name goes wrong with the code on most rows where either does.
async fn likeliest<'a>(attempt: Attempt<'_>, suspects: &[&'a UsualMistake]) -> Result<Option<&'a UsualMistake>> {
    let problem = attempt.problem;
    let mut tallies = Vec::from_iter(suspects.iter().map(|&mistake| Tally { mistake, together: 0, apart: 0 }));
    for variant in variants(problem).step_by(2).take_while(|_| !suspects.is_empty()) {
        pause("Naming the mistake", 0, 1).await;
        let inputs = problem.inputs(&variant.case);
        let (Some(expected), Ok(actual)) = (problem.expected(&inputs).await?, attempt.code.run(&inputs).await?) else {
            continue;
        };
        for tally in &mut tallies {
            if !gives(tally.mistake, &inputs, &actual).await? {
                tally.apart += 1;
            } else if !are_alike(&expected, &actual) {
                tally.together += 1;
            }
        }
    }
    let likely = tallies.into_iter().filter(|tally| tally.together >= 2 * tally.apart);
    Ok(likely.min_by_key(|tally| tally.apart).map(|tally| tally.mistake))
}

struct Tally<'a> {
    mistake: &'a UsualMistake,
    /// The variants on which it and the code give the same wrong rows.
    together: usize,
    /// Those on which they give different rows.
    apart: usize,
}

fn code_of(mistake: &UsualMistake) -> Code<'_> {
    Code { source: &mistake.code, language: mistake.language }
}

async fn gives(mistake: &UsualMistake, inputs: &Inputs, answer: &Answer) -> Result<bool> {
    Ok(code_of(mistake).run(inputs).await?.is_ok_and(|own| are_alike(&own, answer)))
}

/// The mistakes whose output for these inputs is the code's.
async fn alike<'a>(code: Code<'_>, mistakes: &[&'a UsualMistake], inputs: &Inputs) -> Result<Vec<&'a UsualMistake>> {
    let (Ok(actual), mut alike) = (code.run(inputs).await?, Vec::new()) else { return Ok(Vec::new()) };
    for &mistake in mistakes {
        if gives(mistake, inputs, &actual).await? {
            alike.push(mistake);
        }
    }
    Ok(alike)
}

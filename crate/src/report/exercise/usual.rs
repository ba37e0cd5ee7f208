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
    let mut others = variants(problem);
    while suspects.len() > 1
        && let Some(variant) = others.next()
    {
        pause("Naming the mistake", 0, 1).await;
        let closer = alike(attempt.code, &suspects, &problem.inputs(&variant.case)).await?;
        suspects = if closer.is_empty() { suspects } else { closer };
    }
    Ok(suspects.first().map(|mistake| {
        AnswerMistake::new("usual", mistake.name.as_deref().unwrap_or("A common mistake"), mistake.says.clone())
    }))
}

fn code_of(mistake: &UsualMistake) -> Code<'_> {
    Code { source: &mistake.code, language: mistake.language }
}

/// The mistakes whose output for these inputs is the code's.
async fn alike<'a>(code: Code<'_>, mistakes: &[&'a UsualMistake], inputs: &Inputs) -> Result<Vec<&'a UsualMistake>> {
    let (actual, mut alike) = (code.run(inputs).await?, Vec::new());
    for &mistake in mistakes {
        let is_alike = |own: Answer| actual.as_ref().is_ok_and(|actual| are_alike(&own, actual));
        if code_of(mistake).run(inputs).await?.is_ok_and(is_alike) {
            alike.push(mistake);
        }
    }
    Ok(alike)
}

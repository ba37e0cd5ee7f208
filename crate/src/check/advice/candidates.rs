//! Which columns identify a record. Being unique is not enough: in a file with duplicates the right key repeats,
//! and a measure can be unique by chance. So names and roles lead, and repeats only tip the scale.

use super::roles::{MESSAGE, Role};
use super::sample::Sample;
use super::with;
use crate::check::best;
use crate::table::name::{PARTY, RECORD};

const LISTED: usize = 4;
/// Bounds on the search: ids to pair up, columns to start a composite from and to add, and its length.
const IDS: usize = 6;
const SEEDS: usize = 3;
const PARTS: usize = 12;
const LONGEST: usize = 4;

/// Scores of the candidates that hold no id by name. An id's is from 2.1 to 3.7, less up to 2 for repeating.
const GRAIN: f64 = 2.0;
const WHOLE_ROW: f64 = 1.5;

/// The likeliest first, each with its columns ascending. The whole row is always one of them.
pub fn likely_keys(sample: &Sample, width: usize) -> Vec<Vec<usize>> {
    let mut scored = id_keys(sample);
    for grain in grains(sample) {
        if let Some(local) = on_the_calendar(sample, &grain) {
            scored.push((local, WHOLE_ROW + 0.1));
        }
        let score = GRAIN - 0.05 * grain.len() as f64;
        scored.push((grain, score));
    }
    let content: Vec<usize> =
        (0..width).filter(|&at| sample.columns.get(at).is_none_or(|column| !column.role.is_per_delivery())).collect();
    if !content.is_empty() && content.len() <= 2 * LONGEST {
        scored.push((content, WHOLE_ROW));
    }
    let whole_row: Vec<usize> = (0..width).collect();
    scored.push((whole_row.clone(), WHOLE_ROW));

    let mut keys: Vec<Vec<usize>> = Vec::new();
    for (key, _) in best(scored.into_iter(), 4 * LISTED, |(_, score)| *score) {
        if keys.len() < LISTED && !keys.contains(&key) {
            keys.push(key);
        }
    }
    // Listed so that it can be flagged.
    let delivery = sample.with_role(|role| role == Role::DeliveryId).first().map(|&column| vec![column]);
    for key in delivery.into_iter().chain([whole_row]) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

fn id_keys(sample: &Sample) -> Vec<(Vec<usize>, f64)> {
    let strength = |&id: &usize| {
        let name = &sample.columns[id].name;
        let by_name = match () {
            () if name.is("id key uuid guid pk") || name.has(RECORD) => 3.0,
            () if name.has(MESSAGE) => 2.2,
            () if name.has(PARTY) => 2.1,
            () => 2.5,
        };
        by_name + if id == 0 { 0.7 } else { 0.0 }
    };
    // With a column for versions, an id is expected to repeat.
    let has_versions = !sample.with_role(|role| matches!(role, Role::UpdateTime | Role::Version)).is_empty();
    let penalty = |repeats: f64| repeats * repeats * if has_versions { 1.0 } else { 2.0 };
    let alone = |id: &usize| strength(id) - penalty(sample.columns[*id].repeats);
    let ids = best(sample.with_role(|role| role == Role::Id).into_iter(), IDS, alone);

    let mut scored: Vec<_> = ids.iter().map(|id| (vec![*id], alone(id))).collect();
    for (index, a) in ids.iter().enumerate() {
        for b in &ids[..index] {
            // Two ids make a key where each repeats a lot and the pair hardly does, as an order's lines do.
            let (pair, apart) = (with(&[*a], *b), sample.columns[*a].repeats.min(sample.columns[*b].repeats));
            if apart >= 0.25
                && let together = sample.repeats(&pair)
                && together <= apart / 4.0
            {
                scored.push((pair, strength(a).max(strength(b)) + 0.1 - together));
            }
        }
    }
    scored
}

/// The fewest ids, labels and times that tell the rows apart about as well as all of their content does.
fn grains(sample: &Sample) -> Vec<Vec<usize>> {
    let mut parts = sample.with_role(|role| matches!(role, Role::Id | Role::Label | Role::Time));
    parts.truncate(PARTS);
    let enough = sample.repeats(&sample.with_role(|role| !role.is_per_delivery())) + 0.002;
    let grow = |&seed: &usize| {
        let (mut key, mut repeats) = (vec![seed], sample.columns[seed].repeats);
        while repeats > enough && key.len() < LONGEST {
            let wider = parts.iter().map(|&part| with(&key, part)).map(|key| (sample.repeats(&key), key));
            (repeats, key) = best(wider, 1, |(repeats, _)| -repeats).pop().filter(|(wider, _)| *wider < repeats)?;
        }
        let needs = |part: &usize| {
            let rest: Vec<usize> = key.iter().copied().filter(|other| other != part).collect();
            rest.is_empty() || sample.repeats(&rest) > enough
        };
        (repeats <= enough && key.iter().all(needs)).then_some(key)
    };
    parts.iter().take(SEEDS).filter_map(grow).collect()
}

/// The same key with the year, month, day and hour columns in place of its time.
fn on_the_calendar(sample: &Sample, grain: &[usize]) -> Option<Vec<usize>> {
    let calendar = sample.with_role(|role| role == Role::Calendar);
    let rest: Vec<usize> = grain.iter().copied().filter(|&part| !sample.columns[part].role.is_time()).collect();
    let is_dated = calendar.len() >= 3 && rest.len() < grain.len();
    is_dated.then(|| calendar.iter().fold(rest, |key, &part| with(&key, part)))
}

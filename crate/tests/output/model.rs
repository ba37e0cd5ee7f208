//! The counts against a plain model, which takes one key at a time.

use proptest::prelude::*;

use super::*;

/// A key of 0 is null. A value of 0 is filtered where there is a filter, and one of 1 is a delete.
type Row = [u8; 3];

#[derive(Debug, Clone, Copy)]
struct Job {
    is_ordered: bool,
    keeps_ties: bool,
    filters: bool,
    deletes: bool,
    passes_null_keys: bool,
}

impl Job {
    fn recipe(self) -> Value {
        latest(json!({
            "strategy": if self.is_ordered { "window" } else { "dropDuplicates" },
            "function": if self.keeps_ties { "rank" } else { "row_number" },
            "where": self.filters.then_some("v <> 0"),
            "deleteWhen": self.deletes.then_some("v = 1"),
            "nullKeys": if self.passes_null_keys { "keep" } else { "group" },
        }))
    }

    fn counts(self, input: &[Row], output: &[Row]) -> [usize; 5] {
        let [mut lost, mut leaked, mut wrong, mut missing] = [0; 4];
        for key in (0..5).filter(|&key| input.iter().any(|row| row[0] == key)) {
            let passes = key == 0 && self.passes_null_keys;
            let rivals = Vec::from_iter(input.iter().filter(|row| row[0] == key && !(self.filters && row[2] == 0)));
            let is_best = |row: &&Row| passes || !self.is_ordered || rivals.iter().all(|other| other[1] <= row[1]);
            let best = Vec::from_iter(rivals.iter().copied().filter(is_best));
            let right = Vec::from_iter(best.iter().copied().filter(|row| !(self.deletes && row[2] == 1)));
            let rows = Vec::from_iter(output.iter().filter(|row| row[0] == key));
            let strays = rows.iter().filter(|row| !right.contains(row)).count();
            let copies = |rows: &[&Row], row: &Row| rows.iter().filter(|&&other| other == row).count();
            let (least, most, seated) = if passes || self.is_ordered && self.keeps_ties {
                let is_seated = |&place: &usize| copies(&right[..=place], right[place]) <= copies(&rows, right[place]);
                (right.len(), right.len(), (0..right.len()).filter(is_seated).count())
            } else {
                let is_sure = !right.is_empty() && right.len() == best.len();
                (usize::from(is_sure), right.len().min(1), (rows.len() - strays).min(1))
            };
            let filled = most.min(seated + strays);
            leaked += rows.len() - filled;
            wrong += usize::from(most > 0 && rows.iter().any(|row| input.contains(row) && !right.contains(row)));
            match least.saturating_sub(filled) {
                short if passes => lost += short,
                short if rows.is_empty() => lost += short.min(1),
                short => missing += short,
            }
        }
        [lost, leaked, wrong, output.iter().filter(|row| !input.contains(row)).count(), missing]
    }
}

fn lines(rows: &[Row], suffix: &str) -> String {
    let key = |key: u8| if key == 0 { String::new() } else { format!("{key}{suffix}") };
    rows.iter().fold("id,at,v".into(), |all, &[id, at, v]| format!("{all} / {},{at}{suffix},{v}", key(id)))
}

proptest! {
    #![proptest_config(support::seeded(400))]

    #[test]
    fn counts_are_the_models(
        input in prop::collection::vec([0..4u8, 0..3, 0..4], 1..14),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 0..8),
        strays in prop::collection::vec([0..5u8, 0..3, 0..4], 0..2),
        starts_right: bool,
        suffix in prop::sample::select(vec!["", ".0"]),
        [is_ordered, keeps_ties, filters, deletes, passes_null_keys] in any::<[bool; 5]>(),
    ) {
        let job = Job { is_ordered, keeps_ties, filters, deletes, passes_null_keys };
        let run = run(&lines(&input, ""), job.recipe());
        let mut output = Vec::from_iter(run.verdicts.kept_rows().iter().map(|&row| input[row as usize]));
        prop_assert!(compare(&run, &lines(&output, suffix)).matches);
        output.retain(|_| starts_right);
        output.extend(picks.iter().map(|pick| *pick.get(&input)).chain(strays));
        prop_assert_eq!(super::counts(&compare(&run, &lines(&output, suffix))), job.counts(&input, &output));
    }
}

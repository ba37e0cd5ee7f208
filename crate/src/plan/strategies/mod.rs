//! A strategy is one file: its name and wording, its settings, and the steps that it lowers to.

pub mod anti_join;
pub mod drop_duplicates;
pub mod fill_gaps;
pub mod form;
pub mod group_by_first;
pub mod map_groups_with_state;
pub mod window;
pub mod within_watermark;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

use super::Step;
use super::lower::Bound;
use super::recipe::Recipe;
use crate::error::Result;
use form::Form;

/// In the order in which the page offers them.
pub static ALL: &[&Strategy] = &[
    &within_watermark::STRATEGY,
    &drop_duplicates::STRATEGY,
    &window::STRATEGY,
    &fill_gaps::STRATEGY,
    &group_by_first::STRATEGY,
    &map_groups_with_state::STRATEGY,
    &anti_join::STRATEGY,
];

#[derive(TS)]
#[ts(type = "string")]
pub struct Strategy {
    pub name: &'static str,
    pub form: Form,
    /// Adds its own settings from the first recipe, with their defaults, to the second, which has the shared ones.
    pub(super) resolve: fn(Recipe, Recipe) -> Recipe,
    pub(super) lower: fn(Bound) -> Result<Vec<Step>>,
}

#[cfg(feature = "full")]
impl Strategy {
    /// The kinds of step that it lowers to by default, with stand-ins for what it needs. Empty unless it is offered.
    pub fn outline(&'static self, table: &std::rc::Rc<crate::table::Table>, is_stream: bool) -> Vec<Step> {
        let is_offered = matches!(if is_stream { &self.form.stream } else { &self.form.batch }, form::Support::Offered);
        let recipe = &Recipe { timeout: Some("1 hour".into()), ..Recipe::new(self, Vec::new()) };
        let bound = Bound { recipe, table, processed: None, key: Default::default(), order: Vec::new() };
        (self.lower)(bound).ok().filter(|_| is_offered).unwrap_or_default()
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

impl Serialize for Strategy {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for &'static Strategy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        ALL.iter().copied().find(|strategy| strategy.name == name).ok_or_else(|| de::Error::custom(unknown(&name)))
    }
}

/// The page calls a strategy by its variants, so people write those too.
fn unknown(name: &str) -> String {
    let owner = ALL.iter().find_map(|strategy| {
        Some((strategy.name, strategy.form.variants.iter().find(|variant| variant.label == name)?.set.0))
    });
    let names = Vec::from_iter(ALL.iter().map(|strategy| strategy.name)).join(", ");
    match owner {
        Some((owner, settings)) => format!("unknown strategy `{name}`. Use the strategy \"{owner}\" with {settings}"),
        None => format!("unknown strategy `{name}`, expected one of {names}"),
    }
}

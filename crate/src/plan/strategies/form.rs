//! What a strategy takes. Recipes are checked against it, and the page draws its forms from it.

use serde::{Serialize, Serializer, ser};
use serde_json::Value;
use ts_rs::TS;

use crate::error::{Error, RecipeError};

#[derive(Serialize, TS)]
#[ts(rename = "StrategyForm")]
pub struct Form {
    pub label: &'static str,
    /// What it keeps, in a sentence.
    pub summary: &'static str,
    pub batch: Support,
    pub stream: Support,
    pub ordering: Need,
    pub watermark: Need,
    /// The table of processed ids. A stream can always start without one.
    pub processed: Need,
    /// Settings that are offered as strategies of their own, under their own labels. The first is the default.
    pub variants: &'static [Preset],
    pub controls: &'static [Control],
}

impl Form {
    /// What holds unless a strategy says otherwise.
    pub const PLAIN: Self = Self {
        label: "",
        summary: "",
        batch: Support::Offered,
        stream: Support::Offered,
        ordering: Need::Unused,
        watermark: Need::Optional,
        processed: Need::Unused,
        variants: &[],
        controls: &[],
    };
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", content = "why", rename_all = "camelCase")]
pub enum Support {
    Offered,
    /// It runs, but another strategy says the same more simply.
    Allowed,
    /// With Spark's reason, and what to use instead.
    Refused(&'static str),
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", content = "why", rename_all = "camelCase")]
pub enum Need {
    Unused,
    Optional,
    /// With the message for a recipe that lacks it.
    Required(&'static str),
}

impl Need {
    pub fn check(&self, setting: &str, is_met: bool) -> Result<(), Error> {
        match self {
            Self::Required(why) if !is_met => Err(RecipeError::Strategy(why).at(setting)),
            _ => Ok(()),
        }
    }
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(rename = "StrategyControl")]
pub enum Control {
    /// The first option is the default.
    Choice {
        label: &'static str,
        options: &'static [Preset],
    },
    Toggle {
        label: &'static str,
        setting: &'static str,
    },
    /// A length of time, which only a stream has. It starts at `initial`, or else left out, which means `unset`.
    Interval {
        label: &'static str,
        setting: &'static str,
        initial: Option<&'static str>,
        unset: Option<&'static str>,
    },
}

#[derive(Serialize, TS)]
#[ts(rename = "StrategyPreset")]
pub struct Preset {
    pub label: &'static str,
    #[ts(type = "Partial<Recipe>")]
    pub set: Settings,
    /// Whether it comes with an ordering, where that is optional.
    pub ordered: bool,
    /// What a heading says of a recipe with this choice.
    pub note: Option<&'static str>,
}

impl Preset {
    pub const fn new(label: &'static str, settings: &'static str) -> Self {
        Self { label, set: Settings(settings), ordered: false, note: None }
    }

    pub const fn noted(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }
}

/// Some fields of a recipe, as JSON.
pub struct Settings(pub &'static str);

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<Value>(self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

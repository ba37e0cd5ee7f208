//! Keeps the TypeScript types in step with the Rust ones: rewrites the file, and fails if that changed it.

use std::collections::BTreeMap;

use dedup_engine::plan::strategies;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations<'a>(&'a Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations<'_> {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(self.0));
            if self.1.insert(T::ident(self.0), declaration).is_some() {
                return;
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_generated_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations(&config, BTreeMap::new());
    declarations.visit::<dedup_engine::error::Failure>();
    declarations.visit::<strategies::form::Form>();
    declarations.visit::<dedup_engine::engine::batch::audit::AuditGroup>();
    let calls = dedup_engine::api::signatures(&config, &mut declarations).join("\n  ");
    let names = Vec::from_iter(strategies::ALL.iter().map(|strategy| format!("{:?}", strategy.name)));
    declarations.1.insert("Strategy".into(), format!("export type Strategy = {};\n", names.join(" | ")));
    let types = Vec::from_iter(declarations.1.into_values()).join("\n");
    keep_current("types", &format!("export interface Calls {{\n  {calls}\n}}\n\n{types}"));
}

#[test]
fn the_generated_catalogue_is_current() {
    let entry = |strategy: &&strategies::Strategy| {
        format!("  {}: {},\n", strategy.name, serde_json::to_string(&strategy.form).unwrap())
    };
    let entries: String = strategies::ALL.iter().map(entry).collect();
    let import = r#"import type { Strategy, StrategyForm } from "./types.generated.js";"#;
    keep_current(
        "catalogue",
        &format!("{import}\n\nexport const CATALOGUE: Record<Strategy, StrategyForm> = {{\n{entries}}};"),
    );
}

fn keep_current(name: &str, source: &str) {
    let source = format!("// Generated from the Rust source by `cargo test typescript::`.\n\n{source}");
    let source: String = source.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path = format!("{}/../www/engine/{name}.generated.ts", env!("CARGO_MANIFEST_DIR"));
    let was_current = std::fs::read_to_string(&path).is_ok_and(|old| old == source);
    if !was_current {
        std::fs::write(&path, source).unwrap();
    }
    assert!(was_current, "{path} was out of date and has been rewritten. Commit it.");
}

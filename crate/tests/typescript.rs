//! Keeps the TypeScript types in step with the Rust ones: rewrites the file, and fails if that changed it.

use std::collections::BTreeMap;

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
    declarations.visit::<dedup_engine::error::Error>();
    let calls = dedup_engine::api::signatures(&config, &mut declarations).join("\n  ");
    let types = Vec::from_iter(declarations.1.into_values()).join("\n");
    let source = format!(
        "// Generated from the Rust types by `cargo test --test typescript`.\n\nexport interface Calls {{\n  {calls}\n}}\n\n{types}"
    );
    let source: String = source.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../www/engine/types.generated.ts");
    let was_current = std::fs::read_to_string(path).is_ok_and(|old| old == source);
    if !was_current {
        std::fs::write(path, source).unwrap();
    }
    assert!(was_current, "{path} was out of date and has been rewritten. Commit it.");
}

//! A spelling of an object or array that is equal for equal values, whatever their spacing, escapes and member order.
//! It is never shown.

use std::borrow::Cow;

use super::cell::{has_escapes, unquoted};
use super::tree::{Node, Tree};

/// `raw` is valid JSON. `tree` only lends its memory.
pub fn canonical<'a>(raw: &'a str, tree: &mut Tree<'a>) -> Vec<u8> {
    let mut writer = Writer { spelled: Vec::with_capacity(raw.len() + 16), has_escapes: has_escapes(raw) };
    writer.write(tree.parse(raw).expect("it was checked when it was read"));
    writer.spelled
}

struct Writer {
    spelled: Vec<u8>,
    has_escapes: bool,
}

impl Writer {
    fn write(&mut self, node: Node) {
        match node.bracket() {
            Some(b'{') => {
                let mut members = Vec::from_iter(node.children().map(|it| (self.token(it.quoted_name()), it)));
                // Of repeated names the last counts.
                members.reverse();
                members.sort_by(|a, b| a.0.cmp(&b.0));
                members.dedup_by(|a, b| a.0 == b.0);
                self.list(*b"{}", members.into_iter());
            }
            Some(_) => self.list(*b"[]", node.children().map(|item| ("".into(), item))),
            None => self.spelled.extend(self.token(node.raw()).as_bytes()),
        }
    }

    fn list<'t, 'a: 't>(
        &mut self,
        [opener, closer]: [u8; 2],
        children: impl Iterator<Item = (Cow<'a, str>, Node<'t, 'a>)>,
    ) {
        self.spelled.push(opener);
        for (place, (name, child)) in children.enumerate() {
            self.spelled.extend((place > 0).then_some(b','));
            self.spelled.extend(name.as_bytes());
            self.spelled.push(b':');
            self.write(child);
        }
        self.spelled.push(closer);
    }

    #[inline(always)]
    fn token<'a>(&self, raw: &'a str) -> Cow<'a, str> {
        match self.has_escapes && raw.starts_with('"') {
            true => ["\"", &unquoted(raw).replace('"', "\"\""), "\""].concat().into(),
            false => raw.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn nested_values_are_equal_as_in_serde_json(
            members in prop::array::uniform2(prop::collection::vec(r#""(a|b|\\u0061)": ?(1|"1"|\[1, ?"\\""\])"#, 0..3)),
        ) {
            let [a, b] = members.map(|members| format!("{{{}}}", members.join(",")));
            let model = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
            let tree = &mut Tree::default();
            prop_assert_eq!(canonical(&a, tree) == canonical(&b, tree), model(&a) == model(&b));
        }
    }
}

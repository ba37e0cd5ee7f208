//! A spelling of an object or array that is equal for equal values, whatever their spacing, escapes and member order.
//! It is never shown.

use crate::values::json::cell::{has_escapes, unquoted};
use crate::values::json::tree::{Node, Tree};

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
            Some(b'{') => self.list(*b"{}", node.members().into_iter().map(|(_, member)| member)),
            Some(_) => self.list(*b"[]", node.children()),
            None => self.token(node.raw()),
        }
    }

    fn list<'t, 'a: 't>(&mut self, [opener, closer]: [u8; 2], children: impl Iterator<Item = Node<'t, 'a>>) {
        self.spelled.push(opener);
        for (place, child) in children.enumerate() {
            if place > 0 {
                self.spelled.push(b',');
            }
            self.token(child.quoted_name());
            self.spelled.push(b':');
            self.write(child);
        }
        self.spelled.push(closer);
    }

    fn token(&mut self, raw: &str) {
        match self.has_escapes && raw.starts_with('"') {
            true => self.spelled.extend(["\"", &unquoted(raw).replace('"', "\"\""), "\""].concat().as_bytes()),
            false => self.spelled.extend(raw.as_bytes()),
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

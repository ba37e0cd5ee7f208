use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

/// Keeps the few values used last. Each is as long as the table, so the count bounds the memory.
pub struct Cache<K, V>(RefCell<VecDeque<(K, Rc<V>)>>);

const KEPT: usize = 4;

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<Rc<V>> {
        let mut entries = self.0.borrow_mut();
        let position = entries.iter().position(|(known, _)| known == key)?;
        let entry = entries.remove(position)?;
        let value = entry.1.clone();
        entries.push_front(entry);
        Some(value)
    }

    pub fn put(&self, key: K, value: V) -> Rc<V> {
        let value = Rc::new(value);
        let mut entries = self.0.borrow_mut();
        entries.truncate(KEPT - 1);
        entries.push_front((key, value.clone()));
        value
    }
}

//! What is derived from a table, made once however many calls want it at the same time.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use async_lock::OnceCell;

use crate::error::Result;

/// At most one value of each type, made when it is first asked for. A list, so that it can grow while borrowed.
#[derive(Default)]
pub struct ByType(std::cell::OnceCell<(Box<dyn Any>, Box<Self>)>);

impl ByType {
    pub fn get<T: Any + Default>(&self) -> &T {
        let (value, rest) = self.0.get_or_init(|| (Box::<T>::default(), Box::default()));
        value.downcast_ref().unwrap_or_else(|| rest.get())
    }
}

type Slot<V> = Rc<OnceCell<Rc<V>>>;

/// Keeps the few values used last. Each is as long as the table, so the count bounds the memory.
pub struct Cache<K, V> {
    entries: RefCell<VecDeque<(K, Slot<V>)>>,
    kept: Cell<usize>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: RefCell::default(), kept: Cell::new(4) }
    }
}

impl<K, V> Cache<K, V> {
    /// Only as many as one job uses in turns.
    pub fn keep_fewer(&self) {
        self.kept.set(2);
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    /// Waits for a call that is already making the value, and takes over if that one fails or is cancelled.
    pub async fn get_or_make(&self, key: K, make: impl AsyncFnOnce() -> Result<V>) -> Result<Rc<V>> {
        self.slot(key).get_or_try_init(async || make().await.map(Rc::new)).await.cloned()
    }

    fn slot(&self, key: K) -> Slot<V> {
        let mut entries = self.entries.borrow_mut();
        let known = entries.iter().position(|(known, _)| *known == key).and_then(|place| entries.remove(place));
        let slot = known.map_or_else(Slot::default, |(_, slot)| slot);
        entries.truncate(self.kept.get() - 1);
        entries.push_front((key, slot.clone()));
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::FileError;
    use crate::work::{Polled, finish, pause, step};

    async fn slowly(cache: &Cache<(), u8>, value: Result<u8>) -> Option<u8> {
        let make = async || {
            pause("Making", 0, 1).await;
            value
        };
        cache.get_or_make((), make).await.ok().map(|value| *value)
    }

    #[test]
    fn a_second_call_waits_and_takes_over_only_if_it_must() {
        let failure = || Err(FileError::Empty.into());
        for (first_value, is_cancelled, expected) in [(Ok(1), false, 1), (Ok(1), true, 2), (failure(), false, 2)] {
            let cache = Cache::default();
            let [mut first, mut second] = [first_value, Ok(2)].map(|value| Box::pin(slowly(&cache, value)));
            assert_eq!(step(first.as_mut()), Polled::Paused);
            assert_eq!(step(second.as_mut()), Polled::Waiting);
            if !is_cancelled {
                finish(first.as_mut());
            }
            drop(first);
            assert_eq!(finish(second), Some(expected));
        }
    }
}

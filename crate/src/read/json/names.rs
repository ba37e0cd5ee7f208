//! Member names at every depth, as a tree. Each has a number, which is its place in the list.

use hashbrown::HashTable;

use crate::table::bytes::{hash_bytes, same_bytes};

/// The number of the outermost objects, which have no name.
pub const ROOT: u32 = 0;

/// More nested names than this, in one object's place or in all, are data such as ids.
const MOST_MEMBERS: u32 = 1 << 10;
const MOST_NAMES: usize = 1 << 14;

#[derive(Default)]
pub struct Name {
    pub text: Box<str>,
    pub parent: u32,
    members: u32,
    is_met: bool,
    /// Whether what lies inside must be read from this member's own text: it has been a string, which may hold JSON,
    /// or has come twice in one object, or has had too many names or levels.
    pub is_opaque: bool,
}

pub struct Names {
    pub list: Vec<Name>,
    numbers: HashTable<u32>,
    /// Those of sound rows, in the order in which they were met.
    pub met: Vec<u32>,
}

impl Default for Names {
    fn default() -> Self {
        Self { list: vec![Name { parent: u32::MAX, ..Name::default() }], numbers: HashTable::new(), met: Vec::new() }
    }
}

impl Names {
    pub fn get(&self, number: u32) -> &Name {
        &self.list[number as usize]
    }

    pub fn find(&self, parent: u32, text: &str) -> Option<u32> {
        let is_it = |name: &Name| name.parent == parent && same_bytes(name.text.as_bytes(), text.as_bytes());
        self.numbers.find(hash(parent, text), |&number| is_it(self.get(number))).copied()
    }

    pub fn add(&mut self, parent: u32, text: &str) -> u32 {
        let Self { list, numbers, .. } = self;
        let number = list.len() as u32;
        list[parent as usize].members += 1;
        list.push(Name { text: text.into(), parent, ..Name::default() });
        let hash_of = |&number: &u32| hash(list[number as usize].parent, &list[number as usize].text);
        numbers.insert_unique(hash_of(&number), number, hash_of);
        number
    }

    pub fn meet(&mut self, number: u32) {
        if !std::mem::replace(&mut self.list[number as usize].is_met, true) {
            self.met.push(number);
        }
    }

    #[inline(always)]
    pub fn make_opaque(&mut self, number: u32) {
        self.list[number as usize].is_opaque = true;
    }

    pub fn is_full(&self, parent: u32) -> bool {
        self.get(parent).members >= MOST_MEMBERS || self.list.len() >= MOST_NAMES
    }

    /// The members of `parent`, in the order in which they were met.
    pub fn members(&self, parent: u32) -> impl Iterator<Item = u32> {
        self.met.iter().copied().filter(move |&number| self.get(number).parent == parent)
    }
}

#[inline(never)]
fn hash(parent: u32, text: &str) -> u64 {
    u64::from(hash_bytes(parent, text.as_bytes())) * (1 << 32 | 1)
}

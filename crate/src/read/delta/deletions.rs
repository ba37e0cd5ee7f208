//! Deletion vectors: the rows of a live file that are no longer in the table.

use hashbrown::HashMap;
use roaring::{RoaringBitmap, RoaringTreemap};
use serde_json::Value;

use super::Contents;
use super::log::decoded;
use crate::error::{Error, FormatError, Result};
use crate::read::Source;
use crate::read::folder::names::joined;

/// The first bytes of each way to lay out a vector.
const PORTABLE: [u8; 4] = 1_681_511_377u32.to_le_bytes();
const NATIVE: [u8; 4] = 1_681_511_376u32.to_be_bytes();
/// The length of a UUID in Z85.
const ID_LENGTH: usize = 20;

fn damaged(cause: &str) -> Error {
    FormatError::Damaged { format: "deletion vector", cause: cause.into() }.into()
}

/// The files that have been opened. One holds the vectors of many data files.
#[derive(Default)]
pub struct Vectors(HashMap<String, Source>);

impl Vectors {
    pub async fn rows(&mut self, descriptor: &Value, contents: &mut Contents) -> Result<RoaringTreemap> {
        let place = descriptor["pathOrInlineDv"].as_str().unwrap_or_default();
        let bytes = match descriptor["storageType"].as_str() {
            Some("i") => z85::decode(place).map_err(|_| damaged("it is not Z85"))?,
            Some("p") => self.stored(decoded(place), descriptor, contents).await?,
            _ => {
                self.stored(relative_path(place).ok_or_else(|| damaged("it has no name"))?, descriptor, contents)
                    .await?
            }
        };
        let rows = positions(&bytes).filter(|rows| descriptor["cardinality"] == rows.len());
        rows.ok_or_else(|| damaged("it doesn't hold the rows that the log counts"))
    }

    /// In its file, a vector lies between its size and its checksum.
    async fn stored(&mut self, path: String, descriptor: &Value, contents: &mut Contents) -> Result<Vec<u8>> {
        if !self.0.contains_key(&path) {
            self.0.insert(path.clone(), contents.take(&path, None).await?.source());
        }
        let start = descriptor["offset"].as_u64().unwrap_or(1).saturating_add(4);
        let end = start.saturating_add(descriptor["sizeInBytes"].as_u64().unwrap_or(0)).saturating_add(4);
        let bytes = self.0[&path].read(start..end)?;
        let whole =
            bytes.split_last_chunk::<4>().filter(|(vector, sum)| crc32fast::hash(vector).to_be_bytes() == **sum);
        Ok(whole.ok_or_else(|| damaged("its checksum differs"))?.0.to_vec())
    }
}

/// The log names a vector's file by a folder and a UUID.
fn relative_path(place: &str) -> Option<String> {
    let (folder, id) = place.split_at_checked(place.len().checked_sub(ID_LENGTH)?)?;
    let id = uuid::Uuid::from_slice(&z85::decode(id).ok()?).ok()?;
    Some(joined(folder, &format!("deletion_vector_{id}.bin")))
}

fn positions(bytes: &[u8]) -> Option<RoaringTreemap> {
    match bytes.split_first_chunk::<4>()? {
        (&PORTABLE, rest) => RoaringTreemap::deserialize_from(rest).ok(),
        // A count of bitmaps, then each after its size. No file has the rows for more than one.
        (&NATIVE, [0, 0, 0, 1, _, _, _, _, rest @ ..]) => {
            Some(RoaringTreemap::from_bitmaps([(0, RoaringBitmap::deserialize_from(rest).ok()?)]))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_of_the_protocol_read_as_it_says() {
        let inline = z85::decode("wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L").unwrap();
        assert_eq!(Vec::from_iter(positions(&inline).unwrap()), [3, 4, 7, 11, 18, 29]);
        let path = relative_path("ab^-aqEH.-t@S}K{vb[*k^").unwrap();
        assert_eq!(path, "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin");
    }
}

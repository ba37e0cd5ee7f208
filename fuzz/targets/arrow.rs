//! Arrow IPC. A library may panic while the file opens, which the client reports as a damaged file. Our own code may
//! not, and nothing may once the table is open.
#![no_main]

use std::panic;

use dedup_engine::read::{arrow::ipc, limits::Budget};
use dedup_engine::work::finish;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(|info| {
        if info.location().is_some_and(|location| location.file().contains("crate/src")) {
            eprintln!("{info}");
            std::process::abort();
        }
    }));
    let opened = panic::catch_unwind(|| finish(ipc::read(bytes.into(), &mut Budget::default())));
    panic::set_hook(abort);
    let Ok(Ok(table)) = opened else { return };
    for field in &table.fields {
        for row in 0..table.rows.min(64) {
            assert_eq!(field.cells.text(row).is_none(), field.cells.value(row).is_null());
        }
    }
});

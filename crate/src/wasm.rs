//! The only module that knows JavaScript: a handle on a session, and on each call in progress.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;

use js_sys::{Array, Function, Uint8Array, Uint32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::api::{Argument, Id, Offered, Reply, Session};
use crate::error::{Error, Failure, Result};
use crate::work::{self, Polled};

thread_local! {
    static LAST_PANIC: RefCell<Option<String>> = RefCell::default();
}

/// A panic reaches JavaScript as a bare trap; this is its message. Running out of memory leaves none.
#[wasm_bindgen(js_name = lastPanic)]
pub fn last_panic() -> Option<String> {
    LAST_PANIC.take()
}

/// A call that meets a cell that can't be read ends in a trap too. This is its error.
#[wasm_bindgen(js_name = lastFailure)]
pub fn last_failure() -> JsValue {
    #[cfg(feature = "full")]
    if let Some(error) = crate::error::abandoned_for() {
        return error.into();
    }
    JsValue::UNDEFINED
}

/// A `Blob` or, where a worker can't read one while it waits, a function from a start and an end to those bytes.
#[cfg(feature = "full")]
struct HostFile(JsValue);

#[cfg(feature = "full")]
#[wasm_bindgen]
extern "C" {
    /// That function.
    type RangeReader;

    #[wasm_bindgen(method)]
    fn announce(this: &RangeReader, start: f64, end: f64);
}

#[cfg(feature = "full")]
impl crate::read::Host for HostFile {
    fn read(&self, range: std::ops::Range<u64>) -> Option<bytes::Bytes> {
        let (start, end) = (range.start as f64, range.end as f64);
        let bytes: Uint8Array = match self.0.dyn_ref::<Function>() {
            Some(read) => read.call2(&JsValue::NULL, &JsValue::from(start), &JsValue::from(end)).ok()?.unchecked_into(),
            None => {
                let part = self.0.unchecked_ref::<web_sys::Blob>().slice_with_f64_and_f64(start, end).ok()?;
                Uint8Array::new(&web_sys::FileReaderSync::new().ok()?.read_as_array_buffer(&part).ok()?.into())
            }
        };
        Some(bytes.to_vec().into())
    }

    fn announce(&self, range: std::ops::Range<u64>) {
        if self.0.is_function() {
            self.0.unchecked_ref::<RangeReader>().announce(range.start as f64, range.end as f64);
        }
    }
}

impl Reply for JsValue {
    fn plain(value: &impl Serialize) -> Self {
        value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).expect("a reply is plain data")
    }

    fn rows(rows: Vec<u32>) -> Self {
        Uint32Array::from(&rows[..]).into()
    }

    fn file(parts: Vec<Vec<u8>>) -> Self {
        parts.into_iter().map(|part| Uint8Array::from(&part[..])).collect::<Array>().into()
    }
}

/// Errors are thrown as plain objects, unlike a trap.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        Self::plain(&Failure::from(&error))
    }
}

fn argument(value: JsValue) -> Argument {
    serde_wasm_bindgen::from_value(value).unwrap_or_default()
}

#[wasm_bindgen]
pub struct Engine(Rc<Session>);

#[wasm_bindgen]
impl Engine {
    pub fn create() -> Self {
        std::panic::set_hook(Box::new(|panic| LAST_PANIC.set(Some(panic.to_string()))));
        Self(Rc::default())
    }

    /// Answers whether the file is to be streamed. `head()` gives its first bytes, and `host` is as in `HostFile`.
    #[wasm_bindgen(js_name = beginFile)]
    #[cfg_attr(not(feature = "full"), expect(unused_variables))]
    pub fn begin_file(
        &self,
        table: Id,
        name: String,
        size: f64,
        head: &Function,
        host: JsValue,
        options: JsValue,
    ) -> Result<bool> {
        let head =
            || head.call0(&JsValue::NULL).map(|head| head.unchecked_into::<Uint8Array>().to_vec()).unwrap_or_default();
        let file = Offered {
            name,
            size: size as u64,
            head: &head,
            #[cfg(feature = "full")]
            host: (!host.is_undefined()).then(|| Box::new(HostFile(host)) as Box<dyn crate::read::Host>),
        };
        self.0.begin_file(table, file, &argument(options))
    }

    /// Copies straight into the file's own buffer.
    #[wasm_bindgen(js_name = extendFile)]
    pub fn extend_file(&self, table: Id, file: usize, chunk: &Uint8Array) {
        self.0.extend_file(table, file, |file| file.extend(chunk.length() as usize, |room| chunk.copy_to_uninit(room)));
    }

    pub fn start(&self, name: String, args: &Array) -> Call {
        let (session, args) = (self.0.clone(), Vec::from_iter(args.iter().map(argument)));
        Call(Box::pin(async move { session.call(&name, &args).await }))
    }
}

/// Freeing a call before its end cancels it.
#[wasm_bindgen]
pub struct Call(Pin<Box<dyn Future<Output = Result<JsValue>>>>);

#[wasm_bindgen]
impl Call {
    /// Runs one slice. Returns the reply in an array or, until there is one, whether the call is waiting for another.
    #[wasm_bindgen(unchecked_return_type = "[unknown] | boolean")]
    pub fn step(&mut self) -> Result<JsValue> {
        Ok(match work::step(self.0.as_mut()) {
            Polled::Done(reply) => Array::of1(&reply?).into(),
            step => matches!(step, Polled::Waiting).into(),
        })
    }

    pub fn stage(&self) -> String {
        work::progress().stage.into()
    }

    pub fn fraction(&self) -> f64 {
        work::progress().fraction
    }
}

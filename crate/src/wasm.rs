//! The only module that knows JavaScript: a handle on a session, and on each call in progress.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;

use js_sys::{Array, Uint8Array, Uint32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::api::{Argument, Id, Reply, Session};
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

    #[wasm_bindgen(js_name = beginFile)]
    pub fn begin_file(&self, table: Id, name: String, size: f64, head: &[u8], options: JsValue) -> Result<()> {
        let file = crate::api::Offered {
            name,
            size: size as u64,
            head: &|| head.to_vec(),
            #[cfg(feature = "full")]
            host: None,
        };
        self.0.begin_file(table, file, &argument(options)).map(drop)
    }

    /// Copies straight into the file's own buffer.
    #[wasm_bindgen(js_name = extendFile)]
    pub fn extend_file(&self, table: Id, chunk: &Uint8Array) {
        self.0.extend_file(table, usize::MAX, |file| {
            file.extend(chunk.length() as usize, |room| chunk.copy_to_uninit(room))
        });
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

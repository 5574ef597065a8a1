//! Work that runs in the background, and starts again when what it depends on changes.

use std::pin::Pin;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, AbortSignal};
use yew::prelude::*;

use crate::bridge::{Failure, from_js, page};
use crate::shared::Shared;

/// From this many bytes of input, work waits for a pause in the typing.
const LARGE_INPUT: usize = 100_000;

#[derive(Clone, PartialEq, Deserialize)]
pub struct Progress {
    pub phase: String,
    pub pass: Option<String>,
    pub step: Option<usize>,
    pub steps: Option<usize>,
}

/// Stops and watches calls to workers.
#[derive(Clone)]
pub struct Control {
    signal: AbortSignal,
    /// The package's `Control`.
    pub js: JsValue,
}

impl Control {
    fn new(signal: AbortSignal, on_progress: Callback<Progress>) -> Self {
        let listener =
            Closure::<dyn Fn(JsValue)>::new(move |it| from_js(it).into_iter().for_each(|it| on_progress.emit(it)));
        let js = js_sys::Object::new().into();
        for (key, value) in [("signal", signal.clone().into()), ("onProgress", listener.into_js_value())] {
            js_sys::Reflect::set(&js, &key.into(), &value).expect("a plain object takes any field");
        }
        Self { signal, js }
    }

    pub async fn wait(&self, milliseconds: u32) -> Result<(), Failure> {
        page::sleep(milliseconds).await;
        if self.signal.aborted() { Err(Failure::new("cancelled")) } else { Ok(()) }
    }

    /// Waits for more typing, if the input is too large to be worked on at each key.
    pub async fn settle(&self, input_size: usize) -> Result<(), Failure> {
        if input_size < LARGE_INPUT { Ok(()) } else { self.wait(250).await }
    }
}

/// What a task has come to.
pub struct Task<T> {
    /// The last result. It stays through later runs and failures, so that the page does not flicker.
    pub value: Option<Shared<T>>,
    /// Why the last finished run failed.
    pub failure: Option<Shared<Failure>>,
    pub is_busy: bool,
    pub progress: Option<Progress>,
}

impl<T> Task<T> {
    /// The result, if it is for what the task depends on now.
    pub fn current(&self) -> Option<&Shared<T>> {
        self.value.as_ref().filter(|_| !self.is_busy && self.failure.is_none())
    }
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { value: None, failure: None, is_busy: false, progress: None }
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), failure: self.failure.clone(), progress: self.progress.clone(), ..*self }
    }
}

impl<T> PartialEq for Task<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.value, &self.failure, self.is_busy, &self.progress)
            == (&other.value, &other.failure, other.is_busy, &other.progress)
    }
}

/// A run, which is cancelled when it is dropped.
struct Run(AbortController);

impl Drop for Run {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs what `start` gives for each new value of `inputs`. If it gives nothing, the task has no result.
#[hook]
pub fn use_task<I, T, S, F>(inputs: I, start: S) -> Task<T>
where
    I: Clone + PartialEq + 'static,
    T: 'static,
    S: FnOnce(I, Control) -> Option<F>,
    F: Future<Output = Result<T, Failure>> + 'static,
{
    let (task, refresh) = (use_mut_ref(Task::<T>::default), use_force_update());
    let run = use_mut_ref(|| None::<(I, Run)>);
    // It starts while rendering, so that no frame shows an old result as if it were current.
    if run.borrow().as_ref().is_none_or(|(old, _)| *old != inputs) {
        let controller = AbortController::new().expect("browsers have AbortController");
        let signal = controller.signal();
        run.replace(Some((inputs.clone(), Run(controller))));
        let on_progress = Callback::from({
            let (task, refresh) = (std::rc::Rc::downgrade(&task), refresh.clone());
            move |progress: Progress| {
                // A short task has nothing to show but phases, and rendering those would only slow it down.
                if let Some(task) =
                    task.upgrade().filter(|task| progress.pass.is_some() || task.borrow().progress.is_some())
                {
                    task.borrow_mut().progress = Some(progress);
                    refresh.force_update();
                }
            }
        });
        if let Some(work) = start(inputs, Control::new(signal.clone(), on_progress)) {
            let (task, work): (_, Pin<Box<dyn Future<Output = _>>>) = (task.clone(), Box::pin(work));
            task.replace_with(|old| Task { is_busy: true, progress: None, ..old.clone() });
            spawn_local(async move {
                let result = work.await;
                if !signal.aborted() {
                    task.replace_with(|old| match result {
                        Ok(value) => Task { value: Some(value.into()), ..Task::default() },
                        Err(failure) => {
                            Task { value: old.value.take(), failure: Some(failure.into()), ..Task::default() }
                        }
                    });
                    refresh.force_update();
                }
            });
        } else {
            task.take();
        }
    }
    task.borrow().clone()
}

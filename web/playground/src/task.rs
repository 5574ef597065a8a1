//! Work that runs in the background, and starts again when what it depends on changes.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortController, AbortSignal};
use yew::prelude::*;

use crate::bridge::{Failure, from_js, loading, page};
use crate::shared::Shared;

/// From this many characters of input, work waits for a pause in the typing.
const LARGE_INPUT: usize = 100_000;
/// From this many milliseconds, a task is slow.
const PATIENCE: u32 = 100;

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
    /// Whether it has been busy for long enough to show that. Painting it sooner would only slow quick work down.
    pub is_slow: bool,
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
        Self { value: None, failure: None, is_busy: false, is_slow: false, progress: None }
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), failure: self.failure.clone(), progress: self.progress.clone(), ..*self }
    }
}

impl<T> PartialEq for Task<T> {
    fn eq(&self, other: &Self) -> bool {
        (&self.value, &self.failure, self.is_busy, self.is_slow, &self.progress)
            == (&other.value, &other.failure, other.is_busy, other.is_slow, &other.progress)
    }
}

/// A run, which is cancelled when it is dropped.
struct Run(AbortController);

impl Drop for Run {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs what `start` gives for each new value of `inputs`, and again after a failed download. If it gives nothing, the
/// task has no result.
#[hook]
pub fn use_task<I, T, S, F>(inputs: I, start: S) -> Task<T>
where
    I: Clone + PartialEq + 'static,
    T: 'static,
    S: FnOnce(I, Control) -> Option<F>,
    F: Future<Output = Result<T, Failure>> + 'static,
{
    let (runner, refresh) = (use_memo((), |()| Runner::<T>::default()), use_force_update());
    let (last, run) = (use_mut_ref(|| None::<I>), use_mut_ref(|| None::<Run>));
    // It starts while rendering, so that no frame shows an old result as if it were current.
    if runner.is_due.take() || last.borrow().as_ref() != Some(&inputs) {
        last.replace(Some(inputs.clone()));
        let control = runner.begin(&run, refresh.clone());
        let signal = control.signal.clone();
        runner.clone().follow(start(inputs, control).map(|work| Box::pin(work) as Work<T>), signal, refresh);
    }
    runner.task.borrow().clone()
}

type Work<T> = Pin<Box<dyn Future<Output = Result<T, Failure>>>>;

/// What [`use_task`] keeps between renderings.
struct Runner<T> {
    task: RefCell<Task<T>>,
    /// How many downloads have failed in a row.
    failures: Cell<u32>,
    /// Whether it is time for another attempt.
    is_due: Cell<bool>,
}

impl<T> Default for Runner<T> {
    fn default() -> Self {
        Self { task: RefCell::default(), failures: Cell::new(0), is_due: Cell::new(false) }
    }
}

impl<T: 'static> Runner<T> {
    /// Cancels the run before.
    fn begin(self: &Rc<Self>, run: &RefCell<Option<Run>>, refresh: UseForceUpdateHandle) -> Control {
        let controller = AbortController::new().expect("browsers have AbortController");
        let (signal, this) = (controller.signal(), Rc::downgrade(self));
        run.replace(Some(Run(controller)));
        let on_progress = move |progress: Progress| {
            let Some(this) = this.upgrade() else { return };
            let mut task = this.task.borrow_mut();
            // Phases alone are not worth showing.
            if progress.pass.is_some() || task.progress.is_some() {
                task.progress = Some(progress);
                let is_shown = task.is_slow;
                drop(task);
                is_shown.then(|| refresh.force_update());
            }
        };
        Control::new(signal, on_progress.into())
    }

    async fn watch(self: Rc<Self>, signal: AbortSignal, refresh: UseForceUpdateHandle) {
        page::sleep(PATIENCE).await;
        if !signal.aborted() && self.task.borrow().is_busy {
            self.task.borrow_mut().is_slow = true;
            refresh.force_update();
        }
    }

    fn follow(self: Rc<Self>, work: Option<Work<T>>, signal: AbortSignal, refresh: UseForceUpdateHandle) {
        let Some(work) = work else { return drop(self.task.take()) };
        self.task.replace_with(|old| Task { is_busy: true, progress: None, ..old.clone() });
        spawn_local(self.clone().watch(signal.clone(), refresh.clone()));
        spawn_local(async move {
            let result = work.await;
            if signal.aborted() {
                return;
            }
            let is_transient = result.as_ref().is_err_and(Failure::is_transient);
            self.failures.set(if is_transient { self.failures.get() + 1 } else { 0 });
            self.task.replace_with(|old| match result {
                Ok(value) => Task { value: Some(value.into()), ..Task::default() },
                Err(failure) => Task { value: old.value.take(), failure: Some(failure.into()), ..Task::default() },
            });
            refresh.force_update();
            if is_transient {
                loading::before_retry(self.failures.get()).await;
                if !signal.aborted() {
                    self.is_due.set(true);
                    refresh.force_update();
                }
            }
        });
    }
}

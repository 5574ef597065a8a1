//! State that outlives its component, such as a search that is still there after a visit to another tab.

use std::any::Any;
use std::cell::RefCell;

use yew::prelude::*;

use crate::shared::Shared;

/// The values by their names. Whoever provides this as a context decides how long they last.
pub type Kept = Shared<RefCell<Vec<(&'static str, Box<dyn Any>)>>>;

/// Like `use_state`, but it begins with the value that was last there under `name`.
#[hook]
pub fn use_kept<T: Clone + Default + 'static>(name: &'static str) -> UseStateHandle<T> {
    let kept = use_context::<Kept>().expect("the workspace keeps state");
    let last = kept.borrow_mut().extract_if(.., |it| it.0 == name).next();
    let state = use_state(|| last.and_then(|it| it.1.downcast().ok()).map_or_else(T::default, |value| *value));
    kept.borrow_mut().push((name, Box::new(T::clone(&state))));
    state
}

//! Pans and zooms a drawing, by mouse, touch and keyboard.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::use_size;
use crate::bridge::helpers::Pair;

const KEY_STEP: f64 = 60.0;
const ZOOM_STEP: f64 = 1.25;
/// Below this, text cannot be read, so a drawing does not start smaller.
const LEGIBLE: f64 = 0.6;

/// Where the drawing's corner is in the frame, and its scale.
#[derive(Clone, Copy, PartialEq)]
struct Camera {
    corner: Pair,
    scale: f64,
}

impl Camera {
    /// As much of the drawing as fits at `least` scale, with the point `focus` in view.
    fn fitting(drawing: Pair, frame: Pair, focus: Pair, least: f64) -> Self {
        let scale = (frame.0 / drawing.0).min(frame.1 / drawing.1).clamp(least, 1.0);
        let place = |drawing: f64, frame: f64, focus: f64| match frame - drawing * scale {
            room @ 0.0.. => room / 2.0,
            lack => (frame / 2.0 - focus * scale).max(lack).min(0.0),
        };
        Self { corner: (place(drawing.0, frame.0, focus.0), place(drawing.1, frame.1, focus.1)), scale }
    }

    /// Whether a good part of a box is in the frame.
    fn shows(self, [centre, size]: [Pair; 2], frame: Pair) -> bool {
        let overlaps = |corner: f64, centre: f64, size: f64, frame: f64| {
            let (middle, half) = (corner + centre * self.scale, size * self.scale / 2.0);
            (middle + half).min(frame) - (middle - half).max(0.0) >= half.min(KEY_STEP)
        };
        overlaps(self.corner.0, centre.0, size.0, frame.0) && overlaps(self.corner.1, centre.1, size.1, frame.1)
    }

    fn panned(self, (x, y): Pair) -> Self {
        Self { corner: (self.corner.0 + x, self.corner.1 + y), ..self }
    }

    fn zoomed(self, factor: f64, (x, y): Pair) -> Self {
        let scale = (self.scale * factor).clamp(0.02, 4.0);
        let factor = scale / self.scale;
        Self { corner: (x + (self.corner.0 - x) * factor, y + (self.corner.1 - y) * factor), scale }
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub size: Pair,
    /// The point to show first.
    pub focus: Pair,
    /// The centre and the size of each thing that there is to see.
    pub boxes: Vec<[Pair; 2]>,
    /// While this stays the same, the camera stays where it was put, unless a new drawing has nothing there.
    pub subject: String,
    pub children: Html,
}

#[component]
pub fn Canvas(&Props { size, focus, ref boxes, ref subject, ref children }: &Props) -> Html {
    let (node, refresh) = (use_node_ref(), use_force_update());
    let frame = use_size(&node);
    let moved = use_memo(subject.clone(), |_| std::cell::Cell::new(None));
    use_memo(boxes.clone(), |boxes| {
        moved.set(moved.get().filter(|it: &Camera| boxes.iter().any(|&node| it.shows(node, frame))))
    });
    let pointers = use_mut_ref(Vec::<(i32, Pair)>::new);
    let first = Camera::fitting(size, frame, focus, LEGIBLE);
    let Camera { corner, scale } = moved.get().unwrap_or(first);
    let steer = Rc::new(move |change: &dyn Fn(Camera) -> Camera| {
        moved.set(Some(change(moved.get().unwrap_or(first))));
        refresh.force_update();
    });
    let position = {
        let node = node.clone();
        move |event: &MouseEvent| {
            let (left, top) = node
                .cast::<Element>()
                .map(|it| it.get_bounding_client_rect())
                .map_or((0.0, 0.0), |it| (it.left(), it.top()));
            (f64::from(event.client_x()) - left, f64::from(event.client_y()) - top)
        }
    };
    let (centre, whole) = ((frame.0 / 2.0, frame.1 / 2.0), Camera::fitting(size, frame, focus, 0.0));

    let onpointerdown = {
        let (pointers, position, node) = (pointers.clone(), position.clone(), node.clone());
        move |event: PointerEvent| {
            if let Some(element) = node.cast::<Element>().filter(|_| event.button() == 0) {
                _ = element.set_pointer_capture(event.pointer_id());
                pointers.borrow_mut().push((event.pointer_id(), position(&event)));
            }
        }
    };
    let onpointermove = {
        let (pointers, position, steer) = (pointers.clone(), position.clone(), steer.clone());
        move |event: PointerEvent| {
            let mut pointers = pointers.borrow_mut();
            let Some(index) = pointers.iter().position(|it| it.0 == event.pointer_id()) else { return };
            let new = position(&event);
            let old = std::mem::replace(&mut pointers[index].1, new);
            match pointers.iter().find(|it| it.0 != event.pointer_id()) {
                Some(&(_, other)) => {
                    let distance = |point: Pair| (point.0 - other.0).hypot(point.1 - other.1).max(1.0);
                    steer(&|camera| camera.zoomed(distance(new) / distance(old), other));
                }
                None => steer(&|camera| camera.panned((new.0 - old.0, new.1 - old.1))),
            }
        }
    };
    let release =
        Callback::from(move |event: PointerEvent| pointers.borrow_mut().retain(|it| it.0 != event.pointer_id()));
    let onwheel = {
        let steer = steer.clone();
        move |event: WheelEvent| {
            event.prevent_default();
            // A pinch on a touchpad comes as a wheel with the control key, in much smaller steps.
            let rate = if event.ctrl_key() { 0.01 } else { 0.002 };
            steer(&|camera| camera.zoomed((-event.delta_y() * rate).clamp(-0.4, 0.4).exp(), position(&event)));
        }
    };
    let onkeydown = {
        let steer = steer.clone();
        move |event: KeyboardEvent| {
            match event.key().as_str() {
                _ if event.ctrl_key() || event.meta_key() => return,
                "ArrowLeft" => steer(&|camera| camera.panned((KEY_STEP, 0.0))),
                "ArrowRight" => steer(&|camera| camera.panned((-KEY_STEP, 0.0))),
                "ArrowUp" => steer(&|camera| camera.panned((0.0, KEY_STEP))),
                "ArrowDown" => steer(&|camera| camera.panned((0.0, -KEY_STEP))),
                "+" | "=" => steer(&|camera| camera.zoomed(ZOOM_STEP, centre)),
                "-" => steer(&|camera| camera.zoomed(1.0 / ZOOM_STEP, centre)),
                "0" => steer(&|_| whole),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let zoom = |factor: Option<f64>| {
        let steer = steer.clone();
        Some(Callback::from(move |_| steer(&|camera| factor.map_or(whole, |factor| camera.zoomed(factor, centre)))))
    };
    html! {
        <div class="canvas">
            <div ref={node} class="viewport" role="application" aria-label="Graph. Arrow keys pan, plus and minus zoom, and 0 shows all."
                tabindex="0" {onpointerdown} {onpointermove} onpointerup={&release} onpointercancel={release} {onwheel} {onkeydown}>
                <div class="camera" style={format!("transform: translate({:.0}px, {:.0}px) scale({scale:.4})", corner.0, corner.1)}>
                    {children.clone()}
                </div>
            </div>
            <div class="zoom">
                {icon_button(Icon::Plus, "Zoom in", zoom(Some(ZOOM_STEP)))}
                {icon_button(Icon::Minus, "Zoom out", zoom(Some(1.0 / ZOOM_STEP)))}
                {icon_button(Icon::Fit, "Show all", zoom(None))}
            </div>
        </div>
    }
}

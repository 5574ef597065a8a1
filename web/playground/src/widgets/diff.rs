//! Two versions of IR, side by side or unified. Only the rows in view are rendered.

use std::cell::Cell;
use std::ops::Range;

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::{aria, code, use_shortcuts, use_size};
use crate::bridge::lines::{Area, use_lines};
use crate::bridge::{Failure, helpers};
use crate::shared::Shared;
use crate::state::Hiding;
use crate::task::Control;
use crate::text::diff::{Row, Side};
use crate::text::excerpt::{Excerpt, LONGEST_LINE};

/// As in `css/diff.css`.
const ROW_HEIGHT: f64 = 20.0;
/// How many rows are rendered beyond each edge.
const MARGIN: usize = 16;

pub struct Comparison {
    pub sides: [Side; 2],
    pub rows: Vec<Row>,
    hiding: Hiding,
    /// The bytes of each line of each side.
    lines: [Vec<Range<usize>>; 2],
}

impl Comparison {
    pub async fn new(sides: [Side; 2], hiding: Hiding, control: &Control) -> Result<Self, Failure> {
        let rows = helpers::align(&sides, hiding, control).await?;
        let lines = sides.each_ref().map(|side| {
            let start = |line: &str| line.as_ptr().addr() - side.text.as_ptr().addr();
            side.text.lines().map(|line| start(line)..start(line) + line.len()).collect()
        });
        Ok(Self { sides, rows, hiding, lines })
    }

    pub fn line(&self, side: usize, line: usize) -> String {
        self.hiding.apply(&self.sides[side].text[self.lines[side][line].clone()]).unwrap_or_default().into_owned()
    }

    /// The line of one side of a row, and what is shown of it.
    fn excerpt(&self, row: Row, side: usize) -> Option<(String, Excerpt)> {
        let text = self.line(side, row.lines[side]?);
        let excerpt = match row.is_same {
            true => Excerpt::unchanged(&text),
            false => Excerpt::changed(&text, row.lines[1 - side].map(|line| self.line(1 - side, line)).as_deref()),
        };
        Some((text, excerpt))
    }

    fn columns(&self, row: Row, side: usize) -> usize {
        match row.lines[side].map_or(0, |line| self.lines[side][line].len()) {
            length if row.is_same || length <= LONGEST_LINE => length.min(LONGEST_LINE + 1),
            _ => self.excerpt(row, side).map_or(0, |(_, excerpt)| excerpt.columns()),
        }
    }

    /// What to say if no row differs.
    fn likeness(&self) -> &'static str {
        match self.sides[0].text == self.sides[1].text {
            true => "No difference",
            false if self.hiding == Hiding::default() => "Only numbering differs",
            false => "Only numbering or what is hidden differs",
        }
    }
}

/// What one row of the screen shows: a row of the comparison, or one side of it.
#[derive(Clone, Copy)]
struct Shown {
    row: usize,
    only: Option<usize>,
}

struct Arrangement {
    shown: Vec<Shown>,
    /// Where each run of changes begins, as indexes of `shown`.
    changes: Vec<usize>,
    /// How many lines of each side differ.
    differing: [usize; 2],
    columns: usize,
}

impl Arrangement {
    /// The index of `shown` that has a line of a side.
    fn position(&self, comparison: &Comparison, (side, line): (usize, usize)) -> Option<usize> {
        self.shown.iter().position(|it| {
            let row = comparison.rows[it.row];
            row.lines[side] == Some(line) && (it.only != Some(1 - side) || row.is_same)
        })
    }
}

fn arrange(comparison: &Comparison, unified: bool) -> Arrangement {
    let (mut shown, mut changes, mut differing, mut first) = (Vec::new(), Vec::new(), [0; 2], 0);
    for run in comparison.rows.chunk_by(|a, b| a.is_same == b.is_same) {
        let rows = first..first + run.len();
        first = rows.end;
        let having = |side: usize| rows.clone().filter(move |&row| comparison.rows[row].lines[side].is_some());
        if !run[0].is_same {
            changes.push(shown.len());
            differing = [0, 1].map(|side| differing[side] + having(side).count());
        }
        if unified && !run[0].is_same {
            shown.extend((0..2).flat_map(|side| having(side).map(move |row| Shown { row, only: Some(side) })));
        } else {
            shown.extend(rows.map(|row| Shown { row, only: unified.then_some(1) }));
        }
    }
    let widths = comparison.rows.iter().flat_map(|&row| [0, 1].map(|side| comparison.columns(row, side)));
    let columns = widths.max().unwrap_or(0);
    Arrangement { shown, changes, differing, columns }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub comparison: Shared<Comparison>,
    pub unified: bool,
    pub titles: [String; 2],
    /// Gives what is shown below the diff, for the lines of the chosen row.
    #[prop_or_default]
    pub details: Option<Callback<[Option<usize>; 2], Html>>,
    /// A side and a line of it, which is chosen and gets the focus when the comparison is first shown.
    #[prop_or_default]
    pub wanted: Option<(usize, usize)>,
    /// For one function, the trace and the step at which its debug information is found.
    #[prop_or_default]
    pub source: Vec<JsValue>,
}

#[component]
pub fn Diff(Props { comparison, unified, titles, details, wanted, source }: &Props) -> Html {
    let (node, scroll) = (use_node_ref(), use_state_eq(|| (0, 0)));
    let (width, height) = use_size(&node);
    let arrangement = Shared::from(use_memo((comparison.clone(), *unified), |(it, unified)| arrange(it, *unified)));
    // A choice belongs to the arrangement that it was made in.
    let choice = use_state(|| None::<(Shared<Arrangement>, usize)>);
    let chosen = choice.as_ref().filter(|(owner, _)| *owner == arrangement).map(|&(_, index)| index);
    let choose = Callback::from({
        let (node, arrangement) = (node.clone(), arrangement.clone());
        move |(index, context): (usize, f64)| {
            bring_into_view(&node, index, context);
            choice.set(Some((arrangement.clone(), index)));
        }
    });
    let wanted = use_memo(comparison.clone(), |_| Cell::new(*wanted));
    use_effect_with(arrangement.clone(), {
        let (node, choose, comparison) = (node.clone(), choose.clone(), comparison.clone());
        move |arrangement| {
            if let Some(index) = wanted.take().and_then(|line| arrangement.position(&comparison, line)) {
                choose.emit((index, 3.0));
                node.cast::<HtmlElement>().iter().for_each(|body| _ = body.focus());
            } else if let Some(&first) = arrangement.changes.first() {
                bring_into_view(&node, first, 3.0);
            }
        }
    });
    let lines = use_memo(arrangement.clone(), |arrangement| {
        let (node, arrangement, shown, read) =
            (node.clone(), arrangement.clone(), comparison.clone(), comparison.clone());
        let text_of = Closure::<dyn Fn(JsValue) -> JsValue>::new(move |side: JsValue| {
            read.sides[usize::from(side.is_truthy())].text.as_str().into()
        });
        let show = Closure::<dyn Fn(f64, f64)>::new(move |side, line| {
            let index = arrangement.position(&shown, (side as usize, line as usize));
            index.into_iter().for_each(|index| bring_into_view(&node, index, 3.0));
        });
        Area("diff", [&[text_of.into_js_value(), show.into_js_value()], &source[..]].concat())
    });
    use_lines(&node, Some(Area::clone(&lines)));

    let (top, count) = ((f64::from(scroll.0) / ROW_HEIGHT) as usize, arrangement.shown.len());
    let page = (height.max(400.0) / ROW_HEIGHT) as usize;
    let visible = top.saturating_sub(MARGIN).min(count)..(top + page + MARGIN).min(count);
    let next = arrangement.changes.iter().copied().find(|&at| chosen.map_or(at >= top, |chosen| at > chosen));
    let previous = arrangement.changes.iter().copied().rfind(|&at| at < chosen.unwrap_or(top));
    let jumped = choose.filter_reform(move |event: KeyboardEvent| {
        [("n", next), ("p", previous)].into_iter().find(|it| it.0 == event.key())?.1.map(|index| (index, 3.0))
    });
    use_shortcuts(Callback::from(move |event| _ = jumped.emit(event)));
    let onkeydown = choose.filter_reform(move |event: KeyboardEvent| {
        let (at, last) = (chosen.unwrap_or(top), count.checked_sub(1)?);
        let target = match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() => return None,
            "ArrowDown" => chosen.map_or(top, |at| at + 1),
            "ArrowUp" => at.saturating_sub(1),
            "PageDown" => at + page,
            "PageUp" => at.saturating_sub(page),
            "Home" => 0,
            "End" => last,
            _ => return None,
        };
        event.prevent_default();
        Some((target.min(last), 0.0))
    });
    let onscroll = super::setter(&scroll).reform(|event: Event| {
        let element: Element = event.target_unchecked_into();
        (element.scroll_top(), element.scroll_left())
    });

    let row = |index: usize| {
        let Shown { row, only } = arrangement.shown[index];
        let halves =
            only.map_or(0..2, |side| side..side + 1).map(|side| half(comparison, comparison.rows[row], side, *unified));
        html! {
            <div key={index} class="row" role="option" id={format!("row-{index}")} aria-selected={aria(chosen == Some(index))}
                aria-posinset={(index + 1).to_string()} aria-setsize={count.to_string()} onclick={choose.reform(move |_| (index, 0.0))}>
                { for halves }
            </div>
        }
    };
    let chosen_lines = chosen.map_or([None; 2], |index| {
        let Shown { row, only } = arrangement.shown[index];
        [0, 1].map(|side| comparison.rows[row].lines[side].filter(|_| only.is_none_or(|only| only == side)))
    });
    let jump = |target: Option<usize>| target.map(|index| choose.reform(move |_| (index, 3.0)));
    let [removed, added] = arrangement.differing;
    // Both halves scroll sideways together: the rows stay in place, and the text in them moves.
    let style =
        format!("--rows: {count}; --columns: {}; --width: {width}px; --left: {}px", arrangement.columns, scroll.1);
    html! {
        <div class={classes!("diff", if *unified { "unified" } else { "split" })}>
            <div class="diff-head">
                if *unified {
                    <span class="title">{&titles[0]}{" → "}{&titles[1]}</span>
                } else {
                    <span class="title first">{&titles[0]}</span><span class="title">{&titles[1]}</span>
                }
                if removed + added == 0 {
                    <span class="summary">{comparison.likeness()}</span>
                } else {
                    <span class="summary"><span class="less">{"−"}{removed}</span>{" "}<span class="more">{"+"}{added}</span></span>
                    {icon_button(Icon::Up, "Previous difference (p)", jump(previous))}
                    {icon_button(Icon::Down, "Next difference (n)", jump(next))}
                }
            </div>
            <div ref={node} class="diff-body" role="listbox" aria-label="Diff" tabindex="0" {style} {onscroll}
                aria-activedescendant={chosen.filter(|index| visible.contains(index)).map(|index| format!("row-{index}"))}
                onkeydown={move |event| _ = onkeydown.emit(event)}>
                <div class="sheet" style={format!("padding-top: {}px", visible.start as f64 * ROW_HEIGHT)}>{ for visible.clone().map(row) }</div>
            </div>
            if let Some(details) = details { {details.emit(chosen_lines)} }
        </div>
    }
}

/// Scrolls only if the row, with `context` rows around it, is not in view.
fn bring_into_view(node: &NodeRef, index: usize, context: f64) {
    let Some(element) = node.cast::<Element>() else { return };
    let (above, below) = ((index as f64 - context) * ROW_HEIGHT, (index as f64 + 1.0 + context) * ROW_HEIGHT);
    let (top, height) = (f64::from(element.scroll_top()), f64::from(element.client_height()));
    if above < top || (below > top + height && context > 0.0) {
        element.set_scroll_top(above as i32);
    } else if below > top + height {
        element.set_scroll_top((below - height) as i32);
    }
}

fn half(comparison: &Comparison, row: Row, side: usize, unified: bool) -> Html {
    let Some((text, excerpt)) = comparison.excerpt(row, side) else { return html! { <div class="half void" /> } };
    let (class, sign) = if row.is_same { ("same", "") } else { [("removed", "−"), ("added", "+")][side] };
    let number = |of: usize| {
        let line = row.lines[of].filter(|_| of == side || row.is_same);
        html! { <span class="number" aria-hidden="true">{line.map(|line| line + 1)}</span> }
    };
    html! {
        <div class={classes!("half", class)} data-row={row.lines[side].map(|line| (2 * line + side).to_string())}>
            if unified { {number(0)}{number(1)} } else { {number(side)} }
            <span class="sign">{sign}</span>
            <span class="clip"><code>{code::line(&text, &excerpt)}</code></span>
            if text.is_empty() { <span class="unseen">{"Empty line"}</span> }
        </div>
    }
}

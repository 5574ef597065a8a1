//! The graphs at one step.

use yew::prelude::*;

use super::passes::absence;
use super::stepper::{Moment, hiding_controls};
use crate::bridge::{Failure, page};
use crate::format;
use crate::graph::{self, Graph, dot};
use crate::shared::Shared;
use crate::state::{GraphKind, Hiding, Scope, use_store};
use crate::task::{Control, use_task};
use crate::widgets::canvas::Canvas;
use crate::widgets::controls::{Select, button_if, checkbox, choice};
use crate::widgets::drawing::{Drawing, Placed};
use crate::widgets::kept::use_kept;
use crate::widgets::{feedback, setter};

const KINDS: [(GraphKind, &str); 4] = [
    (GraphKind::ControlFlow, "Control flow"),
    (GraphKind::Dominators, "Dominators"),
    (GraphKind::PostDominators, "Post-dominators"),
    (GraphKind::Calls, "Calls"),
];

/// A larger drawing takes seconds to lay out, and nobody could read it.
const MOST_NODES: usize = 120;
const MOST_EDGES: usize = 240;
/// With more instructions than this, blocks are drawn with their names alone.
const MOST_LINES: usize = 700;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub moment: Moment,
}

async fn build(moment: &Moment, kind: GraphKind, hiding: Hiding, control: &Control) -> Result<Graph, Failure> {
    let Moment { trace, step, .. } = moment;
    let Some(function) = moment.function.filter(|_| kind != GraphKind::Calls) else {
        return Ok(graph::calls(trace, *step, &trace.call_graph(*step, control).await?));
    };
    let (snapshots, comparison) = moment.versions(function, hiding, control).await?;
    Ok(graph::blocks(kind, &trace.labels[function], &snapshots, &comparison.rows, hiding))
}

/// A graph, or the part of it that is drawn.
struct Picture {
    moment: Moment,
    whole: Shared<Graph>,
    placed: Shared<Placed>,
    /// The names of all nodes, if only some are drawn.
    menu: Option<Shared<Vec<String>>>,
    centre: usize,
    is_abridged: bool,
}

async fn draw(
    moment: Moment,
    whole: Graph,
    centre: Option<String>,
    has_lines: bool,
    control: &Control,
) -> Result<Picture, Failure> {
    let function = moment.function.filter(|_| whole.sideways).map(|index| &moment.trace.functions[index].name);
    let find = |key: Option<&String>| whole.nodes.iter().position(|node| Some(&node.key) == key);
    let changed = || whole.nodes.iter().position(|node| node.change.is_some());
    let centre = find(centre.as_ref()).or_else(|| find(function)).or_else(changed).unwrap_or(0);
    let mut part = whole.around(centre, MOST_NODES, MOST_EDGES);
    let is_abridged = has_lines
        && part.nodes.iter().map(|node| node.lines.len().min(graph::geometry::MOST_LINES)).sum::<usize>() > MOST_LINES;
    if is_abridged || !has_lines {
        part.nodes.iter_mut().for_each(|node| node.lines.clear());
    }
    let names = || whole.nodes.iter().map(|node| format::shorten(&node.title, 60)).collect::<Vec<_>>().into();
    let menu = (part.nodes.len() < whole.nodes.len()).then(names);
    Ok(Picture {
        moment,
        placed: Placed::new(part, control).await?.into(),
        whole: whole.into(),
        menu,
        centre,
        is_abridged,
    })
}

#[component]
pub fn Graphs(Props { moment }: &Props) -> Html {
    let (store, svg) = (use_store(), use_node_ref());
    let settings = store.settings();
    let kind = if moment.function.is_some() { settings.graph } else { GraphKind::Calls };
    let subject = format!("{} {:?}", kind as u8, moment.subject());
    // The node that was chosen as the centre, and the graph in which.
    let choice_of_centre = use_kept::<Option<(String, String)>>("centre of the graph");
    let centre = (*choice_of_centre).clone().filter(|it| it.0 == subject).map(|it| it.1);
    let has_lines = settings.graph_instructions && kind == GraphKind::ControlFlow;
    let task = use_task(
        (moment.clone(), kind, settings.hiding, centre.clone(), has_lines),
        |(moment, kind, hiding, centre, has_lines), control| {
            let subject = subject.clone();
            Some(async move {
                let whole = build(&moment, kind, hiding, &control).await?;
                Ok((subject, draw(moment, whole, centre, has_lines, &control).await?))
            })
        },
    );

    let choose_kind = store.set(|settings, kind| {
        settings.graph = kind;
        if kind != GraphKind::Calls && settings.scope == Scope::Module {
            settings.scope = Scope::Any;
        }
    });
    let name = format!("{}.{}", store.file_stem(), KINDS[kind as usize].1.to_ascii_lowercase().replace(' ', "-"));
    let is_current = task.current().is_some() && store.is_current(&moment.trace.job);
    let result = task.value.as_deref().filter(|it| task.failure.is_none() && it.0 == subject);
    let picture = result.map(|(_, picture)| {
        let Picture { whole, placed, .. } = picture;
        if whole.nodes.is_empty() {
            return feedback::empty(absence(&picture.moment));
        }
        let focus = placed.graph.nodes.iter().position(|node| node.key == whole.nodes[picture.centre].key).unwrap_or(0);
        let recentre = setter(&choice_of_centre).reform({
            let (whole, subject) = (whole.clone(), subject.clone());
            move |at: usize| Some((subject.clone(), whole.nodes[at].key.clone()))
        });
        let (node, file) = (svg.clone(), format!("{name}.svg"));
        let save_svg = Callback::from(move |_| node.cast().iter().for_each(|svg| page::download(&file, &page::serialize_svg(svg), "image/svg+xml")));
        let (graph, file) = (whole.clone(), format!("{name}.dot"));
        let save_dot = Callback::from(move |_| page::download(&file, &dot::write(&graph).into(), "text/vnd.graphviz"));
        html! {
            <>
                if let Some(options) = picture.menu.clone() {
                    <div class="banner">
                        <p>{format!("The {} nearest of {} are drawn. The DOT file has all.", placed.graph.nodes.len(), format::count(whole.nodes.len(), "node"))}</p>
                        <label>{"Around "}<Select label="Around" {options} chosen={picture.centre} on_choose={recentre} /></label>
                    </div>
                }
                if picture.is_abridged { <div class="banner"><p>{"There are too many instructions to draw. The DOT file has them."}</p></div> }
                <Canvas size={placed.layout.size} focus={placed.layout.nodes[focus]} boxes={placed.boxes()} subject={format!("{subject} {centre:?} {has_lines}")}>
                    <Drawing placed={placed.clone()} node={svg.clone()} />
                </Canvas>
                <div class="toolbar legend">
                    <span class="key changed">{"Changed"}</span>
                    if !whole.sideways { <span class="key added">{"New"}</span> }
                    <span class="key in-loop">{if whole.sideways { "Recursive" } else { "In a loop" }}</span>
                    <span class="grow" />
                    {button_if("Export SVG", is_current.then_some(save_svg))}
                    {button_if("Export DOT", is_current.then_some(save_dot))}
                </div>
            </>
        }
    });
    html! {
        <>
            <div class="toolbar">
                {choice("Kind of graph", &KINDS, kind, choose_kind)}
                if kind == GraphKind::ControlFlow {
                    {checkbox("Instructions", settings.graph_instructions, store.set(|settings, on| settings.graph_instructions = on))}
                    if has_lines { {hiding_controls(&store)} }
                }
            </div>
            <div class={classes!("fill", task.is_slow.then_some("stale"))} aria-busy={task.is_busy.then_some("true")}>
                {feedback::state_of(&task, "Drawing")}{picture}
            </div>
        </>
    }
}

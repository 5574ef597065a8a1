//! Dominators, post-dominators and loops, against their definitions on random graphs.

use std::collections::BTreeSet;

use llathe_ir::graph::{Cfg, DomTree, PostDomTree};
use llathe_ir::{Block, Function, Module, Random};
use llathe_passes::Analyses;
use llathe_passes::analysis::{Loop, LoopForest};

use crate::random::{graph, terminator};
use crate::support::parse;

type Set = BTreeSet<Block>;

fn module_of(graph: &[Vec<usize>]) -> Module {
    let blocks: String =
        graph.iter().enumerate().map(|(i, next)| format!("b{i}: {}\n", terminator(next, "%x"))).collect();
    parse(&format!("define void @f(i32 %x) {{\n{blocks}}}"))
}

fn for_random_graphs(check: impl Fn(Function<'_>, &Set, &mut Analyses)) {
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let (size, odds) = (2 + random.index(14), 1 + random.index(4));
        let module = module_of(&graph(&mut random, size, odds));
        let f = module.definitions().next().unwrap();
        println!("seed {seed}");
        check(f, &reach(f, f.entry(), None), &mut Analyses::default());
    }
}

/// The blocks on the paths from `start` that do not touch `avoided`.
fn reach(f: Function<'_>, start: Block, avoided: Option<Block>) -> Set {
    let (mut seen, mut work) = (Set::new(), vec![start]);
    while let Some(block) = work.pop() {
        if Some(block) != avoided && seen.insert(block) {
            work.extend(f.successors(block));
        }
    }
    seen
}

fn dominates(f: Function<'_>, dominator: Block, block: Block) -> bool {
    !reach(f, f.entry(), Some(dominator)).contains(&block)
}

#[test]
fn dominators_match_their_definition() {
    for_random_graphs(|f, reachable, analyses| {
        let tree = analyses.get::<DomTree>(f);
        for block in f.blocks() {
            f.blocks().for_each(|other| assert_eq!(tree.dominates(other, block), dominates(f, other, block)));
            let ancestors: Set = std::iter::successors(tree.parent(block), |&up| tree.parent(up)).collect();
            let strict = |&other: &Block| other != block && reachable.contains(&block) && dominates(f, other, block);
            assert_eq!(ancestors, f.blocks().filter(strict).collect());
            assert_eq!(tree.depth(block) as usize, ancestors.len());
        }
    });
}

#[test]
fn post_dominators_match_their_definition() {
    for_random_graphs(|f, reachable, analyses| {
        let tree = analyses.get::<PostDomTree>(f);
        let exits: Set = tree.exits().iter().copied().collect();
        for &block in reachable {
            let ahead = reach(f, block, None);
            let is_trapped = ahead.iter().all(|&other| reach(f, other, None).contains(&block));
            assert!(is_trapped || !exits.contains(&block));
            assert!(!is_trapped || ahead.intersection(&exits).count() == 1);
        }
        let follows = |later, block| reachable.contains(&block) && reach(f, block, Some(later)).is_disjoint(&exits);
        for block in f.blocks() {
            assert_eq!(tree.contains(block), reachable.contains(&block));
            let chain: Vec<Block> = std::iter::successors(Some(block), |&up| tree.parent(up)).collect();
            assert_eq!(tree.depth(block) as usize, chain.len() - 1);
            assert_eq!(
                tree.parent(block).map_or(tree.roots(), |up| tree.children(up)).contains(&block),
                tree.contains(block)
            );
            for other in f.blocks() {
                assert_eq!(tree.post_dominates(other, block), follows(other, block));
                assert_eq!(follows(other, block), tree.contains(block) && chain.contains(&other));
                let common = chain.iter().copied().find(|&later| follows(later, other));
                assert_eq!(tree.common_post_dominator(block, other), common);
            }
        }
    });
}

/// Whether `blocks` hold a cycle with no back edge.
fn is_irreducible(f: Function<'_>, blocks: &Set) -> bool {
    let mut rest = blocks.clone();
    let leads_on = |rest: &Set, from| f.successors(from).any(|to| rest.contains(&to) && !dominates(f, to, from));
    while let Some(sink) = rest.iter().copied().find(|&block| !leads_on(&rest, block)) {
        rest.remove(&sink);
    }
    !rest.is_empty()
}

fn check_loop(f: Function<'_>, reachable: &Set, found: Loop<'_>, latches: &Set) {
    let header = found.header();
    let is_inside = |&block: &Block| block == header || !reach(f, block, Some(header)).is_disjoint(latches);
    let blocks: Set = reachable.iter().copied().filter(is_inside).collect();
    let same = |listed: &mut dyn Iterator<Item = Block>, expected: &Set| {
        let mut listed: Vec<Block> = listed.collect();
        listed.sort();
        assert!(listed.iter().eq(expected), "{listed:?} is not {expected:?}");
    };
    same(&mut found.blocks().iter().copied(), &blocks);
    same(&mut f.blocks().filter(|&block| found.contains(block)), &blocks);
    same(&mut found.own_blocks().chain(found.children().flat_map(Loop::blocks).copied()), &blocks);
    same(&mut found.latches().iter().copied(), latches);
    assert_eq!(found.blocks()[0], header);

    let entering: Set =
        f.predecessors(header).filter(|pred| reachable.contains(pred) && !blocks.contains(pred)).collect();
    same(&mut found.entering_blocks().iter().copied(), &entering);
    let preheader = entering.first().filter(|&&only| entering.len() == 1 && f.successors(only).count() == 1);
    assert_eq!(found.preheader(), preheader.copied());

    let edges = || found.blocks().iter().flat_map(|&from| f.successors(from).map(move |to| (from, to)));
    let exits: Vec<_> = edges().filter(|edge| !blocks.contains(&edge.1)).collect();
    assert_eq!(found.exit_edges().collect::<Vec<_>>(), exits);
    same(&mut found.exiting_blocks(), &exits.iter().map(|edge| edge.0).collect());
    same(&mut found.exit_blocks(), &exits.iter().map(|edge| edge.1).collect());

    assert_eq!(found.has_irreducible_cycle(), is_irreducible(f, &blocks));
    let position = |block| found.blocks().iter().position(|&other| other == block);
    let in_order = |(from, to)| position(to).is_none() || position(from) < position(to) || dominates(f, to, from);
    assert!(found.has_irreducible_cycle() || edges().all(in_order));
}

#[test]
fn loops_match_their_definition() {
    for_random_graphs(|f, reachable, analyses| {
        let forest = analyses.get::<LoopForest>(f);
        assert_eq!(forest.has_irreducible_cycle(), is_irreducible(f, reachable));
        assert!(forest.outermost().all(|found| found.depth() == 1));
        for block in f.blocks() {
            let latches: Set =
                f.predecessors(block).filter(|&pred| reachable.contains(&pred) && dominates(f, block, pred)).collect();
            assert_eq!(forest.headed_by(block).is_some(), !latches.is_empty());
            forest.headed_by(block).into_iter().for_each(|found| check_loop(f, reachable, found, &latches));
            let around: Vec<_> = forest.inner_first().filter(|found| found.contains(block)).collect();
            assert_eq!(
                around,
                std::iter::successors(forest.innermost(block), |found| found.parent()).collect::<Vec<_>>()
            );
            assert_eq!(forest.depth(block) as usize, around.len());
            assert!(
                around.windows(2).all(|pair| pair[1].contains(pair[0].header()) && !pair[0].contains(pair[1].header()))
            );
        }
    });
}

#[test]
fn results_are_equal_only_for_the_same_facts() {
    let mut module = module_of(&[vec![1], vec![2, 3], vec![1], vec![]]);
    let mut ed = module.editors().next().unwrap();
    let results =
        |f: Function<'_>| (Analyses::default().get::<PostDomTree>(f), Analyses::default().get::<LoopForest>(f));
    let before = results(ed.view());
    let unreachable = ed.add_block();
    ed.at_end(unreachable).unreachable();
    assert!(results(ed.view()) == before && !before.0.contains(unreachable));
    let blocks: Vec<Block> = ed.blocks().collect();
    ed.set_operand(ed.terminator(blocks[2]), 0, blocks[3]);
    let after = results(ed.view());
    assert!(after.0 != before.0 && after.1 != before.1);
}

#[test]
fn a_deep_nest_needs_no_deep_stack() {
    const DEPTH: usize = 5_000;
    let successors = |i| if i <= DEPTH { vec![i + 1] } else { vec![i + 1, 2 * DEPTH + 1 - i] };
    let module = module_of(&(0..=2 * DEPTH).map(successors).chain([vec![]]).collect::<Vec<_>>());
    let f = module.definitions().next().unwrap();
    let forest = Analyses::default().get::<LoopForest>(f);
    assert_eq!(forest.inner_first().next().unwrap().depth() as usize, DEPTH);
    assert_eq!(PostDomTree::new(&f, &Cfg::new(&f)).depth(f.entry()) as usize, 2 * DEPTH + 1);
}

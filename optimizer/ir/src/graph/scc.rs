//! Strongly connected components (SCCs) of any graph with numbered nodes, by Tarjan's algorithm without recursion.

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// Finds SCCs. One finder serves many searches, and each takes time only for the nodes that it reaches.
pub struct SccFinder {
    /// For a node whose SCC is not complete, the least position among such nodes that it reaches, counted from 1.
    low_link: Vec<u32>,
}

impl SccFinder {
    /// A finder for nodes below `node_count`.
    pub fn new(node_count: usize) -> Self {
        Self { low_link: vec![UNSEEN; node_count] }
    }

    /// Calls `visit` with each SCC that `roots` reach, after all those that it has edges to.
    ///
    /// The search is depth-first, and takes roots and successors in their order. The members of an SCC are in the
    /// order in which it finds them. A node on no cycle is an SCC of its own.
    pub fn search<I: Iterator<Item = u32>>(
        &mut self,
        roots: impl IntoIterator<Item = u32>,
        successors: impl Fn(u32) -> I,
        mut visit: impl FnMut(&[u32]),
    ) {
        let low_link = &mut self.low_link;
        let (mut open, mut done, mut path) = (Vec::new(), Vec::new(), Vec::new());
        for root in roots {
            let mut reached = Some(root);
            loop {
                if let Some(node) = reached.filter(|&node| low_link[node as usize] == UNSEEN) {
                    open.push(node);
                    low_link[node as usize] = open.len() as u32;
                    path.push((node, open.len(), successors(node)));
                }
                let Some(&mut (node, position, ref mut rest)) = path.last_mut() else { break };
                if let Some(other) = reached {
                    low_link[node as usize] = low_link[node as usize].min(low_link[other as usize]);
                }
                reached = rest.next();
                if reached.is_some() {
                    continue;
                }
                if low_link[node as usize] as usize == position {
                    visit(&open[position - 1..]);
                    done.extend(open.drain(position - 1..).inspect(|&member| low_link[member as usize] = DONE));
                }
                path.pop();
                reached = Some(node);
            }
        }
        done.into_iter().for_each(|node| low_link[node as usize] = UNSEEN);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    const NODES: u32 = 8;

    fn reaches(graph: &[Vec<u32>], from: u32, to: u32) -> bool {
        let step = |seen: u32, node: u32| graph[node as usize].iter().fold(seen, |seen, next| seen | 1 << next);
        let grow = |seen: u32, _| (0..NODES).filter(|node| seen & 1 << node != 0).fold(seen, step);
        (0..NODES).fold(1 << from, grow) & 1 << to != 0
    }

    #[test]
    fn sccs_are_the_nodes_that_reach_each_other_in_postorder() {
        let mut random = Random::new(0);
        for _ in 0..256 {
            let successors = |_| (0..random.below(3)).map(|_| random.below(NODES.into()) as u32).collect();
            let graph: Vec<Vec<u32>> = (0..NODES).map(successors).collect();
            let mut finder = SccFinder::new(graph.len());
            // The later searches show that the first leaves nothing behind.
            for roots in [0..1, 0..NODES, 3..5] {
                let mut sccs = Vec::new();
                let successors = |node: u32| graph[node as usize].iter().copied();
                finder.search(roots.clone(), successors, |scc| sccs.push(scc.to_vec()));
                let position = |node| sccs.iter().position(|scc| scc.contains(&node));
                let is_reached = |&node: &u32| roots.clone().any(|root| reaches(&graph, root, node));
                let reached: Vec<u32> = (0..NODES).filter(is_reached).collect();
                assert_eq!(sccs.concat().len(), reached.len(), "{graph:?}");
                for (&a, &b) in reached.iter().flat_map(|a| reached.iter().map(move |b| (a, b))) {
                    let (forth, back) = (reaches(&graph, a, b), reaches(&graph, b, a));
                    assert_eq!(position(a).unwrap() == position(b).unwrap(), forth && back, "{graph:?}");
                    assert!(!forth || position(a) >= position(b), "{graph:?}");
                }
            }
        }
    }

    #[test]
    fn a_long_cycle_needs_no_stack() {
        const LEN: u32 = 200_000;
        let mut sizes = Vec::new();
        SccFinder::new(LEN as usize).search([0], |node| [(node + 1) % LEN].into_iter(), |scc| sizes.push(scc.len()));
        assert_eq!(sizes, [LEN as usize]);
    }
}

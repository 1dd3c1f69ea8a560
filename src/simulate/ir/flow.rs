//! Orders the blocks of a function so that lanes reconverge when the one furthest behind always runs first.

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    Block(usize),
    /// Its blocks follow, the header first, up to the matching `LoopEnd`.
    Loop(Vec<usize>),
    LoopEnd,
}

/// The blocks that block 0 reaches, each after all that lead to it, with the blocks of a loop kept together.
pub fn program_order(successors: &[Vec<usize>]) -> Vec<Step> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (block, next) in successors.iter().enumerate() {
        next.iter().for_each(|&next| predecessors[next].push(block));
    }
    let mut graph = Graph { successors, predecessors, marks: vec![Mark::Outside; successors.len()] };
    let mut steps = Vec::new();
    graph.order(&Vec::from_iter(0..successors.len()), &mut steps);
    steps
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Outside,
    Unseen,
    Reached,
}

struct Graph<'a> {
    successors: &'a [Vec<usize>],
    predecessors: Vec<Vec<usize>>,
    marks: Vec<Mark>,
}

impl Graph<'_> {
    /// The region is entered at its first block, and the edges back to that do not count.
    fn order(&mut self, region: &[usize], steps: &mut Vec<Step>) {
        for component in self.components(region) {
            let first = component[0];
            if component.len() == 1 && (first == region[0] || !self.successors[first].contains(&first)) {
                steps.push(Step::Block(first));
                continue;
            }
            steps.push(Step::Loop(component.clone()));
            self.order(&component, steps);
            steps.push(Step::LoopEnd);
        }
    }

    /// The strongly connected components in topological order, each starting with a block that it is entered by.
    fn components(&mut self, region: &[usize]) -> Vec<Vec<usize>> {
        region.iter().for_each(|&block| self.marks[block] = Mark::Unseen);
        self.marks[region[0]] = Mark::Outside;
        // Taking the last successor first puts the first one, the `then` arm, first in the order.
        let (mut stack, mut finished) = (vec![(region[0], self.successors[region[0]].iter().rev())], Vec::new());
        while let Some((block, rest)) = stack.last_mut() {
            if let Some(&next) = rest.find(|&&next| self.marks[next] == Mark::Unseen) {
                self.marks[next] = Mark::Reached;
                stack.push((next, self.successors[next].iter().rev()));
            } else {
                finished.push(*block);
                stack.pop();
            }
        }
        let mut found = vec![vec![region[0]]];
        for &root in finished.iter().rev() {
            let (mut component, mut pending) = (Vec::new(), vec![root]);
            while let Some(block) = pending.pop() {
                if self.marks[block] == Mark::Reached {
                    self.marks[block] = Mark::Outside;
                    component.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            found.extend((!component.is_empty()).then_some(component));
        }
        region.iter().for_each(|&block| self.marks[block] = Mark::Outside);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::Step::*;
    use super::*;

    #[test]
    fn exits_come_after_their_loops_and_joins_after_both_arms() {
        // 1 heads a loop that leaves to 5, with arms 2 and 3, of which 3 loops on itself. Nothing reaches 6.
        let successors = [vec![1], vec![5, 2, 3], vec![4], vec![3, 4], vec![1], vec![], vec![5]];
        let mut steps = program_order(&successors);
        let Loop(outer) = &mut steps[1] else { panic!("{steps:?}") };
        outer.sort_unstable();
        let inner = [Loop(vec![3]), Block(3), LoopEnd];
        let expected = [Block(0), Loop(vec![1, 2, 3, 4]), Block(1), Block(2)].into_iter().chain(inner);
        assert_eq!(steps, Vec::from_iter(expected.chain([Block(4), LoopEnd, Block(5)])));
    }
}

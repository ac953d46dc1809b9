//! A position together with its threats, which every part of the search asks for.

use super::frame::{Discs, Frame};
use crate::search::bits::Bits;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node<B> {
    pub discs: Discs<B>,
    /// The empty cells that would complete a line for the mover.
    pub threats: B,
    /// Those that would for its opponent.
    pub dangers: B,
    /// The moves after which the opponent cannot win at once.
    pub safe: B,
}

impl<B: Bits> Frame<B> {
    pub fn node(&self, discs: Discs<B>) -> Node<B> {
        self.node_with(discs, self.threats(discs.own, discs.all))
    }

    /// The node that follows when the mover takes `cell`, and does not win by it.
    #[inline(always)]
    pub fn child(&self, node: &Node<B>, cell: B) -> Node<B> {
        self.node_with(node.discs.after(cell), node.dangers & !cell)
    }

    /// The moves that win at once.
    pub fn wins(&self, node: &Node<B>) -> B {
        node.threats & self.landings(node.discs.all)
    }

    #[inline(always)]
    fn node_with(&self, discs: Discs<B>, threats: B) -> Node<B> {
        let (landings, dangers) =
            (self.landings(discs.all), self.threats(discs.theirs(), discs.all));
        let open = landings & dangers;
        let stops_them_all = match open {
            _ if open.is_zero() => landings,
            _ if open.without_first().is_zero() => open,
            _ => B::ZERO,
        };
        // A disc just under a danger opens it.
        Node { discs, threats, dangers, safe: stops_them_all & !(dangers >> 1) }
    }
}

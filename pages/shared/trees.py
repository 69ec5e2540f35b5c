"""The trees that several chapters look at, grown once."""

from pages.shared.cache import cached
from treeschool.data.problem import Problem
from treeschool.explain.nodes import TreeView
from treeschool.learn.fit import fit_tree
from treeschool.learn.settings import ID3, TreeSettings


@cached
def grown(problem: Problem, settings: TreeSettings = ID3) -> TreeView:
    view = TreeView(fit_tree(problem.dataset, settings))
    view.node(0)  # this tallies every node, so that the cache weighs the tallies too
    return view

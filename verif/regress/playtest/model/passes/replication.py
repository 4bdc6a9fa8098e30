"""Makes the instances of a replicated module, such as an array of processors, share their code."""

from collections import Counter
from functools import cache

from ..syntax_tree import Node, walk_tree
from .optimization_pass import ModelBuild, OptimizationPass

_MIN_INSTANCES = 8
_MIN_NODES = 500  # Verilator inlines smaller modules.


class ShareReplicatedCode(OptimizationPass):
    name = "share_replicated_code"
    stage = "flags"

    def is_applicable(self, build: ModelBuild) -> bool:
        return build.has_only_known_constructs and _has_replicated_module(build.tree)

    def apply(self, build: ModelBuild) -> None:
        # Without optimization across ports, the instances use one copy of the code, which fits in the cache.
        build.verilator_flags.append("-fno-gate")


def _has_replicated_module(tree: Node) -> bool:
    """True if the instances of one module make up at least half of the design."""
    modules = {module["addr"]: list(walk_tree(module)) for module in tree["modulesp"]}

    @cache
    def count_instances(module: str) -> Counter[str]:
        """Counts the instances of each module in the hierarchy of `module`, including itself."""
        inner = (count_instances(node["modp"]) for node in modules[module] if node["type"] == "CELL")
        return sum(inner, Counter([module]))

    def count_nodes(module: str) -> int:
        return sum(count * len(modules[inner]) for inner, count in count_instances(module).items())

    top = next(module["addr"] for module in tree["modulesp"] if module["type"] == "MODULE")
    return any(
        count >= _MIN_INSTANCES
        and count_nodes(module) >= _MIN_NODES
        and 2 * count * count_nodes(module) >= count_nodes(top)
        for module, count in count_instances(top).items()
    )


PASS = ShareReplicatedCode()

"""Replaces each assertion's per-cycle "am I enabled" query by a constant."""

import re

from .optimization_pass import ModelBuild, OptimizationPass

_QUERY = re.compile(
    r"vlSymsp->_vm_contextp__->assertCtlGet\(VerilatedAssertCtlQuery::ASSERT_CTL_(KILL|\w*ON\w*), \d+, \d+\)"
)


class FoldAssertionQueries(OptimizationPass):
    name = "fold_assertion_queries"

    def is_applicable(self, build: ModelBuild) -> bool:
        """No known construct switches assertions on or off."""
        return build.has_only_known_constructs

    def apply(self, build: ModelBuild) -> None:
        for name, text in build.code.hot_sources.items():
            build.code.hot_sources[name] = _QUERY.sub(
                lambda match: "0U" if match[1] == "KILL" else "1U", text
            )


PASS = FoldAssertionQueries()

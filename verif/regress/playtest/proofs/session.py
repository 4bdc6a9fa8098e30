"""Verifies one design: runs the engines on its obligations, and turns their results into verdicts."""

import fnmatch
import re
from collections.abc import Sequence
from pathlib import Path

from ..formal.aig import Signal
from ..formal.cache import ResultCache
from ..formal.circuit import UNDEFINED, Circuit
from ..formal.cone import Cone
from ..formal.portfolio import Goal, Portfolio
from ..formal.sva.terms import Delay, Not, negate_cover
from ..project.project import Project
from ..support.errors import ToolError, UsageError
from ..support.hashing import hash_values
from ..support.suggestions import format_suggestions
from .checks import Check, Hole
from .instrumentation import InstrumentedDesign
from .obligations import CONSISTENCY_STEP_COUNT, Obligation, ObligationBuilder
from .record import Assumption, DesignResult, PropertyResult, Verdict
from .replay import Replayer
from .traces import Trace, build_trace

_MAX_FILE_NAME_LENGTH = 150


def get_work_directory(project: Project, design: str) -> Path:
    return project.build_directory / "formal" / design


class FormalSession:
    def __init__(
        self, project: Project, name: str, output_directory: Path, holes: Sequence[Hole] = ()
    ) -> None:
        """The caller holds the lock of `get_work_directory`. Traces are written to `output_directory`."""
        self._project = project
        self._name = name
        self._output_directory = output_directory
        directory = get_work_directory(project, name) / ("holes" if holes else "properties")
        self._instrumented = InstrumentedDesign(project.get_design(name), directory, holes)
        self.checks = self._instrumented.checks
        self._is_closing_coverage = bool(holes)
        self._netlist = self._instrumented.read_netlist() if self._instrumented.checks else None
        self._replayer = Replayer(self._instrumented)
        self._result = DesignResult(notes=self._instrumented.notes)

    def verify_design(self, budget_seconds: float | None = None, fresh: bool = False) -> DesignResult:
        self._apply_waivers()
        checks, result = self.checks, self._result
        if circuit := self._build_circuit():
            self._solve_goals(circuit, budget_seconds or self._instrumented.config.budget_seconds, fresh)
        for check in checks:
            if check.unsupported:
                self._add_result(
                    check, "unsupported", "an assumption: " * (check.role == "assume") + check.unsupported
                )
            elif check.role == "assume":
                result.assumptions.append(
                    Assumption(self._name, check.name, check.location.file, check.location.line)
                )
        order = {check.name: index for index, check in enumerate(checks)}
        result.properties.sort(key=lambda item: order[item.name])
        if not self._is_closing_coverage:
            for file in self._instrumented.design.formal_replays:
                step, check, _ = self.replay_trace(Trace.load_file(file), f"kept-{file.stem}")
                if (step is None) == (check.role == "cover"):
                    result.add_error(f"the counterexample {self._project.get_relative_path(file)} fails", 1)
        return result

    def replay_trace(self, trace: Trace, waveform_name: str = "") -> tuple[int | None, Check, Path]:
        """Returns the step by which the property of `trace` has failed or is covered, and the waveform."""
        checks = {check.name: check for check in self.checks}
        if not (check := checks.get(trace.property)):
            hint = format_suggestions(trace.property, checks)
            raise UsageError(f"{self._name} has no property called '{trace.property}'{hint}")
        if check.unsupported or not trace.steps:
            raise UsageError(
                f"{check.name} cannot be replayed: {check.unsupported or 'the trace has no steps'}"
            )
        term = negate_cover(check.term) if check.role == "cover" else check.term
        if check.role == "escape" and isinstance(term, Delay):
            term = Not(term.left)
        waveform = self._get_output_file(waveform_name or check.name, ".fst")
        return self._replayer.find_failing_step(trace, check, term, waveform), check, waveform

    def _get_output_file(self, name: str, suffix: str) -> Path:
        stem = re.sub(r"[^\w.-]", "_", name)
        if stem != name or len(stem) > _MAX_FILE_NAME_LENGTH:
            stem = f"{stem[-_MAX_FILE_NAME_LENGTH:]}-{hash_values(name)[:6]}"
        self._output_directory.mkdir(parents=True, exist_ok=True)
        return self._output_directory / f"{stem}{suffix}"

    def _build_circuit(self) -> Circuit | None:
        instrumented, collection = self._instrumented, self._instrumented.collection
        if not self._netlist:
            return None
        design = instrumented.design
        for name in design.resets:
            if not any(port.name == name and port.direction == "input" for port in instrumented.ports):
                raise UsageError(f"{design.path}: resets: {design.source_set.top} has no input '{name}'")
        paths = collection.free_variables | dict.fromkeys(collection.opaque_variables, False)
        for path in paths:
            if path.partition(".")[2] not in self._netlist["netnames"]:
                cause = collection.opaque_variables.get(path, "anyconst or anyseq")
                instrumented.reject_design(f"{path} is not a net, and is driven by {cause}")
                return None
        free_variables = {path.partition(".")[2]: is_constant for path, is_constant in paths.items()}
        return Circuit(self._netlist, design.resets, instrumented.config, free_variables)

    def _solve_goals(self, circuit: Circuit, budget_seconds: float, fresh: bool) -> None:
        builder = ObligationBuilder(circuit, self.checks)
        consistency = builder.build_consistency_goals()
        goals = [goal for item in builder.obligations for goal in (item.witness, item.goal) if goal]
        cache_directory = get_work_directory(self._project, self._name) / "cache"
        self._circuit = circuit
        cache = ResultCache(cache_directory, fresh)
        self._portfolio = Portfolio(circuit.graph, budget_seconds, self._project.worker_count, cache)
        self._portfolio.solve([*consistency, *goals])
        doubt = ""
        self._result.has_contradiction = any(goal.is_unreachable for goal in consistency)
        if self._result.has_contradiction:
            doubt = "the assumptions are contradictory: no run out of reset satisfies them for ever"
            names = [f"{x.name} ({x.location})" for x in self.checks if x.role == "assume"]
            self._result.add_error(f"{doubt}: {', '.join(names)}", 1)
        elif consistency and not any(goal.stimulus for goal in consistency):
            doubt = (
                f"no run of {CONSISTENCY_STEP_COUNT} steps that satisfies the assumptions was found in time"
            )
        for obligation in builder.obligations:
            result = self._evaluate_obligation(obligation)
            if doubt and result.verdict in ("proven", "unreachable"):
                result.message = doubt
                if self._result.has_contradiction:
                    result.verdict = "vacuous" if result.verdict == "proven" else "unreachable"
                else:
                    result.verdict, result.depth = "bounded", obligation.goal.depth

    def _add_result(
        self, check: Check, verdict: Verdict, message: str = "", goal: Goal | None = None
    ) -> PropertyResult:
        file, line = check.location.file, check.location.line
        result = PropertyResult(self._name, check.name, "assert", verdict, file, line, message)
        result.kind = "automatic" if check.is_automatic else "cover" if check.role == "cover" else "assert"
        is_unused = check.role == "escape" and verdict == "vacuous"
        result.advisory = (check.is_advisory or is_unused) and verdict != "proven"
        if goal:
            result.engine, result.cone, result.cached = goal.engine, goal.digest[:16], goal.is_cached
            result.depth = goal.depth if verdict == "bounded" else None
        self._result.properties.append(result)
        return result

    def _evaluate_obligation(self, obligation: Obligation) -> PropertyResult:
        check, goal, witness = obligation.check, obligation.goal, obligation.witness
        if check.role == "escape" and witness:
            if witness.stimulus and self._is_exact(witness):
                return self._add_result(check, "proven", goal=witness)
            if goal.is_unreachable:
                description = "the state is unreachable" if check.is_fsm_state else "the bus is never used"
                return self._add_result(check, "vacuous", description, goal)
            if not (goal.stimulus and witness.is_unreachable):
                return self._add_result(check, "bounded", goal=witness)
        if goal.stimulus:
            return self._report_trace(obligation)
        if check.role == "cover":
            return self._add_result(check, "unreachable" if goal.is_unreachable else "bounded", goal=goal)
        if witness and witness.is_unreachable:
            return self._add_result(
                check, "vacuous", "its antecedent or enabling condition never holds", witness
            )
        if not goal.is_unreachable:
            return self._add_result(check, "bounded", goal=goal)
        is_unwitnessed = witness and not witness.stimulus
        message = (
            f"its antecedent was not reached in {witness.depth} steps" if witness and is_unwitnessed else ""
        )
        return self._add_result(check, "proven", message, goal)

    def _list_opaque_inputs(self) -> dict[Signal, str]:
        circuit = self._circuit
        return {
            circuit.get_signal(bit): cause
            for path, cause in self._instrumented.collection.opaque_variables.items()
            for bit in circuit.nets[path.partition(".")[2]]
        }

    def _is_exact(self, goal: Goal) -> bool:
        """Returns whether `goal`, which is reached, can be reached without what the model approximates."""
        inputs = set(self._portfolio.get_goal_cone(goal).inputs)
        if not inputs.isdisjoint(self._list_opaque_inputs()):
            return False
        approximations = inputs & self._circuit.approximations.keys()
        return not approximations or bool(self._portfolio.find_stimulus_without(goal, approximations))

    def _report_trace(self, obligation: Obligation) -> PropertyResult:
        """Replays the stimulus of `obligation`. It may be spurious if the model approximates the design."""
        check, goal, circuit = obligation.check, obligation.goal, self._circuit
        assert goal.stimulus
        inputs, opaque_inputs = self._portfolio.get_goal_cone(goal).inputs, self._list_opaque_inputs()
        if causes := [opaque_inputs[signal] for signal in inputs if signal in opaque_inputs]:
            return self._add_result(check, "unsupported", f"it depends on {causes[0]}")
        approximations = {signal for signal in inputs if signal in circuit.approximations}
        # The Verilated model has 0 for each x, and in each memory word that the trace does not set.
        exact_stimulus = (
            self._portfolio.find_stimulus_without(goal, approximations) if approximations else None
        )
        causes = sorted({circuit.approximations[signal] for signal in approximations} - {UNDEFINED})
        causes += [UNDEFINED] * (bool(approximations) and not exact_stimulus)
        stimulus = exact_stimulus or goal.stimulus
        trace = build_trace(circuit, stimulus, self._name, check, obligation.first_checked_step)
        trace_file = self._get_output_file(check.name, ".json")
        trace.save_file(trace_file)
        try:
            failing_step, _, waveform = self.replay_trace(trace)
            if failing_step is None and causes:
                message = f"its counterexample depends on {causes[0]}, and does not replay"
                return self._add_result(check, "unsupported", message)
            if failing_step is None:
                raise ToolError(f"the trace {trace_file} does not replay on the Verilated model")
        except ToolError as error:
            self._result.add_error(f"{check.name}: {error}")
            waveform = None
        result = self._add_result(
            check, "reached" if check.role == "cover" else "failed", check.description, goal
        )
        result.depth, result.trace, result.waveform = len(stimulus), str(trace_file), str(waveform or "")
        result.replay = self._project.format_command("formal", "--replay", trace_file)
        is_partial = Cone(circuit.graph, [circuit.environment.has_partial_reset]).truncate_at_output(stimulus)
        if is_partial and check.role == "assert":
            result.message = (
                'the trace asserts one reset without the others; see resets = "together" in [formal]'
            )
        return result

    def _apply_waivers(self) -> None:
        """Removes the automatic checks that are waived. A waived assumption is no longer assumed."""
        reasons: dict[Check, str] = {}
        for pattern, reason in self._instrumented.config.waivers.items():
            glob = pattern.replace("[", "[[]")
            matches = [x for x in self.checks if x.is_automatic and fnmatch.fnmatchcase(x.name, glob)]
            reasons |= dict.fromkeys(matches, reason)
            if not matches and not self._is_closing_coverage:
                path = self._instrumented.design.path
                raise UsageError(f"{path}: formal.waivers: '{pattern}' matches no automatic check")
        self._result.notes += [f"{check.name} is waived: {reason}" for check, reason in reasons.items()]
        self.checks = [check for check in self.checks if check not in reasons]

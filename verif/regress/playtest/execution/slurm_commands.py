"""Queries and controls a Slurm cluster through `scontrol`, `squeue` and `scancel`."""

import math
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from subprocess import CompletedProcess

from ..support.errors import ToolError, UsageError
from ..support.process import run_tool

_POLL_SECONDS = 0.25
_QUEUE_POLL_SECONDS = (1, 15)  # Initial and maximum interval.
_QUEUE_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class QueueState:
    is_queued: bool
    pending_reason: str = ""  # Set only while no task is running.


class SlurmCluster:
    """The cluster and partitions to which `sbatch_options` submit."""

    def __init__(self, sbatch_options: dict[str, str]) -> None:
        cluster = sbatch_options.get("clusters") or sbatch_options.get("cluster", "")
        # A job ID is unique only within a cluster, and scancel accepts only one.
        if "," in cluster or cluster == "all":
            raise UsageError(f"--slurm clusters={cluster}: expected the name of one cluster")
        self._cluster_arguments = [f"--clusters={cluster}"] if cluster else []
        self._partitions = os.environ.get("SBATCH_PARTITION") or sbatch_options.get("partition", "")

    def get_max_minutes(self) -> float:
        """Returns the smallest MaxTime of the partitions, or infinity if there is none or it is unknown."""
        limits = [math.inf]
        for line in self._run_command(
            "scontrol", "--all", "--oneliner", "show", "partition"
        ).stdout.splitlines():
            fields = dict(re.findall(r"(\w+)=(\S*)", line))
            is_selected = (
                fields.get("PartitionName") in self._partitions.split(",")
                if self._partitions
                else fields.get("Default") == "YES"
            )
            if is_selected and (
                match := re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):\d+", fields.get("MaxTime", ""))
            ):
                limits.append(max(1, (int(match[1] or 0) * 24 + int(match[2])) * 60 + int(match[3])))
        return min(limits)

    def cancel_array(self, array: str, only_pending: bool = False) -> None:
        self._run_command("scancel", *["--state=PENDING"] * only_pending, array)

    def poll_queue(self, array: str) -> Iterator[QueueState]:
        """Yields the state of job `array` at each poll, and a last time after it has left the queue."""
        # submitit's watcher requires sacct, which many clusters do not run.
        started = last_response_time = next_query = time.monotonic()
        state = QueueState(True)
        while state.is_queued:
            time.sleep(_POLL_SECONDS)
            if (now := time.monotonic()) >= next_query:
                min_interval, max_interval = _QUEUE_POLL_SECONDS
                next_query = now + min(max_interval, min_interval + (now - started) / 20)
                result = self._run_command(
                    "squeue", "--all", "--noheader", "--format=%T %r", f"--jobs={array}"
                )
                if not result.returncode or "Invalid job id" in result.stderr:
                    state, last_response_time = _parse_queue(result.stdout), now
                elif now - last_response_time > _QUEUE_TIMEOUT_SECONDS:
                    raise ToolError(f"squeue failed for {_QUEUE_TIMEOUT_SECONDS} s: {result.stderr.strip()}")
            yield state

    def _run_command(self, program: str, *arguments: str) -> CompletedProcess[str]:
        # These variables are filters, with which a queued job would appear to have ended.
        filters = [f"--unset={name}" for name in os.environ if name.startswith(("SQUEUE_", "SCANCEL_"))]
        return run_tool(["env", *filters, program, *self._cluster_arguments, *arguments], check=False)


def _parse_queue(text: str) -> QueueState:
    rows = [
        line.partition(" ") for line in text.splitlines() if line.strip() and not line.startswith("CLUSTER:")
    ]
    if rows and all(state == "PENDING" for state, _, _ in rows):
        return QueueState(True, rows[0][2].strip())
    return QueueState(bool(rows))

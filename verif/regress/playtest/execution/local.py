"""Runs jobs in parallel on this machine, in `--serve` processes that are reused between jobs."""

import math
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import takewhile
from typing import Self

import msgspec

from .protocol import Job, RunResponse

_RESPONSE_DECODER = msgspec.json.Decoder(RunResponse)
_READ_BYTES = 1 << 16
_MAX_RESPONSE_BYTES = 1 << 28
_MAX_IDLE_SERVERS = 128  # Each holds three file descriptors.

# A bench enforces the wall-clock limit, and may then replay for a waveform. This timeout is the fallback.
RESPONSE_TIMEOUT_FACTOR = 3
RESPONSE_TIMEOUT_MARGIN_SECONDS = 60.0


class _BenchServer:
    """One `--serve` process, with at most one job in progress."""

    def __init__(self, executable: str) -> None:
        self.executable = executable
        self._stderr_file = tempfile.TemporaryFile()  # noqa: SIM115
        # A separate session keeps Ctrl-C from reaching the process and being reported as a crash.
        self._process = subprocess.Popen(
            [executable, "--serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr_file,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._responses = self._process.stdin, self._process.stdout
        self._received = bytearray()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def is_stopped(self) -> bool:
        return self._stderr_file.closed

    def fileno(self) -> int:
        return self._responses.fileno()

    def send_job(self, job: Job) -> None:
        self.job = job
        self.deadline = (
            time.monotonic()
            + job.request.wall_seconds * RESPONSE_TIMEOUT_FACTOR
            + RESPONSE_TIMEOUT_MARGIN_SECONDS
        )
        with suppress(BrokenPipeError):  # `receive_response` then detects the exit.
            self._requests.write(msgspec.json.encode(job.request) + b"\n")
            self._requests.flush()

    def receive_response(self) -> RunResponse | None:
        """Reads the available bytes. Returns the response if it is complete, and None otherwise."""
        chunk = os.read(self.fileno(), _READ_BYTES)
        if not chunk:
            return self.job.make_failure_response(
                "crash", "the bench's process ended without an answer", self.kill_process()
            )
        self._received += chunk
        if b"\n" not in chunk and len(self._received) < _MAX_RESPONSE_BYTES:
            return None
        line, self._received = self._received, bytearray()
        try:
            response = _RESPONSE_DECODER.decode(line)
            if (response.test, response.seed) == (self.job.request.test, self.job.request.seed):
                return response
            problem = "the response names a different test or seed"
        except (msgspec.DecodeError, UnicodeError) as error:
            problem = str(error)
        log = f"{problem}\n{line[:_READ_BYTES].decode(errors='replace')}\n{self.kill_process()}"
        return self.job.make_failure_response("error", "the bench's answer cannot be read", log)

    def kill_process(self) -> str:
        """Kills the process group, and returns the tail of its stderr."""
        if self.is_stopped:
            return ""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._responses.close()
        with self._stderr_file as errors:
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - _READ_BYTES))
            return errors.read().decode(errors="replace")


class LocalPool:
    """An `Executor` and context manager. It consumes a job from the iterable only when a worker is free."""

    def __init__(self, worker_count: int) -> None:
        self._worker_count = worker_count
        self._idle: dict[str, list[_BenchServer]] = defaultdict(list)
        self._busy: set[_BenchServer] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._kill_busy_servers()
        self._kill_idle_servers()

    def run_job(self, job: Job) -> RunResponse:
        [(_, response)] = self.run_jobs([job])
        return response

    def run_jobs(
        self, jobs: Iterable[Job], deadline: float = math.inf
    ) -> Generator[tuple[Job, RunResponse], None, None]:
        pending_jobs = takewhile(lambda _: time.time() < deadline, jobs)
        try:
            while True:
                while len(self._busy) < self._worker_count and (job := next(pending_jobs, None)):
                    try:
                        self._start_job(job)
                    except OSError as error:
                        yield job, job.make_failure_response("error", f"the bench cannot be started: {error}")
                if not self._busy:
                    return
                yield from self._collect_responses()
        finally:
            self._kill_busy_servers()

    def _start_job(self, job: Job) -> None:
        idle = self._idle[job.executable]
        while idle and not idle[-1].is_alive:
            idle.pop().kill_process()
        if not idle and sum(map(len, self._idle.values())) > _MAX_IDLE_SERVERS:
            self._kill_idle_servers()
        server = idle.pop() if idle else _BenchServer(job.executable)
        self._busy.add(server)
        server.send_job(job)

    def _collect_responses(self) -> list[tuple[Job, RunResponse]]:
        next_to_expire = min(self._busy, key=lambda server: server.deadline)
        with selectors.PollSelector() as selector:
            for server in self._busy:
                selector.register(server, selectors.EVENT_READ, server)
            ready = [
                key.data for key, _ in selector.select(min(3600, next_to_expire.deadline - time.monotonic()))
            ]
        finished = []
        if next_to_expire not in ready and next_to_expire.deadline < time.monotonic():
            self._busy.remove(next_to_expire)
            job = next_to_expire.job
            finished.append(
                (
                    job,
                    job.make_failure_response(
                        "timeout", "the bench did not answer", next_to_expire.kill_process()
                    ),
                )
            )
        for server in ready:
            if response := server.receive_response():
                self._busy.remove(server)
                if not server.is_stopped:
                    self._idle[server.executable].append(server)
                finished.append((server.job, response))
        return finished

    def _kill_busy_servers(self) -> None:
        while self._busy:
            self._busy.pop().kill_process()

    def _kill_idle_servers(self) -> None:
        for servers in self._idle.values():
            while servers:
                servers.pop().kill_process()

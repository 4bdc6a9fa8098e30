"""Model optimization passes change no result: each test ends as it does with Verilator's `eval()`."""

import pytest

from harness import REPOSITORY
from playtest.execution.local import LocalPool
from playtest.project.project import Project
from playtest.run.launcher import Launcher

DESIGNS = sorted(path.parent.name for path in REPOSITORY.glob("rtl/*/design.toml"))


@pytest.mark.parametrize("suites", [{"smoke"}, pytest.param({"nightly"}, marks=pytest.mark.nightly)], ids=min)
@pytest.mark.parametrize("design", DESIGNS)
def test_every_test_gives_the_same_digest_and_coverage(tmp_path, design, suites):
    project = Project(REPOSITORY, REPOSITORY / "build")
    tests = [
        test.name
        for test in project.build_and_list_tests(project.get_benches(design))
        if test.suite in suites
    ]
    launcher = Launcher(project, tmp_path, request_fields={"layouts": str(tmp_path)})
    assert tests
    with LocalPool(1) as pool:
        for test in tests:
            direct, plain = (
                pool.run_job(launcher.make_job(test, 1, plain_eval=plain)) for plain in (False, True)
            )
            assert (direct.verdict, plain.verdict) == ("pass", "pass"), test
            assert direct.digest == plain.digest, test
            # Combinational code counts once for each evaluation.
            assert [count > 0 for count in direct.coverage.counts] == [
                count > 0 for count in plain.coverage.counts
            ], test

name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - name: Let the tests' Slurm listen on loopback
        run: sudo hostname localhost
      - run: ci/test
      - name: Summary
        if: ${{ !cancelled() && hashFiles('out/smoke/summary.md') != '' }}
        run: cat out/smoke/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: smoke
          path: out/smoke

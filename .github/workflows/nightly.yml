name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One night at a time, since each adds to the history of the one before.
concurrency: nightly

env:
  PLAYTEST_FIRST_SEED: ${{ github.run_number }}000000

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - uses: actions/cache/restore@v4
        with:
          path: out/history.sqlite
          key: history-${{ github.run_id }}
          restore-keys: history-
      - run: ci/nightly suite --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out/nightly
          overwrite: true
          retention-days: 3

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: out/history.sqlite
          key: history-${{ github.run_id }}
          restore-keys: history-
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: ./run_regress.py merge shards/* --out out/nightly
      - name: Summary
        if: ${{ !cancelled() }}
        run: cat out/nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: out/history.sqlite
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the report, and a copy of the history in case the cache drops it
        uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly
          path: |
            out/nightly
            out/history.sqlite
          overwrite: true

  compilers:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        toolchain: [gcc-oldest, gcc-oldest-fmt-10, gcc-newest, clang, sanitizers]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/compilers ${{ matrix.toolchain }}

  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: ci/nightly checks
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: bugs
          path: out/bugs
          overwrite: true

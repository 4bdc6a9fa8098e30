# shellcheck shell=bash
# What ci/test and ci/nightly share.

# As the runner sets them, so that its builds and these share the compiler's cache.
export CCACHE_BASEDIR=$PWD CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
summary=()
status=0

step() {
  local name=$1 started=$SECONDS verdict=ok
  shift
  printf '\n=== %s\n' "$name"
  "$@" || { verdict=FAILED status=1; }
  summary+=("$(printf '%-7s%5d s  %s' "$verdict" $((SECONDS - started)) "$name")")
}

python_tests() {
  "$(ci/setup pytest)" --quiet -rs --numprocesses "$(nproc)" --dist loadfile --durations 5 "$@"
}

finish() {
  printf '\n'
  printf '%s\n' "${summary[@]}"
  exit "$status"
}

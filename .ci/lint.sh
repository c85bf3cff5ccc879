#!/usr/bin/env bash
# ./run lint. Every linter runs, even after one has failed.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
# shellcheck source=.ci/packages.sh
source "$root/.ci/packages.sh"
need "${lint_packages[@]}"

paths=()
for path; do
    paths+=("$(realpath -e "$path")")
done
cd "$root"

# Runs a linter on the project's files whose names match a pattern.
failed=()
lint() {
    local pattern=$1
    shift
    echo "lint: $1" >&2
    find run .ci lib demo bench tests -type f -name "$pattern" -exec "$@" {} + || failed+=("$1")
}

lint '*.[ch]pp' clang-format --dry-run --Werror
lint '*.[ch]' clang-format --dry-run --Werror
lint '*.sh' shellcheck run .ci/run
lint '*.py' flake8 --max-line-length 100
# Selenium has few annotations, and is installed only for the step of check-all that uses it.
lint '*.py' mypy --no-site-packages --strict --ignore-missing-imports --cache-dir build/mypy

echo "lint: clang-tidy" >&2
cmake --preset lint >/dev/null
python3 .ci/tidy.py build/lint "${paths[@]}" || failed+=(clang-tidy)

if ((${#failed[@]} > 0)); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
echo "lint: passed"

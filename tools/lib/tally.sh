# shellcheck shell=bash
# Counts checks, and closes a script with one line of totals and a status to match.

passed=0 failed=0 skipped=0

# tally PASSED FAILED SKIPPED
tally() { passed=$((passed + $1)) failed=$((failed + $2)) skipped=$((skipped + $3)); }

# tally_run NAME STATUS [PASSED FAILED SKIPPED]: counts a program's results. One that failed
# without counting a failure, or that counted nothing, is itself a failure.
tally_run() {
    tally "${3:-0}" "${4:-0}" "${5:-0}"
    if (($# < 5 || ($2 != 0 && ${4:-0} == 0))); then
        echo "FAILED: $1 ended abnormally, with status $2"
        tally 0 1 0
    fi
}

finish() {
    echo "$passed passed, $failed failed, $skipped skipped"
    exit $((failed > 0 || passed == 0))
}

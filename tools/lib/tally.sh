# shellcheck shell=bash
# Counts checks, and closes a script with one line of totals and a status to match.

passed=0 failed=0 skipped=0

# tally PASSED FAILED SKIPPED
tally() { passed=$((passed + $1)) failed=$((failed + $2)) skipped=$((skipped + $3)); }

# name_skip NAME REASON: adds a line to the file that $LUAFX_SKIPS names, if it is set.
name_skip() { echo "$1: $2" >>"${LUAFX_SKIPS:-/dev/null}"; }

# refuse_skips REASON...: counts a failure for each skip that had another reason, or gave none.
refuse_skips() {
    local line reason named=0
    while IFS= read -r line; do
        named=$((named + 1))
        for reason; do
            if [[ $line == *": $reason" ]]; then continue 2; fi
        done
        echo "FAILED: this skip is not expected: $line"
        tally 0 1 0
    done <"$LUAFX_SKIPS"
    if ((named < skipped)); then
        echo "FAILED: skips without a name: $((skipped - named))"
        tally 0 1 0
    fi
}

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

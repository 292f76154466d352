# shellcheck shell=bash
# Adds up commands that each end with "N passed, N failed". Source this file.

total_passed=0 total_failed=0 stage_lines=()

# Usage: stage TITLE COMMAND...
stage() {
	local title=$1 start=$SECONDS log status passed failed
	shift
	echo "=== $title"
	log=$(mktemp)
	"$@" 2>&1 | tee "$log"
	status=${PIPESTATUS[0]}
	read -r passed _ failed _ < <(grep -E '^[0-9]+ passed, [0-9]+ failed$' "$log" | tail -n 1)
	rm "$log"
	# A stage that broke before it could count has failed too.
	((status == 0 || failed > 0)) || failed=1
	total_passed=$((total_passed + passed))
	total_failed=$((total_failed + failed))
	stage_lines+=("$(printf '%-28s %6d ok %4d not ok %5d s' "$title" $((passed)) $((failed)) \
		$((SECONDS - start)))")
}

finish() {
	printf '%s\n' "=== Summary" "${stage_lines[@]}" "$total_passed passed, $total_failed failed"
	((total_failed == 0))
}

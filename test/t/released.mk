# A TAP script runs in a copy without git history, so the released builds that it uses are made
# first. Status 3 means that there is no history here either, and then the script skips them.

$(shell grep -l '^use Released' test/t/*.pl test/slow/*.pl): released-builds

released-builds:
	@for version in $(call names,sql/upgrade/*.sql); do \
		PG_CONFIG='$(PG_CONFIG)' src/tools/server/install-release $$version >/dev/null || [ $$? = 3 ] || exit; \
	done

.PHONY: released-builds

# make bench [ROWS=N] [SMALL=N] [ONLY="part ..."] [KEEP=DIR] [OUT=DIR]
#
#   ROWS    how many works; the whole frame is 4299418
#   SMALL   how many are in a second store, for exports, verdicts and long searches
#   ONLY    parts to run, such as full.charts, or all with one half of that name; see bench.py
#   KEEP    a folder in which the data outlives the run, so that ONLY can measure a part again.
#           Without it, name what a part needs too: ONLY="full.load full.facts full.changes"
#   OUT     where results.json, results.md and chart.svg go

bench:
	@src/tools/packages/get-packages bench
	+@KEEP='$(KEEP)' src/tools/bench/run --works $(or $(ROWS),100000) --small $(or $(SMALL),200000) \
		--out '$(or $(OUT),$(BUILD)/bench)' $(ONLY)

.PHONY: bench

# shellcheck shell=bash
generate --works 2 >"$1/lines"
generate --works 2 --shape export >"$1/export"
printf '[{"id": "W1", "title": "]}\\"\\\\"},\n {"id": "W2", "a": [{}]}]' >"$1/array"
printf '{\n "meta": {"truncated": true, "cohort_total": 9},\n "results": [{"id": "W1"}]\n}' >"$1/cut"
printf '[{"results": [{"id": "W1"}, 2]}, {"results": [{"id": "W2"}], "id": "W3"}]' >"$1/pages"

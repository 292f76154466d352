# shellcheck shell=bash
cp test/data/works/* "$1"
{
	for release in hybrid quota v1; do generate --works 4 --release $release; done
	generate --works 1 --model-version unknown
	for shape in cohort export works-page; do
		generate --works 1 --shape $shape | sed 's/.*"results":\[//; s/\]}$//'
	done
	echo '{"id": "w1", "screen": {"n_in": 2, "gpt_tier": "a"}, "score": {"x": 1}, "a": [1e3]}'
	echo '{"id": "W2", "labels": [{"model": "m", "categories": ["sts"]}], "retraction": {}}'
} | file_per_line "$1"

# shellcheck shell=bash
# A prediction is also read from a whole record, so the two targets share their seeds.
source test/fuzz/targets/prediction.sh "$1"
mkdir "$1/dressed"
file_per_line "$1/dressed" <<'RECORDS'
{"work_id": ["W1"], "Cited By": "1 234", "routes": "{\"ca_aff\": 1}", "route_ca_aff": true, "score": 2}
{"id": "W1", "n_in": 1, "weight": "2,5", "opus": {"tier": ["T"]}, "screen": {"gpt": null, "x": 1}}
{"id": "W1", "labels_json": "[{\"model\": \"m\", \"categories\": \"sts\"}]", "label_models": "m"}
{"id": "W1", "funders": ["a", "b"], "authors": [{"name": ["\ud876\udc00"]}], "prediction_status": "s"}
{"id": "openalex.org/W1", "ids": 1, "abstract_inverted_index": {"a": [0, 2], "b": 2, "c": null}}
{"id": "W1", "authorships": [{"author": {"display_name": "A"}, "countries": ["CA"], "institutions": [{"country_code": "US"}]}]}
{"id": "W1", "doi": "DOI: <https://dx.doi.org/10.5%2FA%3c>", "lang": " EN", "authors": {"display_name": "A", "is_ca": "t"}}
{"id": "W1", "abstract": "{\"a\": [1]}", "Authors": [1], "route_ca_aff": null, "title": "#NAME?", "screen": {"weight": []}}
{"work_id": "W1", "nature": "n", "reason": "r", "retraction_date": 1, "openalex_flagged": "t", "score__codex__a": 1, "prediction": null}
RECORDS

# shellcheck shell=bash
# A prediction is also read from a whole record, so the two targets share their seeds.
source test/fuzz/targets/prediction.sh "$1"
mkdir "$1/dressed"
file_per_line "$1/dressed" <<'RECORDS'
{"work_id": ["W1"], "Cited By": "1 234", "routes": "{\"ca_aff\": 1}", "route_ca_aff": true, "score": 2}
{"id": "W1", "n_in": 1, "weight": "2,5", "opus": {"tier": ["T"]}, "screen": {"gpt": null, "x": 1}}
{"id": "W1", "labels_json": "[{\"model\": \"m\", \"categories\": \"sts\"}]", "label_models": "m"}
{"id": "W1", "funders": ["a", "b"], "authors": [{"name": ["\ud876\udc00"]}], "prediction_status": "s"}
RECORDS

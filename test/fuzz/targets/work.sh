# shellcheck shell=bash
# A prediction is also read from a whole record, so the two targets share their seeds.
source test/fuzz/targets/prediction.sh "$1"

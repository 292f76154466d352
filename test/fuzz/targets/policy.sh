# shellcheck shell=bash
printf '{"model_version": "v", "rule": "%s", "codex": {"sts": 0.5}, "gemma": %s}\n' \
	hybrid null quota '{"sts": 1e-3}' scores '{}' | file_per_line "$1"

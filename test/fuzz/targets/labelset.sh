# shellcheck shell=bash
printf '%s\n' 'metaresearch, about_ca_topic, genre=review' 'STS,domain = not_metaresearch' \
	'study_design=meta_analysis' | file_per_line "$1"

#!/bin/sh
# Usage: join.sh STORE_VERSION SCRIPT
#
# Prints an install or update script, with two kinds of line expanded:
#
#   \i PATTERN       the files that match, in name order
#   \store_scripts   the store's version, migrations and code. They travel as text, because
#                    metacan.setup() runs them later, as the store's owner and outside the extension.
set -eu
export LC_ALL=C

# shellcheck disable=SC2016 # an SQL dollar quote
quote='$metacan_store_script$'

print_store_scripts() {
	cat <<EOF
CREATE OR REPLACE FUNCTION metacan_internal.store_version() RETURNS integer
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN $1;

CREATE OR REPLACE FUNCTION metacan_internal.store_scripts()
    RETURNS TABLE (name text, script text) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
EOF
	before=VALUES
	for file in sql/store/migrations/*.sql sql/store/code/*.sql; do
		printf "%s ('%s', %s" "$before" "${file#sql/store/}" "$quote"
		cat "$file"
		printf '%s)' "$quote"
		before=,
	done
	printf ';\nEND;\n'
}

while IFS= read -r line; do
	case $line in
	'\i '*) for file in ${line#* }; do cat "$file" && echo || exit; done ;;
	'\store_scripts') print_store_scripts "$1" ;;
	*) printf '%s\n' "$line" ;;
	esac
done <"$2"

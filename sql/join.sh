#!/bin/sh
# Usage: join.sh EXTENSION_FILE... -- STORE_FILE...
#
# Prints the extension script. The store's script travels inside it as text, because
# metacan.setup() must run it later, as the store's owner and outside the extension.
set -eu

# shellcheck disable=SC2016 # an SQL dollar quote
quote='$metacan_store_script$'

while [ "$1" != -- ]; do
	cat "$1"
	echo
	shift
done
shift

cat <<EOF
CREATE FUNCTION metacan_internal.store_script() RETURNS pg_catalog.text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN $quote
EOF
for file; do
	cat "$file"
	echo
done
echo "$quote;"

#!/bin/bash
# Each way of getting metacan (Debian package, git clone, PGXN archive) is installed outside the
# checkout, in a private root, and must load the five real records, write an audit's form of them,
# and rank them. Prints TAP.
set -euo pipefail
# shellcheck source=src/tools/server/server.sh
source "$(dirname "$0")/../../src/tools/server/server.sh"
cd "$project"

# Each install_KIND gets the sources in $1/source, if it needs them, and installs in $1/root.

install_deb() {
	dpkg-deb --extract "$(make -s deb)" "$1/root"
}

install_clone() {
	git clone -q "file://$project" "$1/source"
	make -s -C "$1/source" install DESTDIR="$1/root"
}

install_archive() {
	local version
	version=$(perl -MJSON::PP -0777 -ne 'print decode_json($_)->{version}' META.json)
	make -s dist
	unzip -q ".build/metacan-$version.zip" -d "$1/source"
	make -s -C "$1/source/metacan-$version" install DESTDIR="$1/root"
}

# Prints the works with an explained conflict, after installing by means of $1.
ranked_works() (
	set -e
	umask 022
	dir=$(new_server_dir)
	trap 'remove_server "$dir"' EXIT
	"install_$1" "$dir" >&2
	complete_installation "$dir"
	start_server "$dir"
	cd "$dir"
	psql -Xq -v ON_ERROR_STOP=1 -c 'CREATE EXTENSION metacan' -c 'CALL metacan.setup()' >&2
	bin/metacan-load --quiet "$project/test/data/works" >&2
	psql -Xq -c "SELECT metacan.draw_audit('trial', 'metaresearch', 5, 1)" >/dev/null
	bin/metacan-audit form trial --coder ada >&2
	bin/metacan-export -o works.xlsx >&2
	psql -XAt -c "SELECT string_agg(work_id, ' ' ORDER BY work_id)
		FROM metacan.disagreement_ranking WHERE conflicts = 1 AND explanation <> ''"
)

echo 1..3
set +e
for kind in deb clone archive; do
	works=$(ranked_works "$kind")
	# The teachers agree on the fifth record, W2056717482.
	[[ $works == 'W2075582785 W2165637133 W2566701340 W2741666111' ]] || printf 'not '
	echo "ok - the $kind installs, loads and ranks: $works"
done

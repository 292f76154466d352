#!/bin/bash
# Each way of getting metacan (Debian package, git clone, PGXN archive) is installed outside the
# checkout, in a private root. It must rank the five real records, and take a user through the
# tutorial. Prints TAP.
set -euo pipefail
# shellcheck source=src/tools/server/server.sh
source "$(dirname "$0")/../../src/tools/server/server.sh"
cd "$project"

# Each install_KIND gets the sources in $1/source, if it needs them, and installs in $1/root.

install_deb() {
	local package
	package=$(make -s deb)
	dpkg-deb --extract "$package" "$1/root"
	dpkg-deb --control "$package" "$1/control"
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

# Each check runs in the folder of an installation, whose server is up.

ranks_the_real_records() {
	local works
	psql -Xq -v ON_ERROR_STOP=1 -c 'CREATE EXTENSION metacan' -c 'CALL metacan.setup()' &&
		metacan-load --quiet "$project/test/data/works" || return
	works=$(psql -XAt -c "SELECT string_agg(work_id, ' ' ORDER BY work_id)
		FROM metacan.disagreement_ranking WHERE conflicts = 1 AND explanation <> ''")
	echo "$works"
	# The teachers agree on the fifth record, W2056717482.
	[[ $works == 'W2075582785 W2165637133 W2566701340 W2741666111' ]]
}

# The checkout's programs are further down PATH, and would stand in for one that is missing.
has_every_program() {
	local program
	for program in "${programs[@]}"; do
		[[ $(command -v "$program") == "$PWD/bin/$program" ]] || ! echo "no $program" || return
	done
}

runs_the_tutorial() {
	/usr/bin/python3 -B -m pytest -p no:cacheprovider -q --basetemp=tutorial \
		"$project/test/oracle/test_tutorial.py"
}

puts_its_programs_on_the_path() {
	local program
	for program in "${programs[@]}"; do
		grep -- "--install /usr/bin/$program " control/postinst || return
	done
}

uninstalls() {
	make -s -C source uninstall DESTDIR="$PWD/root" && ! find root -name 'metacan*' ! -type d | grep .
}

# Usage: check_installation KIND CHECK...
check_installation() (
	kind=$1
	umask 022
	dir=$(new_server_dir)
	trap 'remove_server "$dir"' EXIT
	"install_$kind" "$dir" >&2
	complete_installation "$dir"
	start_server "$dir"
	cd "$dir"
	for check in has_every_program ranks_the_real_records runs_the_tutorial "${@:2}"; do
		"$check" 2>&1 | sed 's/^/# /' || printf 'not '
		echo "ok - the $kind ${check//_/ }"
	done
)

programs=(metacan-{load,export,audit,generate})
src/tools/packages/get-packages crosscheck >&2

echo 1..11
check_installation deb puts_its_programs_on_the_path
check_installation clone uninstalls
check_installation archive

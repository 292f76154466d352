# shellcheck shell=bash
# A private PostgreSQL installation and server, all in one folder. Source this file.
#
#   DIR/root    PostgreSQL with metacan installed      DIR/data          the cluster
#   DIR/bin     link to the programs in DIR/root       DIR/server.log    its log
#
# The server listens only on a socket in DIR, which no other account can enter.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
as_server_user=$project/src/tools/server/as-server-user
# Resolved now, before a private copy comes first on PATH.
PG_CONFIG=$(command -v "${PG_CONFIG:-pg_config}") || PG_CONFIG=pg_config

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Copies the project's sources to $1.
copy_project() {
	mkdir -p "$1"
	tar -C "$project" --exclude=./.git --exclude=./.build --exclude=./metacan.so -cf - . |
		tar -C "$1" -xf -
}

# Prints the path of a new folder that belongs to the account that runs the server.
new_server_dir() {
	local dir
	dir=$(mktemp -d "${TMPDIR:-/tmp}/metacan.XXXXXX") || exit
	dir=$(cd "$dir" && pwd)
	"$as_server_user" --own "$dir"
	if ! "$as_server_user" test -w "$dir"; then
		rmdir "$dir"
		die "the server's account cannot reach $dir; set TMPDIR to a folder that it can"
	fi
	echo "$dir"
}

# Links into $2 each entry of $1 that is not there yet, except a system-wide metacan.
link_missing() {
	local entry links=()
	mkdir -p "$2"
	for entry in "$1"/*; do
		[[ -e $2/${entry##*/} || ${entry##*/} == metacan* ]] || links+=("$entry")
	done
	ln -s "${links[@]}" "$2"
}

# Usage: move_conda_programs PREFIX ROOT PROGRAM...
#
# conda writes its prefix into programs, over a longer placeholder, and that defeats PostgreSQL's
# own relocation. Put ROOT before the prefix in the same way, using up the padding that is left.
move_conda_programs() {
	PREFIX=$1 ROOT=$2 perl -0777 -pi -e '
		my $padding = length $ENV{ROOT};
		s{(\Q$ENV{PREFIX}\E/(?:bin|lib|share)\0)\0{$padding}}{$ENV{ROOT}$1}g' "${@:3}"
}

# Completes the files staged in $1/root to a whole installation. PostgreSQL finds its libraries
# and extensions relative to the real path of its programs, so those few are copies.
complete_installation() (
	local root=$1/root copies=(postgres initdb pg_ctl pg_config) bindir sharedir dir
	umask 022
	bindir=$("$PG_CONFIG" --bindir)
	sharedir=$("$PG_CONFIG" --sharedir)
	mkdir -p "$root$bindir"
	cp "${copies[@]/#/$bindir/}" "$root$bindir"
	for dir in "$bindir" "$sharedir/extension" "$sharedir" "$("$PG_CONFIG" --pkglibdir)"; do
		link_missing "$dir" "$root$dir"
	done
	ln -s "root$bindir" "$1/bin"
	[[ $("$1/bin/pg_config" --sharedir) -ef $root$sharedir ]] ||
		move_conda_programs "${bindir%/bin}" "$root" "${copies[@]/#/$1/bin/}"
)

# Builds the checkout and installs it in $1.
install_privately() {
	(umask 022 && make -s -C "$project" programs install PG_CONFIG="$PG_CONFIG" DESTDIR="$1/root") >&2
	complete_installation "$1"
}

# Points clients at the server in $1, and at no other.
use_server() {
	unset "${!PG@}"
	export PATH=$1/bin:$PATH PGHOST=$1 PGPORT=5432 PGUSER=postgres PGDATA=$1/data
}

# Creates a cluster in $1 and starts it. $METACAN_SETTINGS holds extra lines for postgresql.conf.
start_server() {
	local dir=$1 locale=C pg_config=$PG_CONFIG
	[[ $(locale -a 2>/dev/null) != *C.[Uu][Tt][Ff]* ]] || locale=C.UTF-8
	use_server "$dir"
	export PG_CONFIG=$pg_config
	(
		cd "$dir" || exit
		"$as_server_user" initdb --no-sync --auth=trust --username=postgres \
			--encoding=UTF8 --locale=$locale >/dev/null || exit
		printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$dir'" \
			"${METACAN_SETTINGS:-}" >>data/postgresql.conf
		"$as_server_user" pg_ctl start --silent --log=server.log </dev/null >&2
	) || {
		cat "$dir/server.log" >&2
		die "the server did not start"
	}
}

# Stops the servers that keep their data under $1, and deletes the folder.
remove_server() {
	local pid_file lines
	while IFS= read -r pid_file; do
		# After a reboot the file may name some other process, so ask its socket first.
		mapfile -t lines <"$pid_file"
		[[ ${lines[4]:-} == /* ]] || continue
		"$1/bin/pg_isready" -q -h "${lines[4]}" -p "${lines[3]}" -U postgres || (($? == 1)) || continue
		(cd "$1" && "$as_server_user" bin/pg_ctl stop -s -D "${pid_file%/*}" -m immediate) || true
	done < <(find "$1" -name postmaster.pid 2>/dev/null)
	rm -rf "$1"
}

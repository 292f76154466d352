#!/bin/sh
# Usage: embed.sh PAGE
#
# Prints the page as the bytes of a C array, with each style sheet and script that it names put in
# place of the line that names it.
set -eu
cd "$(dirname "$1")"
printed=

# A single file has nothing to import from, so a module is printed after those that it imports, and
# they become one. Each import must be on one line, and rename nothing.
print_module() {
	case $printed in *"/$1/"*) return ;; esac
	printed="$printed/$1/"
	imports=$(sed -n 's|^import .* from "\./\(.*\)";$|\1|p' "$1")
	for imported in $imports; do
		print_module "$imported"
	done
	sed '/^import /d' "$1"
}

page=$(while IFS= read -r line; do
	before_last_quote=${line%\"*}
	file=${before_last_quote##*\"}
	case $line in
	*'<link rel="stylesheet" href="'*)
		echo '<style nonce="@NONCE@">'
		cat "$file"
		echo '</style>'
		;;
	*'<script type="module" src="'*)
		echo '<script type="module" nonce="@NONCE@">'
		print_module "$file"
		echo '</script>'
		;;
	*) printf '%s\n' "$line" ;;
	esac
done <"${1##*/}")

printf '%s\n' "$page" | od -A n -v -t u1 | sed 's/[0-9][0-9]*/&,/g'

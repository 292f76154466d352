# shellcheck shell=bash
printf '%s\n' '"libre accès" or (open acc* -water) AND NOT « thèse »' '-(a or) or or ) ( "' \
	'<i class="x">H<sub>2</sub>O</i> &amp;eacute; &#x7814; p<0.05 and n>10; <mml:mi>x</mml:mi>' |
	file_per_line "$1"
printf '"%s"\n' ' or ' ' AND ' ' NOT ' ' -' '&amp;' '&#' '<sub>' '</i>' '\xc2\xab' '\xe7\xa0\x94'

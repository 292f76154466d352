# shellcheck shell=bash disable=SC2016 # the $ is Ovid's
printf '%s\n' '"libre accès" or (open acc* -water) AND NOT « thèse »' '-(a or) or or ) ( "' \
	'exp *Nurses/ or (wom?n adj3 nurs$2).ti,ab. not "a b"[tiab:~2] | {x y} SAUF -80 #1 dog(s) IS NOT IT?' \
	'TITLE-ABS-KEY ( a W/3 b ) AND PUBYEAR > 2010 OR [c OR d] TS=(e) intitle:f 1..2 abc&def' 'a or <mat#h>' \
	'H <sub>2</sub> O m<scp>RNA</scp> Canada¹ <math><msub><mi>CO</mi><mn>2</mn></msub></math>' \
	'<i class="x">H<sub>2</sub>O</i> &amp;eacute; &#x7814; p<0.05 and n>10; <mml:mi>x</mml:mi>' |
	file_per_line "$1"
printf '"%s"\n' ' or ' ' AND ' ' NOT ' ' not ' ' adj3 ' '[ti]' '.mp.' '<sup>' '<scp>' ' -' '&amp;' '&#' '<sub>' '</i>' '\xc2\xab' '\xe7\xa0\x94'

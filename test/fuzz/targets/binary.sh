# shellcheck shell=bash
perl -F'\t' -sane 'open my $seed, ">", "$dir/$."; print $seed pack "H*", $F[1] unless /^#/' \
	-- -dir="$1" test/data/format-1.tsv

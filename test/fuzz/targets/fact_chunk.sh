# shellcheck shell=bash
# Chunks of every width, with counts around the sizes of a byte, a vector and a batch.
perl -se 'for my $bits (0, 1, 2, 4, 8, 16, 24, 32, 88) {
	for my $count (0, 1, 7, 8, 33, 1025) {
		open my $seed, ">", "$dir/$bits-$count";
		print $seed pack("vvVV", 1, $bits, $count, $count % 2), substr("W12\0" x 3000, 0, ($count * $bits + 7) / 8);
	}
}' -- -dir="$1"

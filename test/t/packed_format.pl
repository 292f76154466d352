# Every build reads and writes the bytes of packed format 1, and refuses a later format.
use strict;
use warnings;

use Config;
use JSON::PP ();
use MetacanTest qw(start_node);
use Operations qw(sql);
use PostgreSQL::Test::Utils;
use Test::More;

# A second decoder, which shares nothing with the C code.
my @RELEASES = (
	undef, 'codex-gemma-dda1882f352a',
	'metacan-v2-encoder-7f4a90baae60', 'metacan-v2-encoder-7f4a90baae60+policy-8ed616afcb56',
	'metacan-v3-hybrid-931329e0061c');
my @STATUSES = (undef, 'machine_predicted_unvalidated');
my @CATEGORIES = qw(metaresearch metaepi_narrow metaepi_broad bibliometrics sts
  scholarly_communication open_science research_integrity insufficient_payload);
my @FLAGS = qw(about_ca_system about_ca_topic);
my @CHOICES = qw(domain study_design genre);
my %LABELS = (
	domain => [ undef, qw(methods reporting reproducibility evaluation incentives) ],
	study_design => [
		qw(randomized_trial nonrandomized_trial observational systematic_review meta_analysis
		  case_report qualitative simulation_or_modeling bench_or_experimental
		  theoretical_or_conceptual not_applicable design_other)
	],
	genre => [qw(empirical review methods commentary editorial protocol dataset software other)]);

# ORDER is ">" for the binary form and "<" for a little-endian disk.
sub unpack_blob
{
	my ($bytes, $order) = @_;
	my ($format, $release, $status, $unused, @values) = unpack "C4 (S2 C12 f78)$order a*", $bytes;
	my @names = pop(@values) =~ /([^\0]*)\0/gx;
	my %blob;

	return if $format != 1 || $unused != 0;
	for my $level (qw(candidate consensus))
	{
		my $bits = shift @values;

		$blob{"${level}_categories"} = [ @CATEGORIES[ grep { $bits >> $_ & 1 } 0 .. 8 ] ];
		$blob{"$FLAGS[$_]_$level"} = $bits >> (9 + $_) & 1 for 0, 1;
	}
	for my $head (@CHOICES)
	{
		$blob{"${head}_$_"} = $LABELS{$head}[ shift @values ] for qw(codex gemma candidate consensus);
	}
	@blob{qw(teacher_disagreement_score threshold_uncertainty_score)} = splice @values, 0, 2;
	for my $teacher (qw(codex gemma))
	{
		$blob{"category_scores_$teacher"} = [ splice @values, 0, scalar @CATEGORIES ];
		$blob{"${_}_score_$teacher"} = shift @values for @FLAGS;
		$blob{"${_}_scores_$teacher"} = [ splice @values, 0, scalar @{ $LABELS{$_} } ] for @CHOICES;
	}
	$blob{model_version} = $RELEASES[$release] // shift @names;
	$blob{prediction_status} = $STATUSES[$status] // shift @names;
	return @names ? undef : \%blob;
}

sub parse_blob
{
	my ($json) = @_;
	my $blob = JSON::PP->new->boolean_values(0, 1)->decode($json);

	for my $scores (@{$blob}{ grep { /_score/x } keys %{$blob} })
	{
		$_ = unpack 'f', pack 'f', $_ for ref $scores ? @{$scores} : $scores;
	}
	return $blob;
}

my $node = start_node('formats');
my $copy_file = PostgreSQL::Test::Utils::tempdir() . '/row';

# Binary COPY of one value into table t; returns the error, if any.
sub receive
{
	my ($bytes) = @_;

	unlink $copy_file;
	append_to_file($copy_file, pack 'a11 N N n N/a n', "PGCOPY\n\xff\r\n", 0, 0, 1, $bytes, 0xffff);
	return ($node->psql('postgres', "TRUNCATE t; COPY t FROM '$copy_file' (FORMAT binary)"))[2];
}

sql($node, 'CREATE EXTENSION pageinspect; CREATE TABLE t (p metacan.prediction)');
my @golden = map { [ split /\t/x ] } grep { !/^\#/x } split /\n/x, slurp_file('test/data/format-1.tsv');
is(scalar @golden, 5, 'there is a golden value for each built-in release, and one for another');

for my $row (@golden)
{
	my ($json, $wire, $disk) = ($row->[0], pack('H*', $row->[1]), pack('H*', $row->[2]));
	my $blob = parse_blob($json);
	my $name = $blob->{model_version};
	my ($header, $stored) = unpack 'V a*', $disk;

	is_deeply(unpack_blob($wire, '>'), $blob, "$name: the binary form means the blob");
	is_deeply(unpack_blob($stored, '<'), $blob, "$name: so do the bytes on disk");
	is($header >> 2, length $disk, "$name: which follow a four-byte header");

	is(receive($wire), '', "$name: the binary form is accepted");
	my ($text, $sent, $written) = split /\n/x, sql(
		$node, qq{
		SELECT p FROM t;
		SELECT encode(metacan_internal.prediction_send('$json'), 'hex');
		SELECT encode(t_data, 'hex') FROM heap_page_items(get_raw_page('t', 0))});
	is_deeply(parse_blob($text), $blob, "$name: and printed as the blob");
	is($sent, $row->[1], "$name: the blob is sent as the binary form");
  SKIP:
	{
		skip 'the golden page is little-endian', 1 if $Config{byteorder} !~ /^1234/x;
		is($written, $row->[2], "$name: and is written to disk as it was");
	}
}

# A label set's bits are on disk too, and in the keys of GIN indexes.
my @spellings = (@CATEGORIES, @FLAGS);
for my $head (@CHOICES)
{
	push @spellings, map { "$head=" . ($_ // 'not_metaresearch') } @{ $LABELS{$head} };
}
is( sql($node, join ';', map { "SELECT substr(record_send(ROW('$_'::metacan.labelset)), 13)" } @spellings),
	join("\n", map { sprintf '\x%016x', 1 << $_ } 0 .. 37),
	'each of the 38 labels keeps its bit');

my $newer = qr/packed[ ]format[ ]2[ ]is[ ]newer[ ]than[ ]format[ ]1.*HINT:\s+Install/sx;
my $later_wire = pack 'H*', $golden[0][1] =~ s/^01/02/rx;
like(receive($later_wire), $newer, 'a later format is refused in binary input');

# A cast without a function puts the bytes on disk as a later build would have.
sql(
	$node, sprintf q{
	CREATE CAST (bytea AS metacan.prediction) WITHOUT FUNCTION;
	TRUNCATE t;
	INSERT INTO t VALUES ('\x%s'::bytea::metacan.prediction)}, unpack 'H*', $later_wire);
for my $use ('p', q{p @> 'sts'}, q{p ->> 'genre_codex'}, 'decode(p)', 'conflicts(p)', 'p = p')
{
	like(($node->psql('postgres', "SET search_path = public, metacan; SELECT $use FROM t"))[2],
		$newer, "and on disk, by $use");
}

done_testing();

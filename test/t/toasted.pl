# Predictions give the same answers when the server has compressed them or moved them out of line.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Test::More;

my $node = start_node('toasted', conf => q{search_path = 'public, metacan'});
my $works = generate_works(300);

# Long names that repeat make a prediction compress; float scores alone would not.
$node->safe_psql('postgres', <<"SQL");
CREATE TABLE records (id serial, record jsonb);
\\copy records (record) FROM '$works' (FORMAT csv, QUOTE E'\\x01', DELIMITER E'\\x02')
CREATE TABLE plain AS
SELECT id, (record -> 'prediction' || jsonb_build_object('prediction_status', repeat('x', 250)))
           ::metacan.prediction AS p
FROM records;
SQL

my (undef, undef, $stderr) =
  $node->psql('postgres', 'ALTER TABLE plain ALTER COLUMN p SET STORAGE EXTERNAL');
like($stderr, qr/can only have storage PLAIN/, 'a column cannot be toasted until the type allows it');

# The padding makes each row so long that the server toasts all that it may.
$node->safe_psql('postgres', 'ALTER TYPE metacan.prediction SET (STORAGE = extended)');
for my $storage (qw(main external))
{
	$node->safe_psql('postgres', <<"SQL");
CREATE TABLE $storage (id integer, padding text, p metacan.prediction);
ALTER TABLE $storage ALTER padding SET STORAGE PLAIN, ALTER p SET STORAGE $storage;
INSERT INTO $storage SELECT id, repeat('x', 2500), p FROM plain;
SQL
}
is($node->safe_psql('postgres', 'SELECT count(pg_column_compression(p)) FROM main'),
	300, 'one table has compressed predictions');
is( $node->safe_psql(
		'postgres', "SELECT pg_relation_size(reltoastrelid) > 0 FROM pg_class WHERE relname = 'external'"),
	't',
	'the other has them out of line');

my %queries = (
	'text output' => 'SELECT p FROM %s ORDER BY id',
	'binary output' => 'SELECT metacan_internal.prediction_send(p) FROM %s ORDER BY id',
	'decoding' => 'SELECT metacan.decode(p) FROM %s ORDER BY id',
	'conflicts' => 'SELECT metacan.conflict_score(p) FROM %s ORDER BY id',
	'sorting' => 'SELECT id FROM %s ORDER BY p',
	'a hash join with plain values' =>
	  'SET enable_mergejoin = off; SET enable_nestloop = off; '
	  . 'SELECT a.id, b.id FROM %s a JOIN plain b USING (p) ORDER BY 1',
	'a B-tree' => 'CREATE INDEX ON %1$s (p); SET enable_seqscan = off; '
	  . 'SELECT id FROM %1$s WHERE p = (SELECT p FROM plain WHERE id = 7)',
	'a GIN index' => 'CREATE INDEX ON %1$s USING gin (p); SET enable_seqscan = off; '
	  . q{SELECT id FROM %1$s WHERE metacan.has_consensus(p, 'genre=empirical') ORDER BY id},
	'statistics' => 'ANALYZE %1$s; SELECT stakind3, stanumbers3, stakind4, stanumbers4 '
	  . q{FROM pg_statistic WHERE starelid = '%1$s'::regclass AND stakind4 <> 0},
);

for my $name (sort keys %queries)
{
	my $expected = $node->safe_psql('postgres', sprintf $queries{$name}, 'plain');

	isnt($expected, '', "$name gives rows");
	for my $table (qw(main external))
	{
		my (undef, $stdout, $error) = $node->psql('postgres', sprintf $queries{$name}, $table);

		ok($stdout eq $expected, "$name is the same with storage $table") or diag $error;
	}
}

done_testing();

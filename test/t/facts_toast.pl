# Large chunks of the facts lie in TOAST, which our reader reads in the usual case and PostgreSQL's in the rest.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql load);
use Test::More;

my $node = start_node('toast', conf => 'autovacuum = off');
my $chunks = 'metacan_store.fact_chunks';
my $build = 'SELECT FROM metacan_store.build_facts()';
my $digest =
  'SELECT md5(string_agg(f::text, $$$$ ORDER BY f)) FROM (SELECT year, venue, topic, cited_by, conflict_score FROM metacan.%s) AS f';

sql($node, 'CALL metacan.setup()');
load($node, generate_works(6000));
my $truth = sql($node, sprintf $digest, 'work_predictions');
my $facts = sprintf $digest, 'work_facts';
my $toast = sql($node, "SELECT reltoastrelid::regclass FROM pg_class WHERE oid = '$chunks'::regclass");

# Only our reader takes entries from the index without having the index fetch their rows.
is( sql(
		$node, qq{
		BEGIN; $facts;
		SELECT pg_stat_get_xact_tuples_returned(indexrelid) > 10, pg_stat_get_xact_tuples_fetched(indexrelid)
		FROM pg_index WHERE indrelid = '$toast'::regclass}),
	"$truth\nt|0",
	'our reader reads the chunks of a new build');

for my $case (
	[ 'written into the gaps of others' => "$build; VACUUM $chunks; $build" ],
	[ 'moved by VACUUM FULL' => "VACUUM FULL $chunks" ],
	[ 'found by a new index' => "REINDEX TABLE CONCURRENTLY $chunks" ])
{
	sql($node, $case->[1]);
	is(sql($node, $facts), $truth, "chunks are read when $case->[0]");
}

{
	local $ENV{PGOPTIONS} = '-c ignore_system_indexes=on -c client_min_messages=error';
	is(sql($node, $facts), $truth, 'and when the server is told to use no index of its own');
}

# On a standby, the lock that truncation takes would cancel every scan in progress.
my $size = "SELECT pg_relation_size('$chunks'), pg_relation_size('$toast')";
my $full_size = sql($node, $size);
is(sql($node, "DELETE FROM $chunks; VACUUM $chunks; $size"), $full_size, 'VACUUM does not truncate the chunks');

SKIP:
{
	skip 'pg_surgery is not installed', 1
	  unless sql($node, q{SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_surgery'});
	sql($node, "$build; CREATE EXTENSION pg_surgery; SELECT heap_force_kill('$toast', array_agg(ctid)) FROM $toast WHERE chunk_seq = 1");
	like(($node->psql('postgres', $facts))[2], qr/chunk[ ]number.*toast[ ]value/x, 'a lost piece is reported');
}

sql($node, "ALTER TABLE $chunks ALTER data SET STORAGE extended, RESET (toast_tuple_target); $build");
is( sql($node, "SELECT pg_column_compression(data) IS NOT NULL AND pg_column_size(data) > 2100 FROM $chunks WHERE name = 'cited_by'"),
	't', 'a chunk can be compressed, and still too large for its row');
is(sql($node, $facts), $truth, 'and is read then too');

done_testing();

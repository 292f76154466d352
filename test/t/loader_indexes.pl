# A first load builds the secondary indexes at its end, side by side, and never leaves one missing for long.
use strict;
use warnings;

use LoaderTest qw(save_file generated_text empty_store load);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('indexes', store => 1, conf => <<~'CONF');
	min_parallel_table_scan_size = 0
	maintenance_work_mem = 128MB
	log_min_messages = debug1
	autovacuum = off
	CONF
my $works = generated_text(300, '--shape', 'cohort');

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub indexes
{
	my ($what) = @_;

	return sql(qq{
		SELECT $what FROM pg_index
		WHERE indrelid IN ('metacan_store.works'::regclass, 'metacan_store.predictions'::regclass) AND indisvalid
		ORDER BY indexrelid::regclass::text});
}

# The answers to a question for each index, from the indexes or from the tables.
sub answers
{
	my ($by_index) = @_;
	my $scans = $by_index ? 'enable_seqscan = off' : 'enable_bitmapscan = off; SET enable_indexscan = off';

	return sql(qq{
		SET search_path = metacan; SET $scans;
		SELECT count(*) FROM works WHERE matches(title, 'synthetic');
		SELECT count(*) FROM works WHERE matches(keywords, 'theory');
		SELECT count(*) FROM works WHERE matches(authors, 'b*');
		SELECT work_id FROM works WHERE doi = (SELECT max(doi) FROM works);
		SELECT md5(string_agg(work_id, '')) FROM (SELECT work_id FROM disagreement_ranking LIMIT 50) AS top;
		SELECT count(*) FROM work_predictions WHERE teacher_disagreement_score > 0.5});
}

sql('CREATE INDEX mine ON metacan_store.works (venue)');
my $definitions = indexes('pg_get_indexdef(indexrelid)');
my $mine = sql(q{SELECT 'metacan_store.mine'::regclass::oid});

my $log_size = -s $node->logfile;
is((load($node, '-', \$works))[0], 0, 'a first load');
like(slurp_file($node->logfile, $log_size), qr/building 9 indexes with [12] parallel workers/, 'builds in parallel');
is(indexes('pg_get_indexdef(indexrelid)'), $definitions, 'the indexes that the store had');
is(sql(q{SELECT 'metacan_store.mine'::regclass::oid}), $mine, "and leaves a user's own alone");
like(answers(0), qr/\A300\n[1-9]\d*\n[1-9]\d*\nW\d+\n\w+\n[1-9]\d*\z/, 'each question has answers');
is(answers(1), answers(0), 'which the indexes give');
$node->stop('immediate');
$node->start;
is(answers(1), answers(0), 'after a crash too');

my $identities = indexes('indexrelid');
load($node, '-', \generated_text(300, '--first', 300));
is(indexes('indexrelid'), $identities, 'a later load keeps the indexes');

# These records update rows in place while no index covers the column.
empty_store($node);
sql('VACUUM FULL metacan_store.works');
load($node, '-', \qq({"id": "W1", "title": "Before"}\n{"id": "W1", "title": "After"}));
is(sql(q{SELECT indcheckxmin FROM pg_index WHERE indexrelid = 'metacan_store.works_title_words'::regclass}),
	't', 'an index that lacks old versions of rows is hidden from old snapshots');
is(sql(q{SET enable_seqscan = off; SELECT work_id FROM metacan.works WHERE metacan.matches(title, 'after')}),
	'W1', 'and has the new ones');

my %repairs = (
	'the next load' => sub { load($node, save_file('small', '{"id": "W1", "year": 1}')) },
	'ingest()' => sub { sql(q{SELECT metacan.ingest('{"id": "W1", "year": 1}')}) },
	'setup()' => sub { sql('CALL metacan.setup()') });
for my $repair (sort keys %repairs)
{
	empty_store($node);
	load($node, '-', \'{"id": "bad"}');
	is(indexes('indexrelid') =~ tr/\n//, 2, "a failed first load leaves the keys and the user's index");
	$repairs{$repair}->();
	is(indexes('pg_get_indexdef(indexrelid)'), $definitions, "and $repair brings back the rest");
}

# The builder makes the checks of CREATE INDEX, and a worker's error is the caller's.
sql('CREATE ROLE ada; CREATE TABLE numbers AS SELECT generate_series(0, 999) AS n');
my %refusals = (
	q{SELECT metacan_internal.create_indexes('{DROP TABLE numbers}')} => 'one plain CREATE INDEX',
	q{SET ROLE ada; SELECT metacan_internal.create_indexes('{CREATE INDEX ON numbers (n)}')} => 'must be owner',
	q{SELECT metacan_internal.create_indexes('{CREATE INDEX ON numbers (n), CREATE INDEX ON numbers ((1 / n))}')} =>
	  'division by zero');
for my $call (sort keys %refusals)
{
	like(($node->psql('postgres', $call))[2], qr/ERROR: .*$refusals{$call}/, $refusals{$call});
}

sql(q{CREATE FUNCTION watch() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
	CREATE EVENT TRIGGER watch ON ddl_command_end EXECUTE FUNCTION watch()});
like(($node->psql('postgres', q{SELECT metacan_internal.create_indexes('{CREATE INDEX ON numbers (n)}')}))[2],
	qr/ERROR: .*event triggers/, 'it is no way around an event trigger');
empty_store($node);
is((load($node, '-', \$works))[0], 0, 'a first load then');
is(indexes('pg_get_indexdef(indexrelid)'), $definitions, 'builds the indexes one by one');

done_testing();

# A first load drops the secondary indexes, and the server builds them again however that load ends.
use strict;
use warnings;

use IPC::Run ();
use LoaderTest qw(save_file generated_text empty_store load);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Symbol qw(gensym);
use Test::More;

my $node = start_node('indexes', store => 1, conf => 'autovacuum = off');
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

is(sql(q{SELECT count(*) FROM metacan_store.indexes WHERE definition = pg_get_indexdef(('metacan_store.' || name)::regclass)}),
	10, 'the list of indexes has the definitions that the migrations gave');

my $before = sql(q{SELECT max(indexrelid) FROM pg_index});
is((load($node, '-', \$works))[0], 0, 'a first load');
is(sql("SELECT count(*) FROM pg_index WHERE indexrelid > $before AND indexrelid::regclass::text ~ 'works_|predictions_'"),
	10, 'builds anew');
is(sql(q{SELECT count(*) FROM pg_stats WHERE tablename = 'works_title_words'}), 1, 'and analyses');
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
is(sql(q{SET enable_seqscan = off; SELECT work_id FROM metacan.works WHERE metacan.matches(title, 'after')}),
	'W1', 'an index has the last version of each row');

empty_store($node);
sql('ALTER INDEX metacan_store.predictions_labels SET (fastupdate = off)');
load($node, '-', \$works);
like(indexes('pg_get_indexdef(indexrelid)'), qr/fastupdate/, 'an index on which the user has set something stays');
sql('ALTER INDEX metacan_store.predictions_labels RESET (fastupdate)');

empty_store($node);
isnt((load($node, '-', \'{"id": "bad"}'))[0], 0, 'a first load that fails');
is(indexes('pg_get_indexdef(indexrelid)'), $definitions, 'leaves every index');

my $input = gensym;

# Returns a first load that has dropped the indexes, and waits for the rest of its input.
sub stalled_load
{
	empty_store($node);
	my $loader = IPC::Run::start([ 'metacan-load', '-d', $node->connstr('postgres'), '-' ],
		'<pipe', $input, '2>', \my $stderr);
	$node->poll_query_until('postgres', q{SELECT count(*) = 1 FROM pg_locks WHERE mode = 'ShareLock' AND NOT granted})
	  or BAIL_OUT('the second session never came');
	is(indexes('indexrelid') =~ tr/\n//, 2, "a load is under way, with only the keys and the user's index");
	return $loader;
}

for my $signal (qw(INT KILL))
{
	my $loader = stalled_load();

	$loader->signal($signal);
	close $input or BAIL_OUT("$!");
	$loader->finish;
	ok($node->poll_query_until('postgres', 'SELECT count(*) = 0 FROM metacan_store.missing_indexes'),
		"after SIG$signal the server builds the indexes");
	is(indexes('pg_get_indexdef(indexrelid)'), $definitions, 'as they were');
}

sub comment_on_indexes
{
	my ($comment) = @_;

	return sql(qq{SELECT format('COMMENT ON INDEX metacan_store.%I IS %L', name, $comment) FROM metacan_store.indexes \\gexec});
}

empty_store($node);
comment_on_indexes(q{'mine'});
my $keeping = IPC::Run::start([ 'metacan-load', '-d', $node->connstr('postgres'), '-' ], '<pipe', $input, '&>', \my $said);
$node->poll_query_until('postgres',
	q{SELECT count(*) = 1 FROM pg_locks WHERE relation = 'metacan_store.loads'::regclass AND mode = 'RowExclusiveLock'})
  or BAIL_OUT('the load never began');
is(($node->psql('postgres', q{SET lock_timeout = '1s'; SELECT count(*) FROM metacan.work_predictions}))[1],
	0, 'a first load that has to keep every index blocks no reader');
close $input or BAIL_OUT("$!");
$keeping->finish;
comment_on_indexes('NULL');

my %repairs = (
	'the next load' => sub { load($node, save_file('small', '{"id": "W1", "year": 1}')) },
	'ingest()' => sub { sql(q{SELECT metacan.ingest('{"id": "W1", "year": 1}')}) },
	'setup()' => sub { sql('CALL metacan.setup()') });
for my $repair (sort keys %repairs)
{
	my $loader = stalled_load();

	$node->stop('immediate');
	$loader->kill_kill;
	close $input or BAIL_OUT("$!");
	$node->start;
	is(sql('SELECT count(*) FROM metacan_store.missing_indexes'), 10, 'a crash of the server leaves them missing');
	$repairs{$repair}->();
	is(indexes('pg_get_indexdef(indexrelid)'), $definitions, "and $repair brings them back");
}

empty_store($node);
sql(q{CREATE ROLE single LOGIN CONNECTION LIMIT 1; CALL metacan.grant_access('single', 'loader')});
$identities = indexes('indexrelid');
my ($status, undef, $stderr) = load($node, '-U', 'single', '-', \$works);
is($status, 0, 'a role with one connection loads');
like($stderr, qr/second connection/, 'is told why that is slower');
is(indexes('indexrelid'), $identities, 'and never drops an index');

# Whoever holds the claims only keeps the sessions from building side by side.
empty_store($node);
my $outsider = $node->background_psql('postgres');
$outsider->query_safe(
	q{SELECT pg_advisory_lock('metacan_store.indexes'::regclass::oid::integer, n) FROM generate_series(1, 10) AS n});
is((load($node, '-', \$works))[0], 0, 'a first load, while an outsider has claimed every index');
is(indexes('pg_get_indexdef(indexrelid)'), $definitions, 'builds them all');
$outsider->quit;

done_testing();

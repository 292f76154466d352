# Each check of the view health finds its problem, says what to do, and is content once that is done.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works run_loader);
use Operations qw(sql try_as load hybrid_policy);
use Test::More;

my $node = start_node('health', store => 1, conf => 'client_min_messages = error');

sql($node, q{CREATE ROLE viewer LOGIN; CALL metacan.grant_access('viewer', 'reader');
             CREATE ROLE etl LOGIN; CALL metacan.grant_access('etl', 'loader')});

sub problems
{
	return try_as($node, 'viewer', 'SELECT check_name, detail FROM metacan.health WHERE ok IS NOT TRUE');
}

# check(NAME, PATTERN, CURE)
sub check
{
	my ($name, $pattern, $cure) = @_;

	like(problems(), qr/^\Q$name\E\|.*$pattern/mx, "$name: the problem shows");
	ref $cure ? $cure->() : sql($node, $cure);
	is(problems(), '', "$name: and then nothing does");
	return;
}

is(sql($node, 'SELECT count(DISTINCT check_name), count(detail) FROM metacan.health WHERE ok'), '9|9', 'a new store is healthy');

load($node, '--no-refresh', generate_works(50));
check('facts fresh', qr/CALL[ ]metacan.refresh/x, 'CALL metacan.refresh()');

my $obstacle = 'ALTER TABLE metacan_store.top_works ADD CONSTRAINT obstacle CHECK (false) NOT VALID';
my $cure = 'ALTER TABLE metacan_store.top_works DROP CONSTRAINT obstacle; CALL metacan.refresh()';
my $force = 'CALL metacan.refresh(force => true)';

sql($node, $obstacle);
like(try_as($node, 'etl', $force), qr/^ERROR:\s+23514:.*obstacle/x, 'a refresh that fails raises its own error');
check('last refresh', qr/It[ ]failed[ ]at.*obstacle/x, $cure);

# It must not commit what its caller wrote.
for my $caller ("BEGIN; CREATE TABLE mine (); $force; COMMIT", "DO \$\$ BEGIN CREATE TABLE mine (); $force; END \$\$")
{
	sql($node, $obstacle);
	like(try_as($node, undef, $caller), qr/^ERROR:\s+23514:/x, 'so does one within a larger transaction');
	is(sql($node, q{SELECT to_regclass('mine')}), '', 'which is rolled back whole');
	check('last refresh', qr/rolled[ ]back/x, $cure);
}

my ($holder, $waiter) = map { $node->background_psql('postgres') } 1 .. 2;
$holder->query_safe('BEGIN; LOCK metacan_store.releases IN ROW EXCLUSIVE MODE');
$waiter->query_until(qr/begun/x, "\\echo begun\n$force;\n");
$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted') or BAIL_OUT('nothing waits');
like(sql($node, q{SELECT ok, detail FROM metacan.health WHERE check_name = 'last refresh'}),
	qr/^t\|One[ ]has[ ]been[ ]running/x, 'a refresh that waits for a lock has not failed');
$holder->quit;
$waiter->query_safe('SELECT');
$waiter->quit;

my $bad = PostgreSQL::Test::Utils::tempdir() . '/bad.jsonl';
PostgreSQL::Test::Utils::append_to_file($bad, '{"id": "W1", "year": "soon"}');
run_loader($node, $bad);
check('last load', qr/bad[.]jsonl.*year/x, sub { load($node, generate_works(50)) });

load($node, generate_works(5, qw(--model-version next)));
check('unknown releases', qr/next.*register_release/x, q{SELECT metacan.register_release('} . hybrid_policy('next') . q{')});

sql($node, q{SELECT metacan.ingest(jsonb_set(jsonb_set(metacan.work_json(min(work_id)), '{id}', '"W7"'),
                                             '{prediction, teacher_disagreement_score}', '0.987'))
             FROM metacan.works; CALL metacan.refresh()});
check('contradictory predictions', qr/W7/x, q{SELECT metacan.delete_works('{W7}'); CALL metacan.refresh()});

sql($node, q{SELECT metacan.save_cohort('short', ARRAY(SELECT work_id FROM metacan.works LIMIT 3));
             UPDATE metacan_store.cohorts SET source_total = 4});
check('incomplete cohorts', qr/short/x, q{SELECT metacan.drop_cohort('short')});

sql($node, 'DROP INDEX metacan_store.predictions_ranking');
check('missing indexes', qr/predictions_ranking.*setup/x, 'CALL metacan.setup()');

my $version = sql($node, 'SELECT pg_get_viewdef($$metacan_store.version$$)');
sql($node, q{CREATE OR REPLACE VIEW metacan_store.version AS SELECT 2 AS version, text '' AS code_digest});
check('store version', qr/version[ ]2.*setup/x, "CREATE OR REPLACE VIEW metacan_store.version AS $version");

done_testing();

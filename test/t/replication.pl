# A streaming standby serves readers, and logical replication copies the store, as text or binary.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(output_of sql load fill_store code_audit audit_digests view_digests documented run_documented);
use PostgreSQL::Test::Cluster;
use Test::More;

my $node = start_node('primary', init => [ allows_streaming => 'logical' ], conf => 'shared_buffers = 32MB');
my $primary = [ $node, 'metacan' ];
my $set_up = 'CREATE EXTENSION metacan; CALL metacan.setup()';

sql($node, 'CREATE DATABASE metacan');
sql($primary, $set_up);
fill_store($primary, 200);

# Adds, changes and deletes works, switches the release, saves a cohort, and audits; leaves the summaries stale.
sub change_store
{
	my ($seed) = @_;
	my $release = "synthetic-$seed";

	load($primary, '--no-refresh',
		generate_works(200, '--first', 50 * $seed, '--seed', $seed, '--model-version', $release));
	sql(
		$primary, qq{
		SELECT metacan.register_release(definition || '{"model_version": "$release"}')
		FROM metacan_internal.registered_releases WHERE model_version = 'synthetic-v4';
		CALL metacan.use_release('$release');
		SELECT metacan.drop_cohort(min(cohort)) FROM metacan.cohorts HAVING count(*) > 1;
		SELECT metacan.save_cohort('$release', ARRAY(SELECT work_id FROM metacan.work_predictions LIMIT 50));
		SELECT metacan.delete_works(ARRAY[max(work_id)]) FROM metacan.works;
		SELECT metacan.draw_audit('$release', 'about_ca_topic', 2, 1);
		SELECT metacan.start_audit('duel $seed', 'genre', 5, 'teachers');
		SELECT metacan.assign_audit('duel $seed', '{ada, bo}');
		SELECT metacan.extend_audit('duel $seed', 3)});
	code_audit($primary, 'ada', $release, 3);
	return;
}

my $is_stale = 'SELECT bool_and(is_stale) FROM metacan.refresh_status';

$node->backup('base');
my $standby = PostgreSQL::Test::Cluster->new('standby');
$standby->init_from_backup($node, 'base', has_streaming => 1);
$standby->start;
change_store(2);
$node->wait_for_catchup($standby);

is_deeply([ $standby->psql('metacan', "SET ROLE etl; CALL metacan.refresh(force => true); $is_stale") ],
	[ 0, 't', '' ], 'on a standby, refresh() is quiet and changes nothing');
like(($standby->psql('metacan', q{SELECT metacan.ingest('{"id": "W1"}')}))[2],
	qr/read-only[ ]transaction/x, 'and a load is refused');

my $loader = $node->background_psql('metacan');
$loader->query_safe(q{INSERT INTO metacan_store.unfinished_loads (sources) VALUES ('running.jsonl')});
$node->wait_for_catchup($standby);
is(sql([ $standby, 'metacan' ], q{SELECT ok FROM metacan.health WHERE check_name = 'last load'}),
	't', 'it does not take a running load for one that failed');
$loader->query_safe(q{DELETE FROM metacan_store.unfinished_loads WHERE sources = 'running.jsonl'});
$loader->quit;

my $refresher = $node->background_psql('metacan');
$refresher->query_safe('SET client_min_messages = error; BEGIN; CALL metacan.refresh()');
sql($primary, 'SELECT pg_switch_wal()');
$node->wait_for_catchup($standby);
like(sql([ $standby, 'metacan' ], q{SELECT ok, detail FROM metacan.health WHERE check_name = 'last refresh'}),
	qr/^t\|One[ ]began[ ]on[ ]the[ ]primary/x, 'nor a running refresh');
$refresher->query_safe('COMMIT');
$refresher->quit;
$node->wait_for_catchup($standby);
is_deeply(view_digests([ $standby, 'metacan' ]), view_digests($primary), 'every view is as on the primary');
my $dashboard = q{
	SET ROLE analyst;
	SELECT count(*) FROM metacan.category_summary;
	SELECT work_id FROM metacan.disagreement_ranking LIMIT 3};
is(sql([ $standby, 'metacan' ], $dashboard), sql($primary, $dashboard), 'a reader has its grants there');
ok(output_of([ $standby, 'metacan' ], 'metacan-export') eq output_of($primary, 'metacan-export'),
	'an export from it is the primary\'s');
$standby->stop;

my ($publish, $subscribe, $refresh) = documented('Logical replication');
run_documented($primary, $publish);
is( sql(
		$primary, q{
		SELECT string_agg(tablename, ' ' ORDER BY tablename)
		FROM (SELECT tablename FROM pg_tables WHERE schemaname ^@ 'metacan'
		      EXCEPT SELECT tablename FROM pg_publication_tables) AS unpublished}),
	'access_rules cell_counts changed_works changes derived_from fact_chunks funder_counts head_agreement '
	  . 'institution_counts levels refresh_failures route_counts summaries summary_heads top_works unfinished_loads '
	  . 'vote_counts writes',
	'the publication has every table but those that each side keeps for itself');

my $subscriber = start_node('subscriber');
my $seed = 3;
for my $binary (qw(false true))
{
	my $copy = [ $subscriber, "binary_$binary" ];
	my $compare = sub {
		is_deeply(view_digests($copy, qw(refresh_status health)), view_digests($primary, qw(refresh_status health)),
			"binary = $binary: every view is equal $_[0]");
	};

	sql($subscriber, "CREATE DATABASE $copy->[1]");
	run_documented($copy, [ 'sql', $subscribe->[1] =~ s/binary[ ]=[ ]true/binary = $binary/rx ],
		primary => $node);
	is(sql($copy, 'SELECT subbinary::text FROM pg_subscription'), $binary, "binary = $binary: subscribed");
	$subscriber->wait_for_subscription_sync($node, 'metacan', $copy->[1]);
	run_documented($copy, $refresh);
	$compare->('after the first copy');

	change_store($seed++);
	sql($primary, 'CALL metacan.refresh()');
	$node->wait_for_catchup('metacan');
	is(sql($copy, $is_stale), 't', "binary = $binary: the subscriber knows that its summaries are stale");
	sql($copy, 'CALL metacan.refresh()');
	$compare->('after changes');

	sql($primary, "UPDATE metacan_store.works SET venue = '$binary' WHERE work_id = (SELECT min(work_id) FROM metacan.work_facts);"
		  . 'DELETE FROM metacan_store.predictions WHERE work_id = (SELECT max(work_id) FROM metacan.work_facts); CALL metacan.refresh()');
	$node->wait_for_catchup('metacan');
	is(sql($copy, q{CALL metacan.refresh(); SELECT count(*) FROM metacan_store.fact_chunks WHERE name = 'work dead'}),
		1, "binary = $binary: the subscriber amends its facts after a small change");
	$compare->('after that');
	is(sql($copy, audit_digests()), sql($primary, audit_digests()), "binary = $binary: so are the audits' own tables");
	sql($copy, 'DROP SUBSCRIPTION metacan');
}

done_testing();

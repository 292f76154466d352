# Cohorts that release 1.1 saved still verify after the upgrade, and stay their savers' through a dump.
use strict;
use warnings;

use MetacanTest qw(generate_works);
use PostgreSQL::Test::Utils;
use Released qw(why_no_release start_released_node install_build);
use Test::More;

plan skip_all => why_no_release('1.1') if why_no_release('1.1');

my $node = start_released_node('cohorts', '1.1', store => 1);
my $database = 'postgres';

sub sql
{
	my ($commands) = @_;

	return $node->safe_psql($database, "SET search_path = metacan; SET client_min_messages = error; $commands");
}

sub changes
{
	my ($cohort) = @_;

	return sql("SELECT * FROM verify_cohort('$cohort')");
}

# The cohorts whose definitions a role can see.
sub own_cohorts
{
	my ($role) = @_;

	return sql("SET ROLE $role; SELECT string_agg(cohort, ' ' ORDER BY cohort) FROM cohorts WHERE definition <> ''");
}

# W1 to W6 have the spellings that the upgrade rewrites.  The generated works have predictions and direct labels.
my $generated = slurp_file(generate_works(1000));
$generated = '[' . join(',', split /\n/x, $generated) . ']';
sql(<<"SQL");
SELECT ingest(\$json\$$generated\$json\$);
SELECT save_cohort('generated', ARRAY(SELECT work_id FROM works));
SELECT ingest(jsonb_agg(jsonb_build_object('id', 'W' || n, 'doi', 'https://doi.org/10.5555/ICE.' || n, 'lang', 'EN',
                                           'title', 'Ice, "snow" [' || n || ']', 'cited_by', nullif(10 * n, 50))))
FROM generate_series(1, 6) AS n;
CREATE ROLE team;
CALL grant_access('team', 'analyst');
CREATE ROLE ann IN ROLE team;
CREATE ROLE bob IN ROLE team;
CREATE ROLE gone IN ROLE team;
SET ROLE ann;
SELECT save_cohort('untouched', '{W1}');
SET ROLE bob;
SELECT save_cohort('cited', '{W2, W3, W5}');
SET ROLE gone;
SELECT save_cohort('drifted', '{W1, W4, W6}');
RESET ROLE;
DROP ROLE gone;
SELECT ingest('[{"id": "W2", "cited_by": 4321}, {"id": "W3", "cited_by": 2}, {"id": "W5", "cited_by": 1},
                {"id": "W4", "title": "Fog"}]');
SELECT delete_works('{W6}');
SQL
cmp_ok(sql('SELECT count(*) FROM direct_labels'), '>', 0, 'some members have direct labels');
is(sql(q{SELECT count(*) FROM verify_cohort('cited')}), 3, '1.1 took new counts of citations for changes');
my $list_fingerprints = 'SELECT cohort, fingerprint FROM cohorts ORDER BY 1';
my $fingerprints = sql($list_fingerprints);

install_build($node, 'current');
sql('ALTER EXTENSION metacan UPDATE; CALL setup()');

is(sql(q{SELECT doi, lang FROM works WHERE work_id = 'W1'}), '10.5555/ice.1|en', 'the upgrade rewrote a member');
is(sql($list_fingerprints), $fingerprints, 'the fingerprints are the same');
is(changes($_), '', "cohort $_ verifies") for qw(generated untouched cited);
is(changes('drifted'), "W4|metadata changed\nW6|work gone", 'one that had changed still shows it');
is( sql(<<'SQL'), "1000\n1", 'the same works saved again have the fingerprint that 1.1 gave them');
SELECT save_cohort('again', ARRAY(SELECT work_id FROM cohort_works WHERE cohort = 'generated'));
SELECT count(DISTINCT fingerprint) FROM cohorts WHERE cohort IN ('again', 'generated');
SQL
sql('SELECT ingest(\'[{"id": "W1", "lang": "fr", "cited_by": 99}, {"id": "W2", "year": 2001}]\')');
is(changes('untouched'), 'W1|metadata changed (lang)', 'a later change is named');
is(changes('cited'), 'W2|metadata changed (year)', 'also where the citations had changed');

sql('CREATE ROLE gone IN ROLE team');
is(own_cohorts('ann'), 'untouched', 'a role keeps the cohort that it saved under 1.1');
is(own_cohorts('gone'), '', 'that of a role that was gone by then is nobody\'s');

# The dump is restored where the roles have other OIDs, and one of them is missing.
sql(<<'SQL');
ALTER ROLE ann RENAME TO anne;
CREATE ROLE ann IN ROLE team;
DROP ROLE bob;
CREATE ROLE bob IN ROLE team;
SET ROLE gone;
SELECT save_cohort('missing', '{W1}');
SQL
my $dump = PostgreSQL::Test::Utils::tempdir() . '/store.dump';
$node->command_ok([ 'pg_dump', '--format=custom', "--file=$dump", 'postgres' ], 'the store is dumped');
sql('DROP ROLE anne, gone; CREATE ROLE anne IN ROLE team; CREATE DATABASE restored');
$node->command_ok([ 'pg_restore', '--exit-on-error', '--dbname=restored', $dump ], 'and restored');
$database = 'restored';
sql('CREATE ROLE gone IN ROLE team');
is(own_cohorts('anne'), 'untouched', 'a renamed role has its cohort there');
is(own_cohorts($_), '', "a later role named $_ has none") for qw(ann bob gone);
is(sql(q{SELECT saved_by, works FROM cohorts WHERE cohort = 'missing'}), 'gone|1', 'no cohort is lost');
is(changes('generated'), '', 'and the checksums came along');

done_testing();

# schedule_refresh() with a real pg_cron, as an owner who is not a superuser.
use strict;
use warnings;

use MetacanTest qw(start_node has_extension);
use PostgreSQL::Test::Utils;
use Test::More;

plan skip_all => 'pg_cron is not installed' if !has_extension('pg_cron');

my $node = start_node('schedule');
$node->append_conf('postgresql.conf',
	"shared_preload_libraries = pg_cron\ncron.host = '" . $node->host . "'");
$node->restart;

my $other = "other's";

sub as_owner
{
	my ($database, $sql) = @_;
	my (undef, $stdout, $stderr) = $node->psql($database, "SET ROLE keeper; $sql");

	return $stdout . $stderr;
}

sub load
{
	my ($database, $works) = @_;

	$node->safe_psql($database,
		"\\set records `metacan-generate --works $works --shape export`\n"
		  . "SELECT metacan.ingest(:'records')");
	return;
}

# A job scheduled "@reboot" runs when the server starts, which saves waiting for the next minute.
sub run_jobs_until
{
	my ($database, $condition, $name) = @_;

	$node->restart;
	ok($node->poll_query_until($database, "SELECT bool_and($condition) FROM metacan.refresh_status"),
		$name);
	return;
}

my $works = q{SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts'};
my $schedule = q{SELECT metacan.schedule_refresh('@reboot')};

$node->safe_psql('postgres',
	qq{CREATE ROLE keeper; CALL metacan.setup('keeper'); CREATE DATABASE "$other"});
$node->safe_psql($other, q{CREATE EXTENSION metacan; CALL metacan.setup('keeper')});
$node->poll_query_until('postgres',
	q{SELECT count(*) = 1 FROM pg_stat_activity WHERE application_name = 'pg_cron scheduler'});

like(as_owner('postgres', $schedule), qr/HINT: .* CREATE EXTENSION pg_cron/,
	'the hint is to install pg_cron');
$node->safe_psql('postgres', 'CREATE EXTENSION pg_cron');
like(as_owner('postgres', $schedule), qr/HINT: .* GRANT USAGE ON SCHEMA cron TO keeper/,
	'then to let the owner use it');
is(as_owner('postgres', 'SELECT count(*), count(schedule) FROM metacan.refresh_status'),
	'11|0', 'refresh_status can be read meanwhile');
$node->safe_psql('postgres', 'GRANT USAGE ON SCHEMA cron TO keeper');
like(as_owner('postgres', $schedule), qr/HINT: .* ALTER ROLE keeper LOGIN/,
	'then to let the owner log in');
$node->safe_psql('postgres', 'ALTER ROLE keeper LOGIN');
like(as_owner('postgres', q{SELECT metacan.schedule_refresh('often')}), qr/invalid schedule/,
	'a bad schedule is refused');

$node->safe_psql('postgres', q{SELECT metacan.schedule_refresh('0 3 1 1 *')});
as_owner('postgres', $schedule);
is($node->safe_psql('postgres', 'SELECT schedule, username FROM cron.job'),
	'@reboot|keeper', 'there is one job, the owner\'s, whoever schedules it');

$node->safe_psql('postgres', 'SELECT cron.alter_job(jobid, active => false) FROM cron.job');
as_owner('postgres', $schedule);
is($node->safe_psql('postgres', 'SELECT active FROM cron.job'), 't', 'scheduling resumes a paused job')
  or BAIL_OUT('the tests below would wait in vain for the job to run');

load('postgres', 30);
run_jobs_until('postgres', 'last_run_at IS NOT NULL AND last_error IS NULL AND NOT is_stale',
	'a scheduled run succeeds');
is($node->safe_psql('postgres', $works), 30, 'and the new works appear');

load('postgres', 50);
$node->safe_psql('postgres', 'ALTER TABLE metacan_store.summaries ADD CONSTRAINT obstacle CHECK (false) NOT VALID');
run_jobs_until('postgres', q{is_stale AND last_error LIKE '%obstacle%'},
	'a failed run shows in refresh_status');
is($node->safe_psql('postgres', $works), 30, 'and leaves the old summaries');
is($node->safe_psql('postgres', q{SELECT check_name FROM metacan.health WHERE NOT ok AND detail LIKE '%obstacle%'}),
	"last refresh\nschedule", 'health has the error too');

$node->safe_psql('postgres',
	'ALTER TABLE metacan_store.summaries DROP CONSTRAINT obstacle; ALTER ROLE keeper CONNECTION LIMIT 0');
run_jobs_until('postgres', q{last_error = 'connection failed'}, 'so does one that cannot log in');
is( $node->safe_psql(
		'postgres', q{CREATE ROLE viewer; CALL metacan.grant_access('viewer', 'reader');
		SET ROLE viewer; SELECT DISTINCT schedule, last_error FROM metacan.refresh_status}),
	'@reboot|connection failed',
	'a reader sees that too');

$node->safe_psql('postgres', 'ALTER ROLE keeper CONNECTION LIMIT -1');
run_jobs_until('postgres', 'last_error IS NULL AND NOT is_stale', 'the next success clears it');

my $unschedule = 'SELECT metacan.unschedule_refresh()';
is(as_owner('postgres', "$unschedule; $unschedule; SELECT count(*) FROM cron.job"),
	"t\nf\n0", 'unschedule_refresh() removes the job, and says whether there was one');

# In another database, the hints are commands that work as they stand.
sub follow_hint
{
	my ($sql) = @_;
	my $error = as_owner($other, $sql);
	my ($command) = $error =~ /HINT: .* in that database: (.*)/;

	like($error, qr/pg_cron keeps its jobs in database "postgres"/, 'pg_cron\'s home is named');
	$node->safe_psql('postgres', $command);
	return;
}

follow_hint($schedule);
load($other, 20);
run_jobs_until($other, 'NOT is_stale', 'the command in the hint schedules the refresh');
is($node->safe_psql($other, $works), 20, 'of that database');
follow_hint($unschedule);
is($node->safe_psql('postgres', 'SELECT count(*) FROM cron.job'), 0, 'and the other removes it');

done_testing();

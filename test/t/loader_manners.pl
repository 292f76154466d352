# metacan-load behaves as a Unix program should, and does no more work than its input calls for.
use strict;
use warnings;

use IPC::Run ();
use LoaderTest qw(save_file generated_text);
use MetacanTest qw(start_node run_loader);
use POSIX qw(SIGINT SIGTERM);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('manners', store => 1, conf => 'autovacuum = off');
my @command = ('metacan-load', '-d', $node->connstr('postgres'));
my $works = save_file('works', generated_text(200));

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

sub is_stored
{
	my ($id) = @_;

	return sql("SELECT count(*) FROM metacan.works WHERE work_id = '$id'");
}

# A signal, while the server is in the middle of a long statement.
sql(q{
	CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); END';
	CREATE TRIGGER dawdle AFTER INSERT ON metacan_store.works EXECUTE FUNCTION dawdle()});
for my $signal ([ INT => SIGINT ], [ TERM => SIGTERM ])
{
	my ($name, $number) = @$signal;
	my $log_size = -s $node->logfile;

	# A shell has its background jobs ignore SIGINT, and the loader would inherit that.
	local $SIG{INT} = 'DEFAULT';
	my $loader = IPC::Run::start([ @command, $works ], '2>', \my $stderr);

	$node->poll_query_until('postgres', q{SELECT count(*) = 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'})
	  or BAIL_OUT('the load did not reach the trigger');
	$loader->signal($name);
	$loader->finish;
	is($loader->full_result(0) & 127, $number, "the loader dies of SIG$name");
	like($stderr, qr/interrupted\n.*Nothing was loaded/, 'says what that leaves');
	is(sql('SET lock_timeout = 60000; BEGIN; LOCK metacan_store.writes; SELECT count(*) FROM metacan.works'),
		0, 'and frees the lock');
	like(slurp_file($node->logfile, $log_size), qr/canceling statement due to user request/,
		'having cancelled the statement');
}
sql('DROP FUNCTION dawdle CASCADE');

# Each of these loads writes to both streams: a warning, and the summary.
my %redirections = (W1 => '>&-', W2 => '2>&-', W3 => '<&- >&- 2>&-');
for my $id (sort keys %redirections)
{
	my $file = save_file('one', qq({"id": "$id", "title": "A"}));

	IPC::Run::run([ 'sh', '-c', qq(exec "\$@" $redirections{$id}), 'sh', @command, $file ], '&>', \my $output);
	is("$? " . is_stored($id), '0 1', "a load with $redirections{$id} succeeds");
}
{
	pipe my $gone, my $broken or BAIL_OUT("no pipe: $!");
	close $gone;
	IPC::Run::run([ @command, save_file('one', '{"id": "W4", "title": "A"}') ], '>', $broken, '2>&1');
	is("$? " . is_stored('W4'), '0 1', 'as does one whose reader has gone');
}

# What a load analyses and refreshes.
sub upkeep
{
	my ($text, @options) = @_;
	my $state = q{
		SELECT c.relname, max(s.xmin::text::bigint) FROM pg_statistic AS s JOIN pg_class AS c ON c.oid = starelid
		WHERE relnamespace = 'metacan_store'::regnamespace AND relname IN ('works', 'predictions') GROUP BY 1
		UNION ALL SELECT 'summaries', max(xmin::text::bigint) FROM metacan_store.summaries};
	my %before = split /[|\n]/, sql($state), -1;

	run_loader($node, @options, save_file('upkeep', $text));
	my %after = split /[|\n]/, sql($state), -1;
	return join ' ', grep { $after{$_} ne ($before{$_} // '') } sort keys %after;
}

my $first = slurp_file($works);
my @ids = $first =~ /^\{"id":"(W\d+)"/mg;
is(upkeep($first), 'predictions summaries works', 'a large load analyses and refreshes');
is(upkeep($first), '', 'an unchanged one does neither');
is(upkeep(generated_text(3, '--first', 200)), 'summaries', 'a small one only refreshes');
is(upkeep('{"id": "W5", "year": 2001}'), '', 'but not for a work without a prediction');
is(upkeep(qq({"id": "$ids[0]", "keywords": "Other"})), '', 'nor for a column that no summary has');
is(upkeep(qq({"id": "$ids[0]", "funders": "Other"})), 'summaries', 'unlike one that they have');
is(upkeep(generated_text(200, '--release', 'v1')), 'predictions summaries',
	'another release that restores that column leaves the works unanalysed');
is(upkeep(generated_text(200, '--release', 'v2')), 'predictions', 'and one that changes no work refreshes nothing');

# The password comes from the terminal, and the records from the pipe.
SKIP:
{
	skip 'IO::Pty is not installed', 3 if !eval { require IO::Pty };
	sql(q{CREATE ROLE ada LOGIN PASSWORD 'secret'; CALL metacan.grant_access('ada', 'loader')});
	unlink $node->data_dir . '/pg_hba.conf';
	$node->append_conf('pg_hba.conf', "local all ada scram-sha-256\nlocal all all trust");
	$node->restart;

	my $terminal = IO::Pty->new;
	my $record = '{"id": "W6", "title": "A"}';
	my $loader = IPC::Run::start([ @command, '-U', 'ada', '-' ],
		'<', \$record, '&>', \my $output, init => sub { $terminal->make_slave_controlling_terminal });
	my $prompt = '';

	local $SIG{ALRM} = sub { BAIL_OUT("no prompt, but: $prompt") };
	alarm $PostgreSQL::Test::Utils::timeout_default;
	sysread $terminal, $prompt, 100, length $prompt while $prompt !~ /: $/;
	alarm 0;
	is($prompt, 'Password: ', 'piped input gets a prompt');
	syswrite $terminal, "secret\n";
	$loader->finish;
	is(is_stored('W6'), 1, 'and loads');

	IPC::Run::run([ @command, '-U', 'ada', '-' ], '<', \"secret\n", '2>', \$output, init => \&POSIX::setsid);
	like($output, qr/no password supplied/, 'without a terminal, the input is not taken for the password');
}

done_testing();

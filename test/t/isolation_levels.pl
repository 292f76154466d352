# Above READ COMMITTED, a writer's snapshot can be older than its turn.  It then fails with a
# serialization failure or does the right thing, and on its own it always succeeds.
use strict;
use warnings;

use IPC::Run ();
use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql try_as load hybrid_policy code_audit);
use PostgreSQL::Test::Utils;
use Test::More;
use Writers qw(new_checked_store inconsistencies);

my $node = start_node('isolation');
my $template = new_checked_store($node, 'stocked');

# Ten works are in the first release, and one of them in the second, which is about to get 100.
load($template, generate_works(10), generate_works(1, qw(--model-version second)));
sql($template, q{CREATE ROLE ada; CALL metacan.grant_access('ada', 'coder'); SELECT metacan.draw_audit('pilot', 'sts', 2, 1)});
my $second_release = generate_works(100, qw(--model-version second));
my ($work) = slurp_file(generate_works(1, qw(--first 5))) =~ /"id":"(W\d+)"/x;
my $register = sprintf q{SELECT metacan.register_release('%s')}, hybrid_policy('second');

# Returns when that many sessions wait for a lock, or the program that should be the last has ended.
sub await_waiters
{
	my ($count, $program) = @_;

	$program->pump_nb
	  while $program->pumpable
	  && sql($node, q{SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'}) < $count;
	return;
}

# Starts the statements in a session of their own, and returns it with a reference to its output.
sub start_psql
{
	my ($database, $statements) = @_;
	my @command = (qw(psql -XAtq --set=VERBOSITY=verbose -d), $node->connstr($database->[1]), '-c', $statements);
	my $output = '';

	return (IPC::Run::start(\@command, '>&', \$output), \$output);
}

# Makes the write wait behind a load of the second release.  Returns its messages.
sub write_behind_load
{
	my ($database, $transaction) = @_;
	my $connection = $node->connstr($database->[1]);
	my $gate = $node->background_psql($database->[1]);

	# The loader stops here, with the store's lock in hand.
	$gate->query_safe('BEGIN; LOCK metacan.loads IN SHARE MODE');
	my $loader = IPC::Run::start([ 'metacan-load', '-d', $connection, '--no-refresh', $second_release ], '>&', \my $log);
	await_waiters(1, $loader);
	my ($writer, $messages) = start_psql($database, $transaction);
	await_waiters(2, $writer);
	$gate->quit;
	$loader->finish or BAIL_OUT("the load failed: $log");
	$writer->finish;
	return ${$messages};
}

# Each write, then what follows it, a query, and the answer if the two writers had taken turns.
my %races = (
	'drop_release()' => {
		write => q{CALL metacan.drop_release('second')},
		load => generate_works(10, qw(--first 200 --model-version third)),
		query => q{CALL metacan.use_release('third'); CALL metacan.refresh();
		           SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts'},
		answer => 10
	},
	'delete_works()' => {
		write => "SELECT metacan.delete_works('{$work}')",
		query => q{SELECT works FROM metacan.loaded_releases ORDER BY 1},
		answer => "9\n99"
	},
	'ingest()' => {
		write => qq{SELECT metacan.ingest('{"id": "$work", "year": 1901}')},
		query => "CALL metacan.use_release('second'); SELECT year FROM metacan.work_predictions WHERE work_id = '$work'",
		answer => 1901
	},
	'register_release()' => {
		write => $register,
		query => q{CALL metacan.use_release('second'); SELECT count(conflicts) FROM metacan.work_predictions},
		answer => 100
	},
	'refresh()' => {
		write => q{CALL metacan.use_release('second'); CALL metacan.refresh()},
		query => q{CALL metacan.refresh(); SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts'},
		answer => 100
	});

my @lone_writes = (
	qq{SELECT metacan.ingest('{"id": "$work", "year": 1901}')},
	"SELECT metacan.delete_works('{$work}')",
	$register,
	'CALL metacan.refresh()',
	q{SELECT metacan.draw_audit('more', 'sts', 2, 1)},
	q{SELECT metacan.extend_audit('more', 2)},
	q{SELECT metacan.drop_audit('more')},
	q{SELECT metacan.start_audit('planned', 'sts', 4, 'precision')},
	q{SELECT metacan.assign_audit('planned', '{ada, bo}')},
	q{SELECT metacan.extend_audit('planned', 1)},
	q{SELECT metacan.record_verdict(audit, work_id, 'no') FROM metacan.audit_queue},
	q{SELECT metacan.adjudicate(audit, work_id, 'yes') FROM metacan.audit_history},
	q{SELECT metacan.drop_audit('pilot', force => true)},
	q{CALL metacan.use_release('second')},
	q{CALL metacan.drop_release('second')},
	q{CALL metacan.grant_access('ada', 'coder')},
	q{CALL metacan.revoke_access('ada')},
	'CALL metacan.setup()');

for my $level ('REPEATABLE READ', 'SERIALIZABLE')
{
	my $begin = "BEGIN ISOLATION LEVEL $level";

	for my $writer (sort keys %races)
	{
		my $race = $races{$writer};
		my $name = "$writer behind a load, at $level";
		my $database = new_database($node, 'raced', 'stocked');
		my $transaction = "$begin; $race->{write}; COMMIT";
		my $messages = write_behind_load($database, $transaction);

		$messages = try_as($database, undef, $transaction) if $messages =~ /ERROR:[ ]+40001/x;
		unlike($messages, qr/ERROR/x, "$name: it succeeds, if need be on a second attempt");
		is(inconsistencies($database), '', "$name: the store is consistent");
		load($database, $race->{load}) if $race->{load};
		is(sql($database, $race->{query}), $race->{answer}, "$name: both writes took effect");
	}

	# Without force, drop_audit() must not lose a verdict that its snapshot is too old to see.
	my $database = new_database($node, 'raced', 'stocked');
	my $session = $node->background_psql('raced', on_error_stop => 0);
	$session->query_safe("$begin; SELECT FROM metacan.audit_history");
	code_audit($database, 'ada', 'pilot', 1);
	$session->query(q{SELECT metacan.drop_audit('pilot'); COMMIT});
	$session->quit;
	is(sql($database, 'SELECT count(*) FROM metacan.audit_history'), 1, "drop_audit() spares a later verdict, at $level");

	$database = new_database($node, 'raced', 'stocked');
	unlike(try_as($database, undef, "$begin; $_; COMMIT"), qr/ERROR/x, "alone at $level: " . s/[(].*//rsx)
	  for @lone_writes;
	is(inconsistencies($database), '', "alone at $level: the store is consistent");

	$database = new_database($node, 'raced', 'stocked');
	unlike(try_as($database, undef, join ';', $begin, @lone_writes, 'COMMIT'), qr/ERROR/x,
		"all of them in one transaction at $level");

	local $ENV{PGOPTIONS} = '-c default_transaction_isolation=' . $level =~ s/[ ]/\\ /rx;
	load($database, $second_release);
	is(sql($database, 'SELECT count(*) FROM metacan.works'), 100, "the loader, where the default is $level");
}

# Two calls queue for W1.  If delete_works() took rows as they lie in the table, it would by then
# hold W2, which ingest() needs next.
my $database = new_database($node, 'raced', 'stocked');
sql($database, qq{SELECT metacan.ingest('{"id": "$_"}')}) for qw(W2 W1);
my $gate = $node->background_psql('raced');
$gate->query_safe(q{BEGIN; SELECT metacan.ingest('{"id": "W1"}')});
my ($ingest, $ingested) =
  start_psql($database, q{SELECT metacan.ingest('[{"id": "W1", "year": 1902}, {"id": "W2", "year": 1902}]')});
await_waiters(1, $ingest);
my ($delete, $deleted) = start_psql($database, q{SET enable_indexscan = off; SELECT metacan.delete_works('{W2, W1}')});
await_waiters(2, $delete);
$gate->quit;
$_->finish for $ingest, $delete;
is(${$ingested} . ${$deleted}, "2\n2\n", 'ingest() and delete_works() do not deadlock');

# One reader holds setup() up part of the way through its views, and another arrives meanwhile.
$gate = $node->background_psql('raced');
$gate->query_safe('BEGIN; SELECT count(*) FROM metacan.works');
my ($setup, $setup_messages) = start_psql($database, 'CALL metacan.setup()');
await_waiters(1, $setup);
my ($reader, $read) = start_psql($database, 'SELECT count(*) FROM metacan.work_predictions');
await_waiters(2, $reader);
$gate->quit;
$_->finish for $setup, $reader;
is(${$setup_messages} . ${$read}, "10\n", 'a setup() with nothing to do does not deadlock with a reader');

done_testing();

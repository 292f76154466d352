# A load that fails, in whatever way, leaves its error in metacan.failed_loads.
use strict;
use warnings;

use IO::Handle;
use IPC::Run ();
use LoaderTest qw(save_file load);
use MetacanTest qw(start_node);
use Operations qw(sql try_as);
use Test::More;

my $node = start_node('trace', store => 1);
my $good = save_file('good', '{"id": "W1", "title": "A"}');

sql($node, q{
	CREATE ROLE nightly LOGIN; CALL metacan.grant_access('nightly', 'loader');
	CREATE ROLE watcher LOGIN; CALL metacan.grant_access('watcher', 'reader')});

# What a reader sees of the failures since the last call.
sub failures
{
	my $seen = try_as($node, 'watcher', 'SELECT loaded_by, sources, error FROM metacan.failed_loads');

	sql($node, 'DELETE FROM metacan_store.unfinished_loads');
	return $seen;
}

sub trace_of
{
	my @arguments = @_;

	load($node, '-U', 'nightly', @arguments);
	return failures();
}

is(trace_of($good), '', 'a load that succeeds leaves no failure');
like(trace_of('-', \qq({"id": "W2"}\n{"id": "W3", "year": true})),
	qr/\Anightly[|]-[|]standard[ ]input,[ ]line[ ]2,[ ]work[ ]W3:[ ]"year"[ ]is[ ]a[ ]boolean/x, 'a bad record');
like(trace_of("nowhere\xE9"), qr/nowhere\\xE9:[ ]could[ ]not[ ]open/x, 'a missing file, whatever its name');
like(trace_of('--skip-bad', '-', \'{"id": 1}'), qr/every[ ]record[ ]was[ ]rejected/x, 'a file of bad records');

sql($node, 'ALTER TABLE metacan_store.works ADD CONSTRAINT recent CHECK (year > 2000)');
like(trace_of('-', \'{"id": "W2", "year": 1999}'), qr/violates[ ]check[ ]constraint[ ]"recent"/x, 'a server\'s error');

for my $end (qw(KILL TERM server))
{
	my $pipe = IO::Handle->new;
	my $loader = IPC::Run::start([ 'metacan-load', '-d', $node->connstr('postgres'), '-U', 'nightly', '-' ],
		'<pipe', $pipe, '&>', \my $output);
	my $session = q{FROM pg_stat_activity WHERE usename = 'nightly'};

	print {$pipe} '{"id": "W2"}';
	$pipe->flush;
	$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM metacan_store.unfinished_loads');
	is(try_as($node, 'watcher', 'TABLE metacan.failed_loads'), '', "$end: a running load has not failed");
	$end eq 'server' ? sql($node, "SELECT pg_terminate_backend(pid, 60000) $session") : $loader->signal($end);
	$pipe->close;
	$loader->finish;
	$node->poll_query_until('postgres', "SELECT count(*) = 0 $session");
	like(failures(), $end eq 'server' ? qr/\Anightly[|]-[|].*connection/sx : qr/interrupted[ ]or[ ]killed/x,
		"$end: then it has");
}
is(sql($node, 'SELECT string_agg(work_id, $$ $$) FROM metacan.works'), 'W1', 'and none of them loaded anything');

done_testing();

# A load is one transaction: readers carry on, writers take turns, and a crash leaves no trace.
use strict;
use warnings;

use IO::Handle;
use IPC::Run ();
use LoaderTest qw(save_file generated_text empty_store load digest);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('transaction', store => 1);
my $first = generated_text(50);

# More than a flush, so that rows reach the tables while the input is still open.
my $long = join '', map { qq({"id":"W$_","title":"@{[ 'x' x 2000 ]}"}\n) } 1 .. 12_000;
my $input = generated_text(100, '--seed', 2) . $long;

my $pipe = IO::Handle->new;

sub start_load
{
	my ($path, @stdin) = @_;
	my @command = ('metacan-load', '--no-refresh', '-d', $node->connstr('postgres'), $path);

	return IPC::Run::start(\@command, @stdin, '>', \my $stdout, '2>', \my $stderr);
}

# Returns a load that has written rows, and waits for more input.
sub start_unfinished_load
{
	my $size = q{pg_relation_size('metacan_store.works')};
	my $before = $node->safe_psql('postgres', "SELECT $size");
	my $loader = start_load('-', '<pipe', $pipe);

	$pipe->blocking(1);
	print {$pipe} $input;
	$pipe->flush;
	$node->poll_query_until('postgres', "SELECT $size > $before") or BAIL_OUT('no row was written');
	return $loader;
}

sub start_over
{
	empty_store($node);
	$node->safe_psql('postgres', 'VACUUM FULL metacan_store.works');
	load($node, '-', \$first);
	return;
}

start_over();
my $before = digest($node);
load($node, '-', \$input);
my $after = digest($node);
like($after, qr/^12100\|/, 'an undisturbed load');

start_over();
my $loader = start_unfinished_load();
is(digest($node), $before, 'readers see the old state during a load');
$loader->signal('KILL');
$pipe->close;
$loader->finish;
is(digest($node), $before, 'killing the loader leaves the store as it was');

start_over();
$loader = start_unfinished_load();
$node->stop('immediate');
$pipe->close;
$loader->finish;
is($loader->result(0), 1, 'the loader fails when the server is killed');
$node->start;
is(digest($node), $before, 'which leaves the store as it was');
load($node, '-', \$input);
is(digest($node), $after, 'and a rerun completes');

# The second load has the same works, and so wins with the first seed's values.
load($node, '-', \$first);
my $in_turn = digest($node);
start_over();
$loader = start_unfinished_load();
my $rival = start_load(save_file('rival', $first . $long), '<', \'');
ok($node->poll_query_until('postgres', q{SELECT count(*) = 1 FROM pg_locks WHERE NOT granted}),
	'a second load waits its turn');
$pipe->close;
ok($loader->finish && $rival->finish, 'both succeed');
is(digest($node), $in_turn, 'as if one ran after the other');

done_testing();

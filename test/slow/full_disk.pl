# A disk that fills in mid-load loses nothing.  The disks are small tmpfs mounts.
use strict;
use warnings;

# In a namespace of its own, an ordinary user may mount one, and it goes away with the test.
BEGIN
{
	my @unshare = qw(unshare --map-current-user --keep-caps --mount);

	exec @unshare, $^X, (map { "-I$_" } @INC), $0, 'inside' if !@ARGV && system(@unshare, 'true') == 0;
}

use MetacanTest qw(start_node generate_works run_loader);
use Operations qw(sql run_in load fill_store view_digests);
use PostgreSQL::Test::Utils;
use Test::More;

plan skip_all => 'this account cannot make a mount namespace' unless @ARGV;

my $many_works = generate_works(10_000, '--first', 1000);

# Leaves this many megabytes free on a mount.
sub leave_free
{
	my ($disk, $megabytes) = @_;
	my ($used) = (run_command([ 'df', '--output=used', '-m', $disk ]))[0] =~ /(\d+)/x;

	system_or_bail('mount', '--options-mode=ignore', '-o', 'remount,size=' . ($used + $megabytes) . 'm', $disk);
	return;
}

# A full table space fails a statement; a full pg_wal stops the server.
for my $folder (qw(base pg_wal))
{
	my $node = start_node($folder, store => 1,
		init => [ extra => [ '--encoding=UTF8', '--no-locale', '--wal-segsize=1' ] ]);
	my $disk = $node->data_dir . "/$folder";

	fill_store($node, 300);
	my $before = view_digests($node, qw(health failed_loads));

	$node->stop;
	rename $disk, "$disk.old" and mkdir $disk or BAIL_OUT("cannot move $disk: $!");
	system_or_bail('mount', '-t', 'tmpfs', 'tmpfs', $disk);
	system_or_bail('cp', '-a', "$disk.old/.", $disk);
	$node->start;
	leave_free($disk, 3);

	my ($status, undef, $stderr) = run_loader($node, $many_works);
	is($status, 1, "$folder: the load fails");

	# If another process is the first to find pg_wal full, the server tells only its log why it stops.
	like($stderr =~ /crash[ ]of[ ]another[ ]server[ ]process/x ? slurp_file($node->logfile) : $stderr,
		qr/No[ ]space[ ]left[ ]on[ ]device/x, "$folder: and says why");

	leave_free($disk, 500);
	$node->stop('immediate', fail_ok => 1);
	$node->start;
	is_deeply(view_digests($node, qw(health failed_loads)), $before, "$folder: the store is as it was");
	is(sql($node, q{SELECT ok FROM metacan.health WHERE check_name = 'last load'}), 'f', 'but for the trace of the load');

	load($node, $many_works);
	is(sql($node, 'SELECT count(*) FROM metacan.works'), 10_306, "$folder: with room, it completes");
	is_deeply([ run_in($node, 'pg_amcheck', '--install-missing', '--heapallindexed') ],
		[ 0, '', '' ], "$folder: tables and indexes are sound");

	$node->stop;
	system_or_bail('umount', $disk);
}

done_testing();

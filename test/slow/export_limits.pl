# An export leaves no file when the disk fills, however late, nor when a sheet would have too many rows.
use strict;
use warnings;

# In a namespace of its own, an ordinary user may mount a small disk, which goes away with the test.
BEGIN
{
	my @unshare = qw(unshare --map-current-user --keep-caps --mount);

	exec @unshare, $^X, (map { "-I$_" } @INC), $0, 'inside' if !@ARGV && system(@unshare, 'true') == 0;
}

use IO::Uncompress::Unzip qw(unzip);
use MetacanTest qw(start_node generate_works);
use Operations qw(sql run_in load);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('store', store => 1);
my $disk = PostgreSQL::Test::Utils::tempdir();

# "whole" or "full" if the export kept its word, and otherwise what it did.
sub outcome
{
	my ($format) = @_;
	my $path = "$disk/works.$format";
	my ($status, undef, $stderr) = run_in($node, 'metacan-export', '-o', $path);
	my @files = glob "$disk/*";
	my $sheet = '';

	return 'full' if $status == 256 && !@files && $stderr =~ /No[ ]space[ ]left|disk[ ]may[ ]be[ ]full/x;
	unzip($path, \$sheet, Name => 'xl/worksheets/sheet1.xml');
	unlink @files;
	return $status == 0 && (() = $sheet =~ m{</row>}gx) == 301 && $sheet =~ m{</worksheet>\z}x
	  ? 'whole'
	  : "$status $stderr @files";
}

load($node, '--no-refresh', generate_works(300));
SKIP:
{
	skip 'this account cannot make a mount namespace', 4 unless @ARGV;

	system_or_bail(qw(mount -t tmpfs -o size=64k tmpfs), $disk);
	is(outcome($_), 'full', "$_: the disk fills") for qw(jsonl csv ris);

	# A workbook goes through two files of the library's own, and the disk may fill in either.
	my @outcomes;
	for my $kilobytes (map { 40 * $_ } 1 .. 60)
	{
		system_or_bail('mount', '--options-mode=ignore', '-o', "remount,size=${kilobytes}k", $disk);
		push @outcomes, outcome('xlsx');
	}
	like("@outcomes", qr/\A(full[ ])+(whole[ ]?)+\z/x, 'xlsx: on a disk of any size, it is whole or absent');
	system_or_bail('umount', $disk);
}

sql($node, q{
	INSERT INTO metacan_store.works (work_id) SELECT 'W' || n FROM generate_series(1, 1048576 - 300) AS n});
my ($status, undef, $stderr) = run_in($node, 'metacan-export', '-o', "$disk/works.xlsx");
like($stderr, qr/1048576[ ]works,[ ]over[ ]Excel's[ ]limit[ ]of[ ]1048575/x, 'one work too many is refused');
is_deeply([ $status, glob "$disk/*" ], [256], 'and leaves no file');

done_testing();

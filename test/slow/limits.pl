# Input at each stated limit fits under a memory cap, and input past it is refused with the limit.
use strict;
use warnings;

use JSON::PP ();
use MetacanTest qw(start_node generate_works);
use Operations qw(sql run_in);
use PostgreSQL::Test::Utils;
use Test::More;

my $KB = 1024;
my $MB = $KB * $KB;
my $SESSION_CAP = 512 * $MB;
my $LOADER_CAP = 256 * $MB;

plan skip_all => 'prlimit is not installed' unless run_log([ 'prlimit', '--version' ]);

my $node = start_node('limits', store => 1, conf => "log_statement = none\nclient_min_messages = warning");
my $postmaster = (split /\n/x, slurp_file($node->data_dir . '/postmaster.pid'))[0];
my $file = PostgreSQL::Test::Utils::tempdir() . '/input';
my $blob = JSON::PP->new->encode(
	JSON::PP->new->decode(slurp_file('test/data/works/W2056717482.json'))->{prediction});

# Sessions inherit the cap, which covers all their private memory.
sub cap_sessions
{
	my ($bytes) = @_;

	system_or_bail('prlimit', "--pid=$postmaster", "--data=$bytes:");
	return;
}

sub work_with
{
	my ($members) = @_;
	return qq({"id":"W1",$members});
}

sub write_input
{
	my ($text) = @_;

	unlink $file;
	append_to_file($file, $text);
	return;
}

# Each way in returns its error, or nothing.
sub sql_way
{
	my ($query) = @_;
	return sub { ($node->psql('postgres', "SELECT $query FROM pg_read_file('$file') AS input"))[2] };
}

my %ways = (
	prediction => sql_way('pg_column_size(input::metacan.prediction)'),
	labelset => sql_way('input::metacan.labelset'),
	ingest => sql_way('metacan.ingest(input::jsonb)'),
	loader => sub {
		my ($status, undef, $stderr) =
		  run_in($node, 'prlimit', "--data=$LOADER_CAP", qw(metacan-load --jobs 2 --no-refresh), $file);
		return $status == 0 ? '' : "status $status: $stderr";
	});

# What is limited, an input of a given size, a size that fits, one that does not, the limit as the
# error gives it, and the ways in.  Where jsonb's own spacing counts, the sizes leave room for it.
my @limits = (
	[ 'blob', sub { '{"id":"' . 'W' x ($_[0] - length qq("id":"",$blob)) . '",' . substr $blob, 1 }, 64 * $KB, 64 * $KB + 1, '64 kB', 'prediction' ],
	[ 'label set', sub { ' ' x ($_[0] - 3) . 'sts' }, 64 * $KB, 64 * $KB + 1, '64 kB', 'labelset' ],
	[
		'model_version', sub { $blob =~ s/metacan-v3[\w-]+/'v' x $_[0]/erx },
		255, 256, '255', 'prediction'
	],
	[
		'record', sub { work_with(qq("prediction":$blob,"abstract":") . 'a' x $_[0] . '"') },
		16 * $MB - 4 * $KB, 16 * $MB, '16 MB', qw(prediction ingest loader)
	],
	[
		'objects in a record', sub { work_with(qq("prediction":$blob,"x":[) . join(',', ('{}') x $_[0]) . ']') },
		49_900, 50_000, '100000 values', qw(prediction ingest loader)
	],
	[
		'depth', sub { work_with(qq("prediction":$blob,"x":) . '[' x ($_[0] - 1) . ']' x ($_[0] - 1)) },
		64, 65, '64 levels', qw(prediction ingest loader)
	],
	[ 'field', sub { work_with('"field":"' . 'f' x $_[0] . '"') }, 1000, 1001, '1000 bytes', qw(ingest loader) ],
	[
		'direct labels', sub { work_with('"labels":[' . join(',', map { qq({"model":"m$_"}) } 1 .. $_[0]) . ']') },
		1000, 1001, '1000 labels', qw(ingest loader)
	],
	[
		'CSV columns', sub { join(',', 'id', map { "c$_" } 2 .. $_[0]) . "\nW1" . ',x' x ($_[0] - 1) . "\n" },
		16_384, 16_385, '16384', 'loader'
	]);

cap_sessions($SESSION_CAP);
like(($node->psql('postgres', "SELECT length(repeat(md5(''), $SESSION_CAP / 32))"))[2],
	qr/out[ ]of[ ]memory/x, 'the cap holds');

for my $limit (@limits)
{
	my ($name, $input_of, $fits, $too_much, $stated, @ways) = @{$limit};

	write_input($input_of->($fits));
	is($ways{$_}->(), '', "$name, at the limit: $_ accepts it") for @ways;
	write_input($input_of->($too_much));
	like($ways{$_}->(), qr/limit[ ]of[ ]\Q$stated\E/x, "$name, past it: $_ refuses it") for @ways;
}

write_input(work_with('"abstract":"' . 'a' x $LOADER_CAP));
like($ways{loader}->(), qr/limit[ ]of[ ]16[ ]MB/x, 'the loader never holds a record without an end');

# json-c allocates with malloc, out of the server's sight, so try its failure at many points.
write_input(work_with(qq("prediction":$blob,"x":[) . join(',', ('{"a":1.5}') x 49_000) . ']'));
for my $megabytes (map { 12 + 4 * $_ } 0 .. 7)
{
	cap_sessions($megabytes * $MB);
	like($ways{$_}->(), qr/ERROR:.*out[ ]of[ ]memory/x, "with $megabytes MB, $_ runs out of memory cleanly")
	  for qw(prediction ingest);
}
unlike(slurp_file($node->logfile), qr/terminated[ ]by[ ]signal/x, 'no session crashed');

done_testing();

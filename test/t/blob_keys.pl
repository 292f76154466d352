# The store keeps a blob's unknown keys with its prediction, names them once, and gives them back.
use strict;
use warnings;

use LoaderTest qw(save_file generated_text empty_store load digest row_versions);
use MetacanTest qw(start_node);
use PostgreSQL::Test::Utils;
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $is_upgraded = !why_no_release('1.1');
my $node = $is_upgraded ? start_released_node('blob_keys', '1.1', store => 1) : start_node('blob_keys', store => 1);
my $plain = generated_text(30);
my $new_keys = '"novelty":0.25,"why":{"model_version":["a \"b\", c",null]}';
my $richer = $plain =~ s/("prediction":\{)/$1$new_keys,/gr;
my $ranking = q{SELECT count(*) > 0, md5(string_agg(r::text, '' ORDER BY work_id)) FROM metacan.disagreement_ranking AS r};
my $warning = qr/predictions have keys that this metacan does not know: /;

sub sql { my ($query) = @_; return $node->safe_psql('postgres', $query) }

# Returns what it printed on stderr.
sub ingest
{
	my ($lines) = @_;

	return ($node->psql('postgres', 'SELECT metacan.ingest($j$[' . join(',', split /\n/, $lines) . ']$j$)', on_error_die => 1))[2];
}

sub kept
{
	my ($keys) = @_;

	return sql(qq{SELECT count(*) FROM metacan.predictions
		WHERE metacan.work_json(work_id) -> 'prediction' = prediction::jsonb || '{$keys}'});
}

ingest($plain);
my ($ranks, $before, $count) = (sql($ranking), digest($node), sql('SELECT count(*) FROM metacan.predictions'));
if ($is_upgraded)
{
	install_build($node, 'current');
	sql('SET client_min_messages = warning; ALTER EXTENSION metacan UPDATE; CALL metacan.setup()');
	is(digest($node), $before, 'the works of 1.1 come back as they did');
}

my (undef, $stdout, $stderr) = load($node, '-', \$richer);
like($stdout, qr/0 new, $count changed/, 'a stored prediction gains the keys');
is(scalar(() = "$stdout$stderr" =~ /novelty/g), 1, 'they are named once');
like($stderr, qr/warning: standard input: ${warning}novelty; why$/m, 'in a warning');
is(kept($new_keys), $count, 'work_json() gives them back');
is(sql($ranking), $ranks, 'and the works rank as they did');

my $whole = digest($node, q{record -> 'prediction'});
my $versions = row_versions($node);
load($node, '-', \$_) for $richer, $plain;
ingest($_) for $richer, $plain;
is(row_versions($node), $versions, 'loading it again, with or without them, writes nothing');

my %exports = map { $_ => (run_command([ 'metacan-export', '-d', $node->connstr('postgres'), '--format', $_ ]))[0] . "\n" } qw(jsonl csv);
for my $format (sort keys %exports)
{
	empty_store($node);
	load($node, save_file("export.$format", $exports{$format}));
	is(digest($node, q{record -> 'prediction'}), $whole, "the export as $format loads whole");
	is(sql($ranking), $ranks, 'and ranks alike');
}

empty_store($node);
like(ingest($richer), qr/\A[^\n]*WARNING:  ${warning}why; novelty\nHINT:[^\n]*\z/, 'ingest() names them once');
is(kept($new_keys) . sql($ranking), $count . $ranks, 'and keeps them, and ranks alike');
ingest($plain =~ s/("prediction":\{)/$1"third":3,"novelty":1,/gr);
is(kept(qq($new_keys, "third": 3, "novelty": 1)), $count, 'keys of the same prediction merge');
ingest($plain =~ s/machine_predicted_unvalidated/revised/gr);
is(kept(''), $count, 'and go with it when another replaces it');

# The publisher's own table, and the same as pandas flattens it beside a work's columns.
my @columns = split /\n/, sql(q{SELECT attname FROM pg_attribute WHERE attrelid = 'metacan.prediction_record'::regclass});
for my $case ([ '', '' ], [ 'prediction.', q{, 'T' AS title, 'x' AS mine} ])
{
	my ($prefix, $more) = @$case;
	my $table = sql(qq{COPY (SELECT work_id AS id, 0.25 AS "${prefix}novelty", @{[ join ', ', map { qq(d.$_ AS "$prefix$_") } @columns ]}$more
		FROM metacan_store.predictions, metacan.decode(prediction) AS d) TO STDOUT (FORMAT csv, HEADER)});

	empty_store($node);
	(undef, undef, $stderr) = load($node, save_file('flat.csv', "$table\n"));
	like($stderr, qr/${warning}novelty$/m, "a new column ${prefix}novelty is named");
	is(kept('"novelty": "0.25"'), $count, 'and kept with the prediction, as text');
}
is(sql(q{SELECT count(*) FROM metacan.works WHERE metacan.work_json(work_id) ->> 'mine' = 'x'}), $count, 'a column of the work stays with the work');

my ($first) = $plain =~ /^(.*"prediction":\{.*)$/m;

SKIP:
{
	skip 'needs /proc', 1 if !-r '/proc/self/status';

	my $many = join '', map { qq("k$_":1,) } 1 .. 3000;
	my $peak = q{SELECT substring(pg_read_file('/proc/self/status') FROM 'VmHWM:\s*(\d+)')};
	my $repeats = join ',', map { $first =~ s/("prediction":\{)/$1$_/r } $many, ('"k1":2,') x 500;
	my ($peak_before, undef, $peak_after) = split /\n/, sql(qq{SET client_min_messages = error;
		BEGIN; $peak; SELECT metacan.ingest(\$j\$[$repeats]\$j\$); $peak; ROLLBACK});

	cmp_ok($peak_after - $peak_before, '<', 80 * 1024, 'the memory of a merge does not grow with the repeats of a work');
}

my @halves = map { $first =~ s/("prediction":\{)/$1"$_":"@{[ 'x' x 40_000 ]}",/r } qw(one two);
ingest($halves[0]);
like((load($node, '-', \$halves[1]))[2], qr/over the limit of 64 kB/, 'keys cannot pile up past what would load again');

done_testing();

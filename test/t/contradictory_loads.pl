# A prediction that contradicts its release never replaces a sound one, however the two arrive.
use strict;
use warnings;

use LoaderTest qw(generated_text empty_store load);
use MetacanTest qw(start_node);
use Operations qw(hybrid_policy);
use PostgreSQL::Test::Utils;
use Released qw(why_no_release start_released_node install_build);
use Test::More;

my $is_upgraded = !why_no_release('1.1');
my $node = $is_upgraded ? start_released_node('contradictory', '1.1', store => 1) : start_node('contradictory', store => 1);

sub sql { my ($query) = @_; return $node->safe_psql('postgres', $query) }

# The status tells the editions apart.  This real work's uncertainty is 0.03069359.
my $real = slurp_file('test/data/works/W2056717482.json') =~ s/\s*\z/\n/r;
my %edition = map { $_ => $real =~ s/machine_predicted_unvalidated/$_/r } qw(good better bad worse);
s/("threshold_uncertainty_score": ?)[\d.]+/${1}0.9/ for @edition{qw(bad worse)};

my %ways = (
	'metacan-load' => sub { my ($lines) = @_; return (load($node, '-', \$lines))[2] },
	'ingest()' => sub {
		my ($lines) = @_;
		return ($node->psql('postgres', 'SELECT metacan.ingest($j$[' . join(',', split /\n/, $lines) . ']$j$)', on_error_die => 1))[2];
	});
my $stored = q{SELECT metacan.field(prediction, 'prediction_status'), is_contradictory FROM metacan_store.predictions ORDER BY 1};

if ($is_upgraded)
{
	$ways{'ingest()'}->($edition{bad} . $edition{good} =~ s/W2056717482/W1/r);
	install_build($node, 'current');
	sql('SET client_min_messages = warning; ALTER EXTENSION metacan UPDATE; CALL metacan.setup()');
	is(sql($stored), "bad|t\ngood|f", 'the upgrade marks what 1.1 stored');
}

for my $way (sort keys %ways)
{
	for my $case ([ 'good bad', 'good|f' ], [ 'bad good', 'good|f' ], [ 'bad worse', 'worse|t' ], [ 'bad good worse better bad', 'better|f' ])
	{
		my @order = split ' ', $case->[0];
		my $count = grep { /bad|worse/ } @order;
		my $warning = qr/ predictions? contradicts? \w+ release's rules: W2056717482 \(threshold_uncertainty_score\)/;

		empty_store($node);
		like($ways{$way}->(join '', @edition{@order}), qr/ $count$warning/, "$way counts and names those of: @order");
		is(sql($stored), $case->[1], 'and keeps the last sound one, or else the last');
		empty_store($node);
		is(scalar(grep { / 1$warning/ } map { $ways{$way}->($edition{$_}) } @order), $count, 'so it does one at a time');
		is(sql($stored), $case->[1], 'with the same result');
	}
}

my (undef, $stdout) = load($node, '-', \($edition{bad} =~ s/"cited_by": ?\d+/"cited_by": 123456/r));
is(sql("SELECT cited_by FROM metacan.works; $stored"), "123456\nbetter|f", 'the rest of such a record is still merged');
like(sql('SELECT warnings FROM metacan.loads ORDER BY load_id DESC LIMIT 1'), qr/1 prediction contradicts/, 'the history has the warning');

my $many = generated_text(25) =~ s/("threshold_uncertainty_score":)[^,}]+/${1}1/gr;
like($ways{$_}->($many), qr/ 25 predictions contradict their release's rules: (W\d+ \(\w+\),? ){20}and others$/m, "$_ names twenty") for sort keys %ways;

# A correction reaches a session that has the former policy in its cache, inside one transaction.
my $policy = hybrid_policy('next');
my $blob = sql(q{SELECT prediction::jsonb || '{"model_version": "next"}' FROM metacan.predictions WHERE work_id = 'W2056717482'});
my ($input, $output) = ('', '');
my $session = IPC::Run::start([ 'psql', '-XAtq', '-d', $node->connstr('postgres') ], '<', \$input, '>', \$output, IPC::Run::timeout(180));

sub ask
{
	my ($query) = @_;

	($input, $output) = ("$query;\n", '');
	$session->pump until $output =~ /\n/;
	return $output;
}

sql(sprintf q{SELECT metacan.register_release('%s')}, $policy =~ s/0.50292736/0.05/r);
is(ask(qq{CREATE FUNCTION cached(p metacan.prediction) RETURNS boolean LANGUAGE plpgsql
	AS 'BEGIN RETURN metacan_internal.is_contradictory(p); END'; BEGIN; SELECT cached('$blob')}), "t\n", 'a session uses the mistyped policy');
sql("SELECT metacan.register_release('$policy', replace => true)");
is(ask("SELECT cached('$blob')"), "f\n", 'and the corrected one as soon as that is committed');
$session->finish;

done_testing();

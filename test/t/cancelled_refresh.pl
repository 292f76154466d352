# A refresh that is cut short leaves every summary as it was, and still marked stale.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql load view_digests);
use Test::More;

my $node = start_node('cancelled', store => 1);

load($node, generate_works(200));
load($node, '--no-refresh', generate_works(100, '--first', 200));
my $before = view_digests($node, 'health');

# Signals the session when it has refreshed its last summary, and so has the most to undo.
sql(
	$node, q{
	CREATE FUNCTION interrupt() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
	    EXECUTE format('SELECT %I(pg_backend_pid()), pg_sleep(60)', current_setting('test.signal'));
	END $$;
	CREATE TRIGGER interrupt AFTER INSERT ON metacan_store.derived_from EXECUTE FUNCTION interrupt()});

my $health = q{SELECT ok, detail FROM metacan.health WHERE check_name = 'last refresh'};
my %trace = (cancel => qr/^f\|It[ ]failed[ ]at[ ].*canceling[ ]statement/x, terminate => qr/^f\|It[ ]began[ ]at[ ].*cut[ ]short/x);
for my $signal (qw(cancel terminate))
{
	my (undef, undef, $stderr) = $node->psql('postgres',
		"SET test.signal = pg_${signal}_backend; CALL metacan.refresh()");

	like($stderr, qr/canceling[ ]statement|terminating[ ]connection/x, "$signal: the refresh stops");
	is_deeply(view_digests($node, 'health'), $before, "$signal: every view is as it was");
	like(sql($node, $health), $trace{$signal}, "$signal: but for the trace in health");
}

my $state = q{
	SELECT bool_and(is_stale) FROM metacan.refresh_status;
	SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts'};
is(sql($node, $state), "t\n200", 'the summaries are old, and say so');
sql($node, 'DROP FUNCTION interrupt CASCADE; CALL metacan.refresh()');
is(sql($node, $state), "f\n300", 'the next refresh catches up');
like(sql($node, $health), qr/^t\|It[ ]succeeded/x, 'and clears the trace');

done_testing();

# A refresh that is cut short leaves every summary as it was, and still marked stale.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql load view_digests);
use Test::More;

my $node = start_node('cancelled', store => 1);

load($node, generate_works(200));
load($node, '--no-refresh', generate_works(100, '--first', 200));
my $before = view_digests($node);

# Signals the session when it has refreshed its last summary, and so has the most to undo.
sql(
	$node, q{
	CREATE SEQUENCE refreshed;
	CREATE FUNCTION interrupt() RETURNS event_trigger LANGUAGE plpgsql AS $$
	BEGIN
	    IF nextval('public.refreshed') % (SELECT count(*) FROM pg_matviews) = 0 THEN
	        EXECUTE format('SELECT %I(pg_backend_pid()), pg_sleep(60)', current_setting('test.signal'));
	    END IF;
	END $$;
	CREATE EVENT TRIGGER interrupt ON ddl_command_end WHEN TAG IN ('REFRESH MATERIALIZED VIEW')
	    EXECUTE FUNCTION interrupt()});

for my $signal (qw(cancel terminate))
{
	my (undef, undef, $stderr) = $node->psql('postgres',
		"SET test.signal = pg_${signal}_backend; CALL metacan.refresh()");

	like($stderr, qr/canceling[ ]statement|terminating[ ]connection/x, "$signal: the refresh stops");
	is_deeply(view_digests($node), $before, "$signal: every view is as it was");
}

my $state = q{
	SELECT bool_and(is_stale) FROM metacan.refresh_status;
	SELECT sum(works) FROM metacan.category_summary WHERE category = 'sts'};
is(sql($node, $state), "t\n200", 'the summaries are old, and say so');
sql($node, 'DROP EVENT TRIGGER interrupt; CALL metacan.refresh()');
is(sql($node, $state), "f\n300", 'the next refresh catches up');

done_testing();

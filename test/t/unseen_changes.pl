# Changes that get past the store's lock, or past its triggers, do not leave the facts marked fresh.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(sql load hybrid_policy);
use Test::More;

my $node = start_node('unseen', store => 1, conf => 'client_min_messages = error');
my $is_stale = 'SELECT bool_and(is_stale) FROM metacan.refresh_status';

sql($node, q{SELECT metacan.register_release('} . hybrid_policy('first') . q{')});
load($node, generate_works(100, qw(--model-version first)));

# A subscription writes a corrected policy without taking a turn.  Here it does so once the facts are built.
my $gate = $node->background_psql('postgres');
my $refresher = $node->background_psql('postgres');
my $votes = 'SELECT count(*) FROM metacan.work_facts WHERE about_ca_topic_codex';
my $before = sql($node, $votes);

$gate->query_safe('BEGIN; LOCK metacan_store.top_works IN SHARE MODE');
$refresher->query_until(qr/begun/x, "\\echo begun\nCALL metacan.refresh(force => true);\n");
$node->poll_query_until('postgres', 'SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)') or die 'it never waited';
$gate->query_safe(q{UPDATE metacan_internal.registered_releases
                    SET definition = jsonb_set(definition, '{codex, about_ca_topic}', '0.01'); COMMIT});
$refresher->query_safe('SELECT');
$_->quit for $gate, $refresher;

is(sql($node, $is_stale), 't', 'a policy that changes during a refresh leaves the facts stale');
cmp_ok(sql($node, "CALL metacan.refresh(); $votes"), '>', $before, 'and the next one votes by the lower threshold');

# pg_restore --disable-triggers does this around the rows of each table.
for my $table (qw(works predictions))
{
	my $column = $table eq 'works' ? 'venue' : 'field';
	my $change = "UPDATE metacan_store.$table SET $column";
	my $shown = "CALL metacan.refresh(); SELECT DISTINCT $column FROM metacan.work_facts";

	sql($node, "ALTER TABLE metacan_store.$table DISABLE TRIGGER ALL; $change = 'Restored';
	            ALTER TABLE metacan_store.$table ENABLE TRIGGER ALL");
	is(sql($node, $is_stale), 't', "$table: a change while the triggers were off leaves the facts stale");
	is(sql($node, "$shown; $is_stale"), "Restored\nf", "$table: until a plain refresh");
	sql($node, "SET session_replication_role = replica; $change = 'Replicated'");
	is(sql($node, $shown), 'Replicated', "$table: after which a subscription's changes are noted again");
}

like(($node->psql('postgres', 'UPDATE metacan_store.predictions SET conflict_score = -1'))[2],
	qr/score_is_not_negative/x, 'a score that the facts would misplace is refused');

done_testing();

# An audit without groups is the case of one group: its plan, the sample that a seed draws, its later waves and its
# results are those of release 1.1.
use strict;
use warnings;

use MetacanTest qw(generate_works);
use Operations qw(load);
use Released qw(why_no_release start_released_node install_build);
use Test::More;

plan skip_all => why_no_release('1.1') if why_no_release('1.1');

my $node = start_released_node('designs', '1.1', store => 1);

sub sql
{
	my ($commands) = @_;

	return $node->safe_psql('postgres', "SET search_path = public, metacan; SET client_min_messages = error; $commands");
}

# Every aim, a head on which Codex abstains, a cohort, and draw_audit().  A verdict depends on the work alone.
load($node, generate_works(4000));
sql(<<'SQL');
SELECT save_cohort('recent', ARRAY(SELECT work_id FROM works WHERE year >= 2015));
CREATE TABLE designs AS SELECT row_number() OVER () AS number, * FROM (VALUES
    ('about_ca_topic', 'prevalence', NULL), ('metaresearch', 'precision', NULL), ('sts', 'prevalence', NULL),
    ('about_ca_topic', 'teachers', NULL), ('study_design', 'labels', NULL), ('domain', 'labels', 'recent'),
    ('genre', 'teachers', 'recent'), ('metaresearch', NULL, NULL)) AS d (head, aim, cohort);
CREATE VIEW plans AS
SELECT number, ordinality, part, name, label, stratum_size, sampled, assumed::real, width::real, note
FROM (SELECT * FROM designs WHERE aim IS NOT NULL OFFSET 0) AS d, plan_audit(head, 200, aim, cohort) WITH ORDINALITY;

CREATE PROCEDURE draw(prefix text) LANGUAGE sql AS $$
    SELECT start_audit(prefix || number, head, 80, aim, cohort, number) FROM designs WHERE aim IS NOT NULL;
    SELECT draw_audit(prefix || number, head, 20, number) FROM designs WHERE aim IS NULL;
$$;
CREATE PROCEDURE code(prefix text) LANGUAGE sql AS $$
    SELECT record_verdict(audit, work_id, CASE WHEN chance = 0 THEN 'unresolved'
                                               WHEN chance < 4 AND gemma IN ('yes', 'no') THEN 'yes'
                                               WHEN chance < 20 OR codex = 'abstain' THEN gemma ELSE codex END)
    FROM audit_verdicts, mod(substr(work_id, 2)::bigint, 47) AS chance
    WHERE audit ^@ prefix AND status = 'pending' AND chance <> 46;
$$;
CALL draw('coded ');
CALL code('coded ');
CALL draw('extended ');
SELECT extend_audit('extended ' || number, 40) FROM designs;
SQL

sub samples
{
	my ($prefix) = @_;

	return sql(<<"SQL");
SELECT right(audit, 1), wave, queue_position, work_id, stratum, stratum_size, weight, codex, gemma
FROM audit_verdicts JOIN (SELECT audit_id, audit FROM metacan_store.audits) AS a USING (audit)
JOIN (SELECT audit_id, work_id, queue_position FROM metacan_store.audit_works) AS w USING (audit_id, work_id)
WHERE audit ^@ '$prefix' ORDER BY 1, 2, 3
SQL
}

# Every digit of every row, but for each label's precision and recall, which 1.1 did not have.
sub results
{
	my ($prefix) = @_;

	return sql(<<"SQL");
SELECT number, group_by, r.*
FROM designs, unnest('{NULL, period, lang}'::text[]) AS group_by,
     audit_results('$prefix' || number, group_by) WITH ORDINALITY AS r
WHERE r.label IS NULL OR r.measure = 'share' ORDER BY number, group_by, r.ordinality
SQL
}

# A rounding error in a stratum of one work had 1.1 plan an interval from -1 to 1 for this row.
my $mended = q{number = 6 AND name = 'accuracy_difference'};
my $all_plans = "SELECT * FROM plans WHERE NOT ($mended) ORDER BY number, ordinality";
my %released = (
	plans => sql($all_plans),
	first_waves => samples('coded '),
	both_waves => samples('extended '),
	results => results('coded '));
cmp_ok(scalar(() = $released{results} =~ /\d[.]\d{15}/gx), '>', 1000, 'release 1.1 gives many figures');

install_build($node, 'current');
sql('ALTER EXTENSION metacan UPDATE; CALL setup()');
is(sql($all_plans), $released{plans}, 'a view on plan_audit() survives the upgrade, and has the same plans');
cmp_ok(sql("SELECT width FROM plans WHERE $mended"), '<', 0.02, 'but for one that is mended');
is(results('coded '), $released{results}, 'the audits of 1.1 have the same results');
is(sql(q{SELECT count(*) FROM metacan_store.audits JOIN metacan_store.cohorts USING (cohort) WHERE cohort_works = works}),
	4, 'those of a cohort know how many works it had');
like(sql(q{SELECT describe_audit('coded 1')}), qr/The[ ]estimated[ ]prevalence/x, 'and they can be described');

sql(q{CALL draw('new '); CALL code('new ')});
is(samples('new '), $released{first_waves}, 'a seed draws the same samples');
is(results('new '), $released{results}, 'which give the same results');

sql(q{SELECT extend_audit(prefix || number, 40) FROM designs, unnest(ARRAY['coded ', 'new ']) AS prefix});
is(samples('coded '), $released{both_waves}, 'an audit of 1.1 grows as it would have');
is(samples('new '), $released{both_waves}, 'and so does a new one');

done_testing();

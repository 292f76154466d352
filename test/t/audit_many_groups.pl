# The most groups that a cohort can have, with awkward names, through every aim and through a coder's form and sheet.
use strict;
use warnings;

use IO::Uncompress::Unzip qw(unzip);
use MetacanTest qw(start_node generate_works load_works);
use Operations qw(sql run_in);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('groups', store => 1);

# Each name has the word "secret", and some look like the name of a stratum or are as long as a name can be.
load_works($node, generate_works(4000));
sql($node, <<'SQL');
SELECT metacan.save_cohort('fifty', array_agg(work_id), groups => array_agg(
    number || ' secret' || (ARRAY['', ': agreement', E'\n"%s" ', ': ', repeat(U&'\00E9', 490)])[1 + number % 5]))
FROM (SELECT work_id, row_number() OVER (ORDER BY work_id) % 50 AS number FROM metacan.works) AS w;
CREATE TABLE designs (audit, head, aim, budget) AS VALUES
    ('prevalence', 'study_design=observational', 'prevalence', 600), ('precision', 'about_ca_topic', 'precision', 600),
    ('teachers', 'genre', 'teachers', 600), ('labels', 'study_design', 'labels', 600),
    ('capped', 'study_design', 'labels', 3000);
SELECT metacan.start_audit(audit, head, budget, aim, 'fifty', seed => 1) FROM designs;
SQL

is( sql(
		$node, q{
		SELECT count(*), min(works), max(works)
		FROM (SELECT count(*) AS works FROM metacan.audit_verdicts AS v
		      JOIN metacan.cohort_works AS c USING (work_id, group_name)
		      WHERE audit IN ('prevalence', 'precision', 'labels') GROUP BY audit, group_name) AS t}),
	'150|12|12',
	'a budget of 600 gives each group 12 of its own works');
is(sql($node, q{SELECT count(*) FROM metacan.plan_audit('study_design', 3000, NULL, 'fifty') WHERE part = 'stratum'}),
	400, 'labels are merged until there are no more strata than fit');

sql($node, q{SELECT metacan.assign_audit('prevalence', '{ada, ben}'), metacan.extend_audit('prevalence', 100)});
for my $command (qw(form sheet))
{
	my $file = PostgreSQL::Test::Utils::tempdir() . '/ada.' . ($command eq 'form' ? 'html' : 'xlsx');
	my $contents = '';

	# A sheet is a zip archive, of which this reads every member.  A form passes through unchanged.
	run_in($node, 'metacan-audit', $command, qw(prevalence --coder ada -o), $file);
	unzip($file, \$contents, MultiStream => 1, Transparent => 1);
	like($contents, qr/W\d{10}/x, "a coder's $command has works");
	unlike($contents, qr/secret|fifty/x, 'and names no group or cohort');
}

# Some works stay pending, and some are unresolved, so that some groups are thin and some strata have no verdict.
sql($node, <<'SQL');
SELECT metacan_store.add_audit_entry(audit, work_id, CASE WHEN chance = 0 THEN 'unresolved'
                                                          WHEN chance < 12 OR codex = 'abstain' THEN gemma ELSE codex END,
                                     false, coalesce(coder, 'ada'))
FROM metacan.audit_verdicts JOIN (SELECT audit, audit_id FROM metacan_store.audits) AS a USING (audit)
LEFT JOIN metacan_store.audit_assignments USING (audit_id, work_id), mod(substr(work_id, 2)::bigint, 23) AS chance
WHERE audit <> 'capped' AND chance <> 22;
SQL
is( sql(
		$node, q{
		SELECT count(estimate) > 2000, count(*) - count(estimate) > 200,
		       count(*) FILTER (WHERE low > estimate OR estimate > high OR se < 0 OR 'NaN' IN (estimate, se, low, high)
		                           OR 'Infinity' IN (estimate, se, low, high)
		                           OR low < CASE WHEN measure ~ 'difference|trend' THEN -1 ELSE 0 END
		                           OR (high > 1 AND measure NOT IN ('total', 'ratio'))
		                           OR (num_nulls(estimate, se, low, high) > 0 AND note ^@ 'describes'))
		FROM (SELECT measure, estimate, se, low, high, note
		      FROM designs, unnest('{NULL, group}'::text[]) AS group_by, metacan.audit_results(audit, group_by)
		      UNION ALL
		      SELECT measure, estimate, se, low, high, note
		      FROM (SELECT * FROM designs WHERE aim <> 'teachers' OFFSET 0) AS d, metacan.audit_contrasts(audit)) AS f}),
	't|t|0',
	'every figure is in order and in range, or else has a note');
is(sql($node, q{SELECT count(metacan.describe_audit(audit, 'fr')) FROM designs}), 5, 'and each audit can be described');

done_testing();

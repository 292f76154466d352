# metacan-export --view finds a view by its name alone, and writes the rows that the role may read.
use strict;
use warnings;

use MetacanTest qw(start_node generate_works);
use Operations qw(new_database sql run_in output_of load);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('views', store => 1);
my $folder = PostgreSQL::Test::Utils::tempdir();
my @as_reader = qw(metacan-export --username=reader);

sub rows_of
{
	my @arguments = @_;

	return output_of($node, @as_reader, @arguments) =~ s/\A\xEF\xBB\xBF//rx;
}

load($node, generate_works(200));
sql($node, q{
	CREATE ROLE reader LOGIN; CALL metacan.grant_access('reader', 'reader');
	SELECT metacan.ingest('[{"id": "W1", "year": 2001}, {"id": "W2", "year": 2002}, {"id": "W3"}]');
	SELECT metacan.save_cohort('it''s', '{W1, W3}'), metacan.save_cohort('other', '{W2}');
	SELECT FROM metacan.draw_audit('first', 'about_ca_topic', 2, 1);

	CREATE SCHEMA "Lab 1"; GRANT USAGE ON SCHEMA "Lab 1" TO reader;
	CREATE VIEW "Lab 1"."a; DROP TABLE ""x""" AS SELECT 1 AS n;
	CREATE VIEW years AS SELECT work_id, year FROM metacan.works WHERE length(work_id) = 2 ORDER BY 1 DESC;
	CREATE VIEW "Years" AS SELECT 'capital' AS name;
	CREATE VIEW loads AS SELECT 'my own' AS name;
	CREATE TABLE lone AS SELECT unnest('{a, NULL, ""}'::text[]) AS cell;
	CREATE FUNCTION on_the_path() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM lone';
	CREATE VIEW called AS SELECT on_the_path(), '' AS empty, NULL AS missing;
	CREATE TABLE shared AS VALUES ('reader'), ('somebody');
	ALTER TABLE shared ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON shared USING (column1 = current_user);
	CREATE SEQUENCE counter; GRANT USAGE ON counter TO reader; CREATE VIEW writing AS SELECT nextval('counter');
	CREATE VIEW failing AS SELECT 1 / (2000 - n) FROM generate_series(1, 2000) AS n;
	CREATE TABLE bare ();
	GRANT SELECT ON ALL TABLES IN SCHEMA public, "Lab 1" TO reader;
	CREATE TABLE secret AS SELECT 1});

my $years = qq{work_id,year\n"W3",\n"W2",2002\n"W1",2001\n};
is(rows_of("--view=$_"), $years, "a view keeps its order, as $_") for qw(years YEARS public.years "public"."years");
is(rows_of("--view=$_"), qq{name\n"capital"\n}, "a name's own spelling comes first, as $_") for qw(Years "Years");
is(rows_of("--view=$_"), "n\n1\n", "any name is a name, as $_")
  for 'Lab 1.a; DROP TABLE "x"', '"Lab 1"."a; DROP TABLE ""x"""';
is(rows_of('--view=loads'), qq{name\n"my own"\n}, 'the search_path comes before metacan');
like(rows_of('--view=metacan.loads'), qr/\Aload_id,.*\n1,/x, 'whose views are still there');
is(rows_of('--view=called'), qq{on_the_path,empty,missing\n3,"",\n}, 'a view runs on the role\'s path');
is(rows_of('--view=lone'), qq{cell\n"a"\n""\n""\n}, 'a row with one NULL is not a blank line');
is(rows_of('--view=shared'), qq{column1\n"reader"\n}, 'row security applies');

is(rows_of('--view=years', "--cohort=it's"), $years =~ s/"W2".*\n//rx, 'a cohort chooses rows by work_id');
is_deeply([ sort(rows_of('--view=cohort_works', "--cohort=it's") =~ /^"(.*?)","(W\d)"/mgx) ],
	[ qw(W1 W3), ("it's") x 2 ], 'or by its name');
is(scalar(() = rows_of('--view=audit_verdicts', '--audit=first') =~ /^"first"/mgx),
	sql($node, 'SELECT sampled FROM metacan.audit_progress'), 'and so does an audit');
is((run_in($node, @as_reader, '--view=years'))[2], "3 rows exported as csv\n", 'the rows are counted');

sql($node, q{SELECT metacan.delete_works('{W3}')});
like((run_in($node, @as_reader, '--view=cohort_works', "--cohort=it's"))[2], qr/warning:.*no[ ]longer[ ]matches/x,
	'a cohort that has changed earns a warning');

my $plain = new_database($node, 'plain');
sql($plain, 'CREATE VIEW one AS SELECT 1 AS n');
is(output_of($plain, qw(metacan-export --view=one)), "\xEF\xBB\xBFn\n1\n", 'a database needs no store');
is(output_of($plain, qw(metacan-export --view=one -o), "$folder/one.xlsx"), '', 'even for a workbook');
unlink "$folder/one.xlsx";

for my $failure (
	[ 1, qr/view[ ]"none"[ ]does[ ]not[ ]exist/x, '--view=none' ],
	[ 1, qr/does[ ]not[ ]exist/x, '--view=years WHERE year = 2001' ],
	[ 1, qr/does[ ]not[ ]exist/x, '--view=(SELECT 1) AS one' ],
	[ 1, qr/does[ ]not[ ]exist/x, '--view=drop_audit', '--audit=first' ],
	[ 1, qr/permission[ ]denied/x, '--view=secret' ],
	[ 1, qr/permission[ ]denied/x, '--view=metacan_store.works' ],
	[ 1, qr/read-only[ ]transaction/x, '--view=writing' ],
	[ 1, qr/division[ ]by[ ]zero/x, '--view=failing' ],
	[ 1, qr/has[ ]no[ ]columns/x, '--view=bare' ],
	[ 1, qr/cohort[ ]"none"[ ]does[ ]not[ ]exist/x, '--view=cohort_works', '--cohort=none' ],
	[ 1, qr/audit[ ]"none"[ ]does[ ]not[ ]exist/x, '--view=audit_verdicts', '--audit=none' ],
	[ 1, qr/no[ ]column[ ]"cohort"/x, '--view=lone', '--cohort=other' ],
	[ 1, qr/no[ ]column[ ]"audit"/x, '--view=years', '--audit=first' ],
	[ 1, qr/results[ ]of[ ]one[ ]audit/x, '--view=audit_results' ],
	[ 2, qr/--audit[ ]needs[ ]a[ ]view/x, '--audit=first' ],
	[ 2, qr/not[ ]both/x, '--view=years', '--audit=first', '--cohort=other' ],
	[ 2, qr/--release[ ]does[ ]not[ ]apply/x, '--view=years', '--release=other' ],
	[ 2, qr/csv[ ]or[ ]xlsx/x, '--view=years', '--format=ris' ],
	[ 2, qr/"Parquet"[ ]in[ ]the[ ]manual/x, '--view=years', '--output=years.parquet' ])
{
	my ($expected, $message, @arguments) = @{$failure};
	my ($status, undef, $stderr) = run_in($node, @as_reader, '-o', "$folder/rows", @arguments);

	like(($status >> 8) . " $stderr", qr/\A$expected[ ].*$message/sx, "refused: @arguments");
}
is_deeply([ glob "$folder/*" ], [], 'no failure left a file');

done_testing();

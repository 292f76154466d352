# The verdicts that 1.1 stored stand as they did, and the files that its form saved still import.
use strict;
use warnings;

use AuditForms qw(run_audit form_contents events_file);
use IO::Uncompress::Gunzip qw(gunzip);
use JSON::PP;
use LoaderTest qw(save_file);
use MetacanTest qw(start_node);
use Operations qw(new_database sql restore_errors);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_node('audit_from_1_1');
my $store = new_database($node, 'old');
sql($node, join q{}, map { "CREATE ROLE $_ LOGIN;" } qw(metacan_owner analyst etl ada bo researcher lead));
gunzip('test/data/store-2.sql.gz', \my $dump) or BAIL_OUT('the dump of a 1.1 store is missing');
is(restore_errors($store, $dump), q{}, 'a dump of 1.1 restores');

# These are rows that 1.1 could store, and whose times do not give their order.
my ($ruled, $erased, $late) = qw(W5613355895 W8100505305 W3901381717);
sql($store, <<~"SQL");
	INSERT INTO metacan_store.audit_entries (audit_id, work_id, is_adjudication, coder, verdict, note, decided_at,
	                                         recorded_by, recorded_at)
	SELECT audit_id, e.work, e.ruling, e.coder, e.verdict, e.note, e.decided::timestamptz, 'etl', '2030-01-01'
	FROM metacan_store.audits,
	     (VALUES ('$late', false, 'di', 'yes', NULL, '2099-01-01'), ('$late', false, 'di', 'no', NULL, NULL),
	             ('$late', false, 'di', 'yes', NULL, NULL), ('$late', false, 'di', 'no', NULL, NULL),
	             ('$erased', false, 'di', 'yes', 'Erased.', '2020-01-01'), ('$erased', false, 'di', NULL, NULL, '2020-01-02'),
	             ('$ruled', true, 'di', 'yes', NULL, '2099-01-01'), ('$ruled', true, 'ed', 'no', NULL, NULL))
	         AS e (work, ruling, coder, verdict, note, decided)
	WHERE audit = 'waves'
	SQL

my $verdicts = <<~'SQL';
	SELECT audit, entry, work_id, verdict, is_adjudication, is_superseded, recorded_by, recorded_at, coder, note, decided_at
	FROM metacan.audit_history ORDER BY entry;
	SELECT audit, work_id, status, verdict, coder_verdicts FROM metacan.audit_verdicts ORDER BY 1, 2
	SQL
my $before = sql($store, $verdicts);
sql($store, q{SET client_min_messages = warning; CALL metacan.setup('metacan_owner');
	CALL metacan.grant_access('lead', 'loader')});
is(sql($store, $verdicts), $before, 'its history and its verdicts are unchanged');
is(sql($store, "SELECT metacan_store.standing_answer(audit_id, '$erased', 'di', false) FROM metacan_store.audits WHERE audit = 'waves'"),
	'(,)', 'a verdict that was undone, and a note that was erased, stay so');

sub imported
{
	my @files = @_;
	my ($status, $stdout, $stderr) = run_audit($store, 'import', @files);

	return "$status $stderr$stdout" =~ s{\S+[.]json:[ ]}{}grx =~ s/;[ ]\d+[ ]left\n\z//rx;
}

sub verdicts_on
{
	my @works = @_;
	return sql($store, join q{;},
		map { "SELECT coder_verdicts FROM metacan.audit_verdicts WHERE audit = 'waves' AND work_id = '$_'" } @works);
}

# The expected values are what 1.1 made of this file, whose earlier part the store has.
my $frozen = 'test/data/verdicts-1.json';
is(imported($frozen), '0 audit "waves", coder "ada": 2 recorded, 1 undone, 6 unchanged', 'a file of 1.1 imports');
is(verdicts_on(qw(W1125936102 W2276401060 W3050444096)), "ada: yes; bo: no\nada: no\nbo: no",
	'with its correction, its note and its undo');
is(imported($frozen), '0 audit "waves", coder "ada": 0 recorded, 9 unchanged', 'and again, to no effect');

my $ada = form_contents($store, qw(waves --coder ada));
is(imported(events_file($ada, @{ $ada->{events} })) =~ s/\d+[ ]unchanged/all unchanged/rx,
	'0 audit "waves", coder "ada": 0 recorded, all unchanged', 'a new form saves those answers as the same events');

# old_file([WORK, VERDICT, SECOND, NOTE], ...)
my $files = 0;
sub old_file
{
	my @answers = @_;
	my @times = map { sprintf '2031-01-01T00:00:%02d.000Z', $_->[2] } @answers;

	return save_file('old-' . ++$files . '.json', encode_json({
		%{ decode_json(slurp_file($frozen)) }, saved_at => $times[-1],
		verdicts => [ map { { work_id => $answers[$_][0], verdict => $answers[$_][1], note => $answers[$_][3] // q{},
			decided_at => $times[$_] } } 0 .. $#answers ] }));
}

my ($first, $next) = qw(W5088737290 W1939412961);
my $had = verdicts_on($first, $next);
like(imported(old_file([ $first, undef, 1, 'Only a note.' ], [ $next, undef, 2 ])),
	qr/\A0[ ].*verdict[ ]on[ ]$next,[ ]$first[ ]stands/sx, 'a second device of 1.1 with a note and an undo gets a warning');
is(verdicts_on($first, $next), $had, 'and takes back nothing of the first device\'s');

my @earlier = ([ $first, 'yes', 10 ], [ $next, 'no', 11 ]);
imported(old_file($earlier[0], [ $next, undef, 12 ]), old_file(@earlier));
unlike(verdicts_on($next), qr/ada/x, 'an undo counts though its file is named before the one with the verdict');
like(imported(old_file([ $first, 'no', 5 ])), qr/\A0[ ].*1[ ]recorded/sx, 'an older file is not refused');
like(verdicts_on($first), qr/ada:[ ]yes/x, 'and the later verdict stands');

my @unused = grep { !/$first|$next/x } map { $_->{work_id} } @{ $ada->{works} };
my ($one, $two) = @unused;
my $standing = <<~"SQL";
	SELECT string_agg(verdict, ' ' ORDER BY work_id = '$two') FROM metacan.audit_history
	WHERE audit = 'waves' AND coder = 'ada' AND work_id IN ('$one', '$two') AND NOT is_superseded
	SQL

# Returns Ada's verdicts on those two works, when these files are all that is known of her.
sub after_importing
{
	my @paths = @_;

	sql($store, q{DELETE FROM metacan_store.audit_entries WHERE coder = 'ada'});
	imported($_) for @paths;
	return sql($store, $standing);
}

my $coded = old_file([ $one, 'yes', 20 ], [ $two, 'no', 21 ]);
my $undone = old_file([ $one, 'yes', 20 ], [ $two, undef, 40 ]);
is(after_importing($coded, $undone, $coded), 'yes', 'an undo withdraws a verdict that was imported before it');
is(after_importing($undone, $coded, $undone), 'yes', 'and one that was imported after it, when its file comes again');
is(imported($undone), '0 audit "waves", coder "ada": 0 recorded, 2 unchanged', 'once');

my $laptop = old_file([ $one, 'yes', 30 ], [ $two, 'yes', 31 ]);
is(after_importing($coded, $laptop, $undone), 'yes yes', 'it leaves the verdict that another device gave meanwhile');
is(after_importing(old_file([ $two, 'yes', 31 ]), $undone, $undone), 'yes yes', 'also when it is imported twice');

done_testing();

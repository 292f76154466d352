# Importing sheets that were saved as CSV.  test/oracle/test_audit_sheet.py has the workbook, and LibreOffice.
use strict;
use warnings;
use utf8;

use AuditForms qw(audit_node run_audit form_contents event events_file);
use Encode qw(encode encode_utf8 decode_utf8);
use JSON::PP;
use LoaderTest qw(save_file);
use Operations qw(sql);
use Test::More;

my $node = audit_node();
my @header = qw(Title Verdict Note OpenAlex Import);
my $files = 0;

# The rows of a new sheet, under that header.
sub sheet
{
	my ($audit, $coder, $is_ruling) = @_;
	my $contents = sql($node, encode_utf8(sprintf
		"SET client_min_messages = error; SELECT contents FROM metacan_store.audit_sheet('%s', '%s', %s, 'fr')",
		$audit, $coder, $is_ruling ? 'true' : 'false'));

	return map { [ "Étude, \"$_->{title}\";\n2", map { $_ // q{} } @{$_}{qw(verdict note work_id key)} ] }
	  @{ decode_json($contents)->{works} };
}

# filled(ROW, VERDICT, NOTE)
sub filled
{
	my ($row, $verdict, $note) = @_;
	return [ $row->[0], $verdict, $note // $row->[2], @{$row}[ 3, 4 ] ];
}

sub csv
{
	my ($separator, @rows) = @_;
	return join q{}, map { join($separator, map { /[\n"$separator]/x ? q{"} . s/"/""/grx . q{"} : $_ } @{$_}) . "\r\n" } @rows;
}

sub imported
{
	my ($bytes, @options) = @_;
	my ($status, $stdout, $stderr) = run_audit($node, 'import', @options, save_file('sheet-' . ++$files . '.csv', $bytes));

	return decode_utf8("$status $stderr$stdout") =~ s{\S+[.]csv:[ ]}{}grx;
}

sub import_rows
{
	my @rows = @_;
	return imported(encode_utf8(csv(q{,}, ['A question?'], \@header, @rows)));
}

sub standing
{
	return decode_utf8(sql($node, <<~'SQL'));
		SELECT string_agg(coalesce(verdict, note), '|' ORDER BY queue_position, verdict)
		FROM metacan.audit_history JOIN metacan_store.audits USING (audit)
		JOIN metacan_store.audit_works USING (audit_id, work_id) WHERE NOT is_superseded
		SQL
}

sub forget
{
	return sql($node, 'DELETE FROM metacan_store.audit_entries');
}

sql($node, encode_utf8(q{SELECT metacan.draw_audit('meta', 'metaresearch', 2, 1), metacan.assign_audit('meta', '{Zoé}')}));
my @blank = sheet('meta', 'Zoé');
my $note = "=1+1; \"déjà\" vu,\nl’an passé";
my @rows = (filled($blank[0], 'Oui', $note), filled($blank[1], ' no '), filled($blank[2], 'Impossible de juger'),
	filled($blank[3], 'Y'), @blank[ 4, 5 ]);
my $line = qq{0 audit "meta", coder "Zoé": 5 recorded; 2 left\n};
my $plain = csv(q{,}, ['A question?'], \@header, @rows);

for my $case (
	[ 'Google Sheets', encode_utf8($plain =~ s/\r\n\z//rx) ],
	[ 'CSV UTF-8 from a French Excel', encode_utf8("\x{FEFF}" . csv(q{;}, \@header, @rows, ([ (q{}) x 5 ]) x 3)) ],
	[ 'its plain CSV', encode('cp1252', csv(q{;}, \@header, @rows)), '--encoding=WINDOWS-1252' ],
	[ 'Unicode Text', encode('UTF-16', csv("\t", \@header, @rows)), '--encoding=UTF-16' ],
	[ 'a sort that took the header along', encode_utf8(csv(q{,}, @rows[ 3, 0 ], \@header, ['A question?'], @rows[ 5, 2, 1, 4 ])) ],
	[ 'a filter', encode_utf8(csv(q{,}, \@header, @rows[ 0 .. 3 ])) ],
	[ 'moved and added columns', encode_utf8(csv(q{,}, map { [ 'Mine', reverse @{$_} ] } [ map { uc } @header ], @rows)) ],
	[ 'a row that was copied', encode_utf8(csv(q{,}, \@header, @rows, $blank[0])) ])
{
	my ($name, @arguments) = @{$case};

	forget();
	is(imported(@arguments) . standing(), "${line}yes|$note|no|unresolved|yes", $name);
}
is(imported(encode_utf8($plain)), qq{0 audit "meta", coder "Zoé": 0 recorded, 5 unchanged; 2 left\n}, 'a repeat adds nothing');

is(import_rows(@blank) . standing(), qq{0 audit "meta", coder "Zoé": 0 recorded; 2 left\nyes|$note|no|unresolved|yes},
	'an empty cell is no answer');
like(import_rows(filled($blank[1], 'yes')), qr/corrects[ ]what[ ]another[ ]copy.*$blank[1][3].*1[ ]recorded/sx,
	'a cell that was changed after an import is a correction');
like(imported(encode_utf8($plain)) . standing(), qr/$blank[1][3]\shas[ ]been[ ]changed.*passé\|yes\|/sx,
	'which the earlier copy does not undo');

my @again = sheet('meta', 'Zoé');
is_deeply([ @{ $again[0] }[ 1, 2 ] ], [ 'Oui', $note ], 'a new sheet has what stands');
my $form = form_contents($node, 'meta', '--coder', encode_utf8('Zoé'));
run_audit($node, 'import', events_file($form, event($blank[0][3], 0, verdict => 'no', replaces => $form->{events})));
import_rows(filled($again[0], 'Oui', $note =~ s/\n/\r\n/rx), filled($again[1], 'Non'), @again[ 2 .. 5 ]);
is(standing(), "no|$note|no|unresolved|yes", 'only its changed cells are answers, so a correction from a form stands');

# A coder sends the sheet three times, with one more row filled each time, and changes their mind on the first row.
my @copies = (
	[ filled($blank[0], 'yes', 'Sure.'), @blank[ 1 .. 5 ] ],
	[ filled($blank[0], 'no', 'Unsure.'), $rows[1], @blank[ 2 .. 5 ] ],
	[ filled($blank[0], 'yes', 'Sure.'), @rows[ 1, 2 ], @blank[ 3 .. 5 ] ]);
for my $order (qw(01 10 012 021 102 120 201 210))
{
	forget();
	import_rows(@{ $copies[$_] }) for split(//x, $order), 0;
	is(standing(), $order =~ /2/x ? 'yes|Sure.|no|unresolved' : 'no|Unsure.|no', "the fullest of the copies $order stands");
}

forget();
like(imported(encode('cp1252', csv(q{;}, \@header, @rows[ 1 .. 3 ]))), qr/\A0[ ].*3[ ]recorded/x,
	'the encoding of the titles does not matter');
like(import_rows($rows[1], [ 'Total', '4' ]), qr/\A0[ ].*row[ ]4[ ]has[ ]a[ ]verdict[ ]or[ ]a[ ]note[ ]but[ ]no[ ]work/x,
	'a row that is no work\'s is named');

forget();
for my $case (
	[ 'the note in row 3 would be garbled', encode('cp1252', $plain) ],
	[ 'the note in row 3 would be garbled', encode_utf8($plain), '--encoding=WINDOWS-1252' ],
	[ 'pass --encoding UTF-16', encode('UTF-16', $plain) ],
	[ q{invalid verdict 'maybe' in row 2, 'no?' in row 4}, encode_utf8(csv(q{,}, \@header, filled($blank[0], 'maybe'), $rows[1], filled($blank[2], 'no?'))) ],
	[ 'rows 2 and 3 give work', encode_utf8(csv(q{,}, \@header, $rows[0], filled($blank[0], 'no'))) ],
	[ 'sorted or moved without the others', encode_utf8(csv(q{,}, \@header, [ @{ $rows[0] }[ 0 .. 3 ], $rows[1][4] ])) ],
	[ 'in row 2, the cell under "Import" is missing', encode_utf8(csv(q{,}, \@header, [ @{ $rows[0] }[ 0 .. 3 ] ])) ],
	[ 'the column "Verdict" twice', encode_utf8(csv(q{,}, [ @header, 'verdict' ], @rows)) ],
	[ 'ends inside a quoted cell', encode_utf8($plain . '"Cut') ],
	[ 'more than 200000 rows', "Verdict,Note,Import\n" . "no\n" x 200_001 ],
	[ 'has no row with a work', encode_utf8(csv(q{,}, \@header)) ],
	[ 'save its first tab as CSV', "PK\3\4\0\0" ],
	[ 'an audit, which is not in this database', encode_utf8($plain =~ s/[0-9a-f]{8}-/00000000-/grx) ])
{
	my ($message, @arguments) = @{$case};
	like(imported(@arguments) . standing(), qr/\A1[ ].*\Q$message\E.*\n\z/sx, "refused: $message");
}

sql($node, q{SELECT metacan.start_audit('design', 'study_design', 200)});
my ($ada, $ben) = map { (sheet('design', $_))[0] } qw(ada ben);
like(import_rows(filled($ada, 'Méta-analyse'), filled($ben, 'RANDOMIZED_TRIAL')), qr/"ada":[ ]1[ ]recorded.*"ben":[ ]1[ ]recorded/sx,
	'rows that were pasted together are each their coder\'s');
import_rows(filled(sheet('design', 'cy', 1), 'meta analyse'));
is(sql($node, q{SELECT status, verdict, coder_verdicts FROM metacan.audit_verdicts WHERE verdict IS NOT NULL}),
	'adjudicated|meta_analysis|ada: meta_analysis; ben: randomized_trial', 'a label may have any of its names, in a ruling too');

done_testing();

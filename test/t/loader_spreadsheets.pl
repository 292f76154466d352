# A CSV export gives the same works however a spreadsheet saved it again.
use strict;
use warnings;

use Encode qw(decode encode);
use LoaderTest qw(save_file generated_text empty_store load digest);
use MetacanTest qw(start_node);
use Test::More;

my $node = start_node('spreadsheets', store => 1);
my $export = generated_text(200, '--gaps', '--shape', 'csv');

my @table = ([]);
while ($export =~ /\G(?:"((?:[^"]++|"")*+)"|([^,\n]*))([,\n])/gc)
{
	my ($quoted, $bare, $end) = ($1, $2, $3);

	push @{ $table[-1] }, defined $quoted ? $quoted =~ s/""/"/gr : $bare;
	push @table, [] if $end eq "\n";
}
pop @table;

sub quote_cell
{
	my ($cell, $separator) = @_;

	return $cell =~ /["\r\n$separator]/ ? '"' . $cell =~ s/"/""/gr . '"' : $cell;
}

sub write_csv
{
	my ($separator, $newline, @rows) = @_;

	return join '', map {
		join($separator, map { quote_cell($_, $separator) } @{$_}) . $newline
	} @rows;
}

sub in_french
{
	my ($cell) = @_;

	return { true => 'VRAI', false => 'FAUX' }->{$cell} // $cell =~ s/^(\d)[.]([\de-]+)$/$1,\U$2/r;
}

sub with_cells
{
	my ($change) = @_;

	return map { [ map { $change->($_) } @{$_} ] } @table;
}

sub result_of
{
	my ($bytes, $expression, @options) = @_;

	empty_store($node);
	my ($status, undef, $stderr) = load($node, @options, save_file('sheet.txt', $bytes));
	return $status == 0 ? digest($node, $expression) : $stderr;
}

my ($header, @rows) = @table;
my $clean = result_of($export);
like($clean, qr/^200\|/, 'the export loads');

my %saved = (
	'a BOM and CRLF' => "\xEF\xBB\xBF" . write_csv(',', "\r\n", @table),
	'CR alone' => write_csv(',', "\r", @table),
	'tabs' => write_csv("\t", "\n", @table),
	'a space after each comma' => write_csv(', ', "\n", @table),
	'French' => write_csv(';', "\r\n", with_cells(\&in_french)),
	'TRUE and FALSE' => write_csv(',', "\n", with_cells(sub { $_[0] =~ s/^(true|false)$/\U$1/r })),
	'lower-case ids' => write_csv(',', "\n", with_cells(sub { $_[0] =~ s/^W(\d+)$/w$1/r })),
	'reversed columns' => write_csv(',', "\n", map { [ reverse @{$_} ] } @table),
	'header case' => write_csv(',', "\n", [ map { uc tr/_/ /r } @{$header} ], @rows),
	'empty rows and columns' =>
	  write_csv(',', "\n", map { ([ @{$_}, '', '' ], [], [ ('') x 36 ]) } @table),
	'title rows' => write_csv(';', "\n", ['sep=;'], [ 'id', 'and more, for 2026' ], [], @table),
	'no last line break' => $export =~ s/\n\z//r,
	'two exports joined' => write_csv(',', "\n", $header, @rows[ 0 .. 99 ], $header, @rows[ 100 .. 199 ]));
is(result_of($saved{$_}), $clean, "$_: the same works") for sort keys %saved;

# Extra columns are kept, even under a name that a record uses for something else.
my $annotated = write_csv(',', "\n", [ @{$header}, 'My note', 'screen' ], map { [ @{$_}, '=1+1', 'in' ] } @rows);
is(result_of($annotated, q{record - 'My note' - 'screen_column'}), $clean, 'extra columns change nothing else');
is( $node->safe_psql(
		'postgres', q{SELECT DISTINCT r ->> 'My note', r ->> 'screen_column'
		FROM metacan.works, metacan.work_json(work_id) AS r}),
	'=1+1|in', 'and are kept');

# Text is kept byte for byte.
my $title = qq{ <i>\xC2\xA0"a" \\n \\ \xC2\x92,\r\nb; \xF0\x9F\x8D\x81 };
result_of(write_csv(',', "\n", [qw(id title cited_by)], [ 'W1', $title, "1\xC2\xA0234" ]));
is( $node->safe_psql('postgres', q{SELECT encode(convert_to(title, 'UTF8'), 'hex'), cited_by FROM metacan.works}),
	unpack('H*', $title) . '|1234', 'awkward text, and a count with thousands');

# Other encodings.
my $utf16 = encode('UTF-16', decode('UTF-8', $export));
like(result_of($utf16), qr/not UTF-8.*--encoding/, 'UTF-16 names the option');
is(result_of($utf16, undef, '--encoding', 'UTF-16'), $clean, 'and loads with it');
my $windows = "id,title\nW1,Qu\xE9bec\x92s\n";
like(result_of($windows), qr/line 2: the text is not UTF-8.*--encoding/, 'so does Windows-1252');
result_of($windows, undef, '--encoding', 'windows-1252');
is($node->safe_psql('postgres', q{SELECT title = U&'Qu\00E9bec\2019s' FROM metacan.works}), 't', 'which loads with it');
like(result_of($windows, undef, '--encoding', 'ASCII'), qr/line 2: the text is not ASCII, which --encoding names/, 'a wrong encoding is refused');

# What is ambiguous or damaged is refused.
my %refused = (
	qq{id,cited_by\nW1,"1,000"\n} => qr/line 2, work W1: "cited_by" is "1,000", expected a whole number/,
	qq{id,title,has_abstract\r\nW1,"a\nb",1\r\n\r\nW2,c,maybe\r\n} => qr/line 5, work W2: "has_abstract" is "maybe"/,
	qq{id,score_gpt\nW1,12%\n} => qr/"score_gpt" is "12%", expected a number/,
	qq{id,title,year\nW1,a, b,2000\n} => qr/the row has 4 cells, but the header has 3/,
	qq{id,title,year\nW1,a} => qr/the row has 2 cells, but the header has 3/,
	qq{id,title\nW1,"a} => qr/line 2: the file ends inside a quoted cell/,
	qq{id,title, title\nW1,a,b\n} => qr/the header has column "title" twice/,
	qq{id,title,Title\nW1,a,b\n} => qr/"title" and "Title" give the same thing twice/,
	qq{id,prediction_json\nW1,\{\n} => qr/in "prediction_json": bad JSON/,
	qq{id,title\nW1,a\0b\n} => qr/line 2: the row holds a NUL byte/,
	qq{W1,a\n} => qr/neither JSON nor CSV with a header that has "id"/);
like(result_of($_), $refused{$_}, "refused: $refused{$_}") for sort keys %refused;

done_testing();

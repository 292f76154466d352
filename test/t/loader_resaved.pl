# Records in the publisher's other shapes, or as another tool saved them, give the same works or say why not.
use strict;
use warnings;

use JSON::PP;
use LoaderTest qw(save_file generated_text empty_store load);
use MetacanTest qw(start_node);
use Test::More;

my $node = start_node('resaved', store => 1);
my $json = JSON::PP->new->utf8->canonical->allow_nonref;

# One work of each rare kind, and some of the usual one.
my @lines = split /\n/, generated_text(1200, '--gaps');
my @rare = ('"prediction":null', '"screen":{', '"retraction":{', '"direct_labels":[{', '"candidate_categories":["');
my %chosen = map { $_ => 1 } @lines[ 0 .. 4 ];
for my $mark (@rare)
{
	my ($line) = grep { index($_, $mark) >= 0 } @lines;

	$chosen{ $line // BAIL_OUT("no work has $mark") } = 1;
}
my @works = map { $json->decode($_) } sort keys %chosen;

sub sql
{
	my ($query) = @_;

	return $node->safe_psql('postgres', $query);
}

# Returns what the loader said, and the stored works.  Tools differ in which nulls they write.
sub outcome
{
	my (@texts) = @_;
	my $number = 0;

	empty_store($node);
	my (undef, $stdout, $stderr) = load($node, map { save_file('file' . $number++, $_) } @texts);
	return ($stderr . $stdout,
		sql('SELECT jsonb_strip_nulls(metacan.work_json(work_id)) FROM metacan.works ORDER BY work_id'));
}

sub as_json_lines
{
	my (@records) = @_;

	return join '', map { $json->encode($_) . "\n" } @records;
}

# A cell is made of a nested value by the given function.
sub as_csv
{
	my ($nested, $missing, @records) = @_;
	my %seen = map { $_ => 1 } map { keys %{$_} } @records;
	my @columns = sort keys %seen;
	my $cell = sub {
		my ($value) = @_;

		return $missing if !defined $value;
		return $value ? 'TRUE' : 'FALSE' if JSON::PP::is_bool($value);
		my $text = ref $value ? $nested->($value) : $value;
		utf8::encode($text) if !ref $value;
		return '"' . $text =~ s/"/""/gr . '"';
	};

	return join '', map { join(',', map { $cell->($_) } @{$_}) . "\n" } \@columns,
	  map { [ @{$_}{@columns} ] } @records;
}

sub flattened
{
	my ($object, $separator, $prefix) = @_;

	return map {
		ref $object->{$_} eq 'HASH'
		  ? flattened($object->{$_}, $separator, "$prefix$_$separator")
		  : ("$prefix$_" => $object->{$_})
	} keys %{$object};
}

sub each_work
{
	my ($change) = @_;

	return map { +{ $change->(%{$_}) } } @works;
}

sub flat_works
{
	my ($separator) = @_;

	return each_work(sub { flattened({@_}, $separator, '') });
}

# jsonlite's two ways: it boxes scalars and writes null as {}, or unboxes lists and leaves null out.
sub boxed
{
	my ($value) = @_;

	return {} if !defined $value;
	return { map { $_ => boxed($value->{$_}) } keys %{$value} } if ref $value eq 'HASH';
	return [ ref $value eq 'ARRAY' ? map { boxed($_) } @{$value} : $value ];
}

sub unboxed
{
	my ($value) = @_;

	return { map { $_ => unboxed($value->{$_}) } grep { defined $value->{$_} } keys %{$value} }
	  if ref $value eq 'HASH';
	return $value if ref $value ne 'ARRAY';
	return @{$value} == 1 && !ref $value->[0] ? $value->[0] : [ map { unboxed($_) } @{$value} ];
}

my $encode = sub { $json->encode($_[0]) };
my $braces = sub { '{' . join(',', @{ $_[0] }) . '}' };
my $python = sub { $json->encode($_[0]) =~ tr/"/'/r };
my (undef, $clean) = outcome(as_json_lines(@works));
is(scalar(() = $clean =~ /"model_version"/g), scalar(grep { $_->{prediction} } @works), 'the works load');

my %export_name = (prediction => 'prediction_json', direct_labels => 'labels_json', id => 'work_id');
my @metadata = each_work(sub { my %work = @_; delete $work{prediction}; %work });
my @blobs = map { +{ id => $_->{id}, %{ $_->{prediction} } } } grep { $_->{prediction} } @works;
my %same = (
	'JSON in cells' => [ as_csv($encode, '', @works) ],
	'JSON in strings, under the export\'s names' => [
		as_json_lines(
			each_work(
				sub {
					my %work = @_;
					map { $export_name{$_} // $_ => ref $work{$_} ? JSON::PP->new->allow_nonref->encode($work{$_}) : $work{$_} }
					  keys %work;
				}))
	],
	'dotted columns' => [ as_csv($encode, '', flat_works('.')) ],
	'dotted columns with NA' => [ as_csv($encode, 'NA', flat_works('.')) ],
	'keys joined by underscores' => [ as_json_lines(flat_works('_')) ],
	'boxed scalars' => [ as_json_lines(map { boxed($_) } @works) ],
	'unboxed lists and no nulls' => [ as_json_lines(map { unboxed($_) } @works) ],
	'the rebuild\'s predictions as CSV, first' => [ as_csv($braces, '', @blobs), as_json_lines(@metadata) ],
	'the same with spaces around labels' =>
	  [ as_csv($braces, '', map { +{ %{$_}, genre_codex => " $_->{genre_codex} " } } @blobs), as_json_lines(@metadata) ],
	'the same with Python\'s lists' => [ as_csv($python, '', @blobs), as_json_lines(@metadata) ],
	'the rebuild\'s predictions as JSON, last' => [ as_json_lines(@metadata), as_json_lines(@blobs) ],
	'an array of pages and records' => [ $encode->([ $works[0], map { +{ meta => {}, results => [$_] } } @works ]) ],
	'a screened page' => [
		$encode->({ results => [ each_work(sub { my %work = @_; (%{ delete $work{screen} // {} }, %work) }) ] })
	],
	'names in arrays, as on a recent page' => [
		as_json_lines(
			each_work(
				sub {
					my %work = @_;
					(%work, map { $_ => [ split /; /, $work{$_} ] } qw(ca_institutions funders keywords));
				}))
	]);
for my $name (sort keys %same)
{
	my ($said, $stored) = outcome(@{ $same{$name} });

	is($stored, $clean, "$name: the same works") or diag($said);
	unlike($said, qr/Unknown keys|rounded|but "id"/, "$name: all is understood");
}

# Each of these has what is said, and then what is stored.
my ($agreed) = grep { $_->{genre_consensus} } @blobs;
my $rounded = as_json_lines($agreed) =~ s/(\d[.][\de-]+)/sprintf '%.4f', $1/ger;
my @cases = (
	[ as_csv($python, '', @works), qr/single quote.*\n.*hint: Save the data as JSON Lines/, '' ],
	[ as_csv(sub { '' }, 'NA', flat_works('.')), qr/is null, expected an array\n.*JSON Lines/, '' ],
	[ '{"id": {"0": "W1", "1": "W2"}}', qr/a whole table as one object.*\n.*orient="records"/, '' ],
	[ '{"meta": {}, "results": {"id": ["W1"]}}', qr/line 1: this has no "id" .* no array "results"/, '' ],
	[ '[[{"id": "W1"}]]', qr/element 1: the record is an array.*\n.*jq add/, '' ],
	[ "id,work_id\n1,W1\n", qr/"id" is "1".*\n.*"work_id" will be the work's id/, '' ],
	[ '{"id": "W1", "title": 1984}', qr/"title" is a number.*\n.*read the column as text/, '' ],
	[ '{"id": "W1", "year": NaN}', qr/after key "year": JSON has no NaN/, '' ],
	[ "id,genre_scores_codex.0\nW1,0.5\n", qr/"genre_scores_codex.0" is one element of a list/, '' ],
	[ "id,prediction_json_x,prediction_json_y\nW1,{},{}\n", qr/"prediction_json_x" is a known name.*\n.*suffix off/, '' ],
	[ '{"id": "W1", "title.y": "T"}', qr/"title.y" is a known name with the suffix of a merge/, '' ],
	[ "id,year,note_x,score_y,weight_x\nW1,2000,a,b,c\n", qr/kept: note_x; score_y; weight_x$/,
		'{"id": "W1", "year": 2000, "note_x": "a", "score_y": "b", "weight_x": "c"}' ],
	[ '{"id": "W1", "work_id": "W2"}', qr/"id" and "work_id" give the same thing twice/, '' ],
	[ '{"id": "W1", "ca_aff": true, "routes": {"ca_aff": false}}', qr/give the same thing twice/, '' ],
	[ "id,prediction_status,prediction_json\nW1,s,", qr/"prediction_json" is empty, but.*\n.*cut off/, '' ],
	[ as_json_lines(unboxed({ %{$agreed}, genre_consensus => undef })), qr/key "genre_consensus" is missing/, '' ],
	[ $rounded, qr/warning: .*scores have been rounded/, qr/"model_version"/ ],
	[ "id,title\nW1,Cu", qr/warning: .*last row has no line break/, '{"id": "W1", "title": "Cu"}' ],
	[ "id,genre_codex\nW1,review\n", qr/warning: .*came without its scores/, '{"id": "W1", "genre_codex": "review"}' ],
	[ "when,id\n2024,W1\n", qr/warning: .*but "id" is known.*Unknown keys were kept: when$/s,
		'{"id": "W1", "when": "2024"}' ],
	[ "id,year,weight,labels\nW1,2000,2,mine\n", qr/Unknown keys were kept: weight; labels_column$/,
		'{"id": "W1", "year": 2000, "weight": "2", "labels_column": "mine"}' ],
	[ "id,title,venue,funders\nW1,NA,NA,NA\n", qr/warning: .*title "NA" is kept/,
		'{"id": "W1", "title": "NA", "venue": "", "funders": ""}' ],
	[ "id,venue,funders\nW1,NA,\n", qr/1 new/, '{"id": "W1", "venue": "NA", "funders": ""}' ],
	[ '{"results": [{"id": "W1"}], "next": 2}', qr/warning: .*keys other than "meta"/, '{"id": "W1"}' ],
	[ '{"results": [{"id": "W2"}], "id": "W1"}', qr/kept: results$/, '{"id": "W1", "results": [{"id": "W2"}]}' ],
	[ '{"id": "W1", "title": "\ud876\udc00"}', qr/1 new/, qq({"id": "W1", "title": "\xF0\xAD\xA0\x80"}) ],
	[ '{"id": "W1", "x": [1e20, -99999999999999999999]}', qr/1 new/,
		'{"x": [100000000000000000000, -99999999999999999999], "id": "W1"}' ]);
for my $case (@cases)
{
	my ($text, $message, $works) = @{$case};
	my ($said, $stored) = outcome($text);

	like($said, $message, "says $message");
	ref $works ? like($stored, $works, 'and stores it') : is($stored, $works, "and stores '$works'");
}
is(sql(q{SELECT metacan.ingest(metacan.work_json('W1'))}), 1, 'long numbers load again');

outcome('{"id": "W1", "funders": "Fish &amp; Game; AT&T; Caf&eacute; &#233; &amp;amp; Co; Last"}');
is( sql('SELECT funder FROM metacan.work_funders ORDER BY ordinal'),
	"Fish &amp; Game\nAT&T\nCaf&eacute; &#233; &amp;amp; Co\nLast", 'an entity does not end a name');

done_testing();

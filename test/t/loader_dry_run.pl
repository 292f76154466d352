# --dry-run says just what the load then does, and writes no work or prediction, not even a dead one.
use strict;
use warnings;

use LoaderTest qw(save_file generated_text);
use MetacanTest qw(start_node run_loader);
use Operations qw(sql output_of);
use Test::More;

my $node = start_node('dry', store => 1, conf => 'autovacuum = off');

sql($node, q{CREATE ROLE nightly LOGIN; CALL metacan.grant_access('nightly', 'loader')});

# All the data, the indexes, and the marks that a write leaves in the large tables even if it is rolled back.
sub state_of_store
{
	return output_of($node, qw(pg_dump --data-only --schema=metacan_store)) =~ s/^\\(un)?restrict.*//mgrx . sql($node, q{
		SELECT oid, relname, pg_relation_size(oid), reltuples FROM pg_class
		WHERE relnamespace = 'metacan_store'::regnamespace AND relname ~ '^(works|predictions)' ORDER BY 1;
		SELECT ctid, xmax FROM metacan_store.works; SELECT ctid, xmax FROM metacan_store.predictions});
}

sub agrees
{
	my ($name, $expected, @arguments) = @_;
	my $before = state_of_store();
	my ($status, $stdout, $stderr) = run_loader($node, '-U', 'nightly', '--dry-run', @arguments);

	ok(state_of_store() eq $before, "$name: nothing is written");
	like($stdout . $stderr, $expected, 'it says what would happen');
	$stdout =~ s/This[ ]was[ ]a[ ]dry[ ]run:[ ]nothing[ ]was[ ]stored.\n\z//x or $stdout .= 'not dry' if $status == 0;
	my %done = ('would be saved' => 'has 20 works', 'would be' => 'were', 'would change' => 'changed');
	$stdout =~ s/(would[ ]\w+(?:[ ]saved)?)/$done{$1}/gx;
	is_deeply([ $status, $stdout, $stderr ],
		[ map { s/^To[ ]see[ ]the[ ]rejected.*\n//mrx } run_loader($node, '-U', 'nightly', @arguments) ], 'as it then does');
	return;
}

my $works = generated_text(60);
my @ids = $works =~ /^\{"id":"(W\d+)"/mgx;
my $export = generated_text(20, qw(--shape export --first 50)) =~ s/"meta":\{/"meta":{"query_hash":"abc",/rx;

agrees('a first load', qr/\A120[ ]read:[ ]60[ ]new,.*[ ]60[ ]merged/x, '-', \($works x 2));
agrees('a reload', qr/\A60[ ]read:[ ]0[ ]new,[ ]0[ ]changed,[ ]60[ ]unchanged/x, '-', \$works);
agrees('edits', qr/1[ ]new,[ ]2[ ]changed.*mine.*2[ ]works[ ]would[ ]change:[ ]extra,[ ]year/sx, '-',
	\qq({"id": "$ids[0]", "year": 1999}\n{"id": "$ids[1]", "mine": 1, "year": 1998}\n{"id": "W1", "year": 2000}));
agrees('an export', qr/10[ ]new.*Cohort[ ]q.abc[ ]would[ ]be[ ]saved/sx, '-', \$export);
agrees('another release', qr/5[ ]changed.*not[ ]the[ ]current/sx, '-', \generated_text(5, qw(--release v2)));
agrees('OpenAlex\'s records', qr/1[ ]new,[ ]1[ ]changed.*1[ ]left[ ]out.*change:[ ]abstract\n/sx,
	save_file('first', join "\n", map { qq({"id": "$_", "abstract_inverted_index": {"A": [0]}}) } $ids[2], 'W2', 'W3'),
	save_file('second', '{"id": "W3", "year": 2000}'));
agrees('skipped records', qr/1[ ]new,.*1[ ]rejected/x, '--skip-bad', '-', \qq({"id": 1}\n{"id": "W4", "year": 2000}));
agrees('a bad record', qr/is[ ]not[ ]a[ ]work[ ]id/x, '-', \qq({"id": "W5", "year": 2000}\n{"id": 1}));

done_testing();

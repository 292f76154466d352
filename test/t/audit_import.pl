# metacan-audit import: all or nothing, harmless to repeat, and clear about a file that it refuses.
use strict;
use warnings;

use AuditForms qw(audit_node run_audit form_page form_contents saved_text saved_file);
use Encode qw(encode_utf8);
use LoaderTest qw(save_file);
use Operations qw(sql);
use Test::More;

my $node = audit_node();
my $history = 'SELECT * FROM metacan.audit_history ORDER BY entry';

# Returns what a successful import prints, without the folder of its files.
sub imported
{
	my @files = @_;
	my ($status, $stdout, $stderr) = run_audit($node, 'import', @files);

	return ($status == 0 ? q{} : "status $status: ") . "$stderr$stdout" =~ s{\S+[.]json:[ ]}{}grx =~ s/\n\z//rx;
}

sub refused
{
	my ($files, $message, $name) = @_;
	my $before = sql($node, $history);
	my ($status, $stdout, $stderr) = run_audit($node, 'import', @{$files});
	my $kept = sql($node, $history) eq $before ? 'nothing' : 'something';

	like("$status|$kept|$stdout|$stderr", qr/\A1\|nothing\|\|.*\Q$files->[-1]\E.*\Q$message\E/sx, $name);
	return;
}

sub outcome
{
	my ($work) = @_;
	return sql($node, "SELECT status, verdict FROM metacan.audit_verdicts WHERE audit = 'meta' AND work_id = '$work'");
}

sql($node, <<~'SQL');
	SELECT metacan.draw_audit('meta', 'metaresearch', 8, 1);
	SELECT metacan.assign_audit('meta', '{ada, ben}', 0.5);
	SQL
my ($ada, $ben) = map { form_contents($node, 'meta', '--coder', $_) } qw(ada ben);
my %is_adas = map { $_->{work_id} => 1 } @{ $ada->{works} };
my %is_bens = map { $_->{work_id} => 1 } @{ $ben->{works} };
my @shared = grep { $is_bens{$_} } sort keys %is_adas;
my @adas = grep { !$is_bens{$_} } sort keys %is_adas;
my @bens = grep { !$is_adas{$_} } sort keys %is_bens;
my $note = "=1+1, 'd\x{e9}j\x{e0}' \"vu\"; \\ <b>";

my %first = ($shared[0] => [ 'yes', $note, 10 ], $adas[0] => [ 'no', q{}, 11 ], $adas[1] => [ 'no', q{}, 12 ]);
my $first = saved_file($ada, 20, %first);
my $from_ben = saved_file($ben, 20, $shared[0] => 'non', $bens[0] => ' Oui ', $bens[1] => 'unresolved');

refused([ $first, saved_file($ben, 30, $bens[0] => 'yes', $bens[1] => 'maybe') ],
	"invalid verdict 'maybe' for work \"$bens[1]\"", 'one bad verdict keeps every file out');
is( imported($first, $from_ben),
	qq{audit "meta", coder "ada": 3 recorded; 15 left\naudit "meta", coder "ben": 3 recorded; 15 left},
	'each file gets a line');
is( sql($node, <<~"SQL"),
	SELECT coder, recorded_by, verdict, note, extract(epoch FROM decided_at)::bigint
	FROM metacan.audit_history WHERE work_id = '$shared[0]' ORDER BY coder
	SQL
	encode_utf8("ada|lead|yes|$note|1700000010\nben|lead|no||1700000020"),
	'the coder, who imported, the note and the time are recorded');
is(outcome($shared[0]), 'split|', 'two coders who differ stay apart, though one role imported both');
is(outcome($bens[0]), 'coded|yes', '"oui" is yes');

my $before = sql($node, $history);
is(imported($first, $first), join("\n", ('audit "meta", coder "ada": 0 recorded, 3 unchanged; 15 left') x 2),
	'a repeat says so');
is(sql($node, $history), $before, 'and records nothing');

# A later file has all the answers so far: here one was changed, one undone and one added.
my %later = (%first, $adas[0] => [ 'yes', q{}, 31 ], $adas[1] => [ undef, q{}, 32 ], $adas[2] => [ 'no', q{}, 33 ]);
my $later = saved_file($ada, 40, %later);
is(imported($later), 'audit "meta", coder "ada": 2 recorded, 1 undone, 1 unchanged; 15 left', 'a later file');
is(outcome($adas[0]) . q{ } . outcome($adas[1]), 'coded|yes pending|', 'changes one verdict, and withdraws one');
refused([$first], 'a newer file from "ada" has already been imported', 'an older file after a newer is refused');
$before = sql($node, $history);
like(imported($later, $from_ben, $first), qr/\Aaudit/x, 'but a folder of old and new files can be imported again');
is(sql($node, $history), $before, 'to no effect');

like(
	imported(saved_file($ada, 50, $adas[0] => [ 'no', q{}, 5 ], $adas[3] => [ 'no', q{}, 6 ])),
	qr/warning:[ ]a[ ]later[ ]verdict[ ]stands[ ]on[ ]$adas[0],.*1[ ]recorded,[ ]1[ ]outdated/sx,
	'a file from a second device adds its verdicts, but none that has been changed since');
sql($node, "SET ROLE ada; SELECT metacan.record_verdict('meta', '$adas[2]', 'yes')");
imported(saved_file($ada, 60, %later));
is(outcome($adas[2]), 'coded|yes', 'a correction made in SQL outlasts the next file');

my $a_century = 100 * 365 * 86_400;
imported(saved_file($ada, $a_century, $adas[4] => 'no'));
like(imported(saved_file($ada, $a_century / 2, $adas[5] => 'no')), qr/1[ ]recorded/x,
	'a device whose clock is far ahead does not lock out the coder\'s other one');

my $third = form_contents($node, qw(meta --adjudicate --coder cy));
is(imported(saved_file($third, 70, $shared[0] => [ 'yes', 'Ada is right.' ])),
	'audit "meta", adjudicator "cy": 1 recorded; 0 left', 'an adjudicator\'s file');
is(outcome($shared[0]), 'adjudicated|yes', 'settles the work');

refused([ saved_file($ben, 80, $adas[0] => 'no') ],
	qq{work "$adas[0]" of audit "meta" was not assigned to coder "ben"}, 'a work of another coder');
refused([ saved_file($ben, 80, W999 => 'no') ], 'work "W999" is not in audit "meta"', 'a work outside the sample');
refused([ saved_file({ %{$ben}, audit => 'other' }, 80) ], 'audit "other", which is not in this database',
	'a file from another audit');

my $good = saved_text($ben, 90, $bens[2] => 'no', $bens[3] => 'no');
for my $case (
	[ q{}, 'it is empty' ],
	[ form_page($node, qw(meta --coder ben)), 'it is a web page, perhaps the form itself' ],
	[ substr($good, 0, -30), 'invalid input syntax for type json' ],
	[ '{"id": "W1"}', 'it lacks the key "metacan_verdicts"' ],
	[ $good =~ s/("metacan_verdicts"[ :]+)1/${1}2/rx, 'its format is of another version' ],
	[ $good =~ s/"coder"/"name"/rx, 'its "coder" is missing or malformed' ],
	[ $good =~ s/"verdict"/"answer"/rx, 'its verdict number 1 needs' ],
	[ $good =~ s/"$bens[3]"/"$bens[2]"/rx, qq{it has work "$bens[2]" twice} ],
	[ $good =~ s/2023-11/2023-13/rx, 'out of range' ],
	[ $good =~ s/(.)/$1\0/grsx, 'the file is not UTF-8 text' ],
	[ '[' x 100_000, 'this is not a file of verdicts' ])
{
	refused([ save_file('bad.json', $case->[0]) ], $case->[1], $case->[1]);
}
refused(['missing.json'], 'No such file', 'a missing file');
like((run_audit($node, qw(import -U ada), $later))[2], qr/needs[ ]the[ ]level[ ]"loader"/x, 'a coder cannot import');
like(imported(q{-}, \("\xef\xbb\xbf" . $good =~ s/\n/\r\n/grx)), qr/2[ ]recorded/x,
	'a file may come on standard input, and as Windows saves it');
like(imported(save_file('zone.json', $good =~ s/T22:(\S+)Z/T17:$1-05:00/grx)), qr/0[ ]recorded,[ ]2[ ]unchanged/x,
	'the same times in another zone are the same');

sql($node, <<~'SQL');
	SELECT metacan.drop_audit('meta', force => true);
	SELECT metacan.draw_audit('meta', 'metaresearch', 8, 1);
	SELECT metacan.start_audit('genre', 'genre', 200);
	SQL
refused([$later], 'another audit named "meta"', 'a file from an earlier audit of the same name and sample');

my $genre = form_contents($node, qw(genre --coder ada));
my $work = $genre->{works}[0]{work_id};
refused([ saved_file($genre, 10, $work => 'oui') ], q{invalid verdict 'oui'}, 'a one-label head takes no yes');
like(imported(saved_file($genre, 10, $work => $genre->{labels}[1]{label})), qr/1[ ]recorded/x, 'but a label');

done_testing();

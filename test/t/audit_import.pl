# metacan-audit import: all or nothing, harmless to repeat, and clear about a file that it refuses.
use strict;
use warnings;

use AuditForms qw(audit_node run_audit form_page form_contents event events_file saved_text saved_file);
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

my @first = (
	event($shared[0], 10, verdict => 'yes', note => $note),
	event($adas[0], 11, verdict => 'no'),
	event($adas[1], 12, verdict => 'no'));
my $first = events_file($ada, @first);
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

# A later file has all the answers so far: here one was changed, one undone and one added, by a clock set back.
my @later = (
	@first,
	event($adas[0], 1, verdict => 'yes', replaces => [ $first[1] ]),
	event($adas[1], 2, withdraws => [ $first[2] ]),
	event($adas[2], 3, verdict => 'no'));
my $later = events_file($ada, @later);
is(imported($later), 'audit "meta", coder "ada": 2 recorded, 1 undone, 3 unchanged; 15 left', 'a later file');
is(outcome($adas[0]) . q{ } . outcome($adas[1]), 'coded|yes pending|', 'changes one verdict, and withdraws one');
is(imported($first), 'audit "meta", coder "ada": 0 recorded, 3 unchanged; 15 left', 'an older file may come after it');

# The second device knows nothing of the first.
my $slip = event($adas[0], 101, verdict => 'no');
is( imported(events_file($ada, event($adas[2], 100, note => 'Unsure.'), $slip, event($adas[0], 102, withdraws => [$slip]))),
	'audit "meta", coder "ada": 2 recorded, 1 undone; 15 left', 'a file from a second device');
is(outcome($adas[2]), 'coded|no', 'a note there leaves the verdict standing');
is(outcome($adas[0]), 'coded|yes', 'and so does a verdict that was undone there');
is(sql($node, "SELECT verdict, note, is_superseded FROM metacan.audit_history WHERE work_id = '$adas[2]' ORDER BY entry"),
	"no||f\n|Unsure.|f", 'the history shows that both the verdict and the note stand');

like(
	imported(events_file($ada, event($adas[2], -5, verdict => 'yes'), event($adas[3], -4, verdict => 'no'))),
	qr/warning:[ ]another[ ]verdict[ ]on[ ]$adas[2]\swas[ ]given.*2[ ]recorded/sx,
	'two devices that differ get a warning');
is(outcome($adas[2]), 'coded|no', 'and the later verdict stands');

my $correction = event($adas[0], 110, verdict => 'unresolved', replaces => [ $first[1], $later[3] ]);
imported(events_file($ada, @later, $correction, event($adas[0], 111, withdraws => [$correction])));
is(outcome($adas[0]), 'coded|yes', 'to undo a correction brings back the verdict before it');

my $ahead = events_file($ada, event($adas[4], 100 * 365 * 86_400, verdict => 'no'));
imported($ahead);
sql($node, "SET ROLE ada; SELECT metacan.record_verdict('meta', '$adas[4]', 'yes')");
imported($ahead);
is(outcome($adas[4]), 'coded|yes', 'a correction in SQL stands, even over a clock that is a century ahead');

my @circle = map { event($adas[5], $_, verdict => $_ ? 'yes' : 'no') } 0, 1;
$circle[$_]{replaces} = [ $circle[ 1 - $_ ]{id} ] for 0, 1;
imported(events_file($ada, @circle));
is(outcome($adas[5]), 'coded|yes', 'verdicts that replace each other still leave one standing');

my ($cy, $di) = map { form_contents($node, qw(meta --adjudicate --coder), $_) } qw(cy di);
is_deeply([ sort map { $_->{work_id} } @{ $cy->{works} } ], [ sort $shared[0], $bens[1] ],
	'an adjudicator gets the split work, and the one that its coder could not judge');
imported(events_file($di, event($shared[0], 200, note => 'I lean to no.')));
is(imported(saved_file($cy, 70, $shared[0] => [ 'yes', 'Ada is right.' ], $bens[1] => 'no')),
	'audit "meta", adjudicator "cy": 2 recorded; 0 left', 'a ruling imports, though another adjudicator has a later note');
is(outcome($shared[0]) . q{ } . outcome($bens[1]), 'adjudicated|yes adjudicated|no', 'and settles its work');
is(scalar @{ form_contents($node, qw(meta --adjudicate --coder cy))->{works} }, 2, 'who ruled can still correct it');
like(imported(saved_file($cy, 70, $bens[5] => 'no')), qr/warning:[ ]the[ ]ruling[ ]on[ ]$bens[5]\sdoes[ ]not[ ]count.*1[ ]recorded/sx,
	'a ruling on a work that nobody coded is kept, with a warning');
is(outcome($bens[5]), 'pending|', 'but an adjudicator is never a work\'s only judge');
imported(saved_file($ben, 60, $bens[5] => 'unresolved'));
is(outcome($bens[5]), 'adjudicated|no', 'so it counts once the coder\'s file has come');

like(imported(saved_file($ben, 80, $adas[3] => 'no')), qr/warning:[ ]coder[ ]"ben"[ ]was[ ]never[ ]assigned[ ]$adas[3].*1[ ]recorded/sx,
	'a verdict from a form that is older than the assignment is taken, with a warning');
refused([ events_file($ada, { %{ $first[0] }, verdict => 'no' }) ], 'differs from another copy', 'an edited answer');
refused([ events_file($ada, event($adas[5], 1, note => 'x' x 10_001)) ], 'longer than 10000', 'a note past the limit');
refused([ events_file($ada, map { event($adas[5], $_, verdict => 'no') } 0 .. 1000) ],
	'has more than 1000 answers', 'too many answers on one work');
refused([ saved_file($ben, 80, W999 => 'no') ], 'work "W999" is not in audit "meta"', 'a work outside the sample');
refused([ saved_file({ %{$ben}, audit => 'other' }, 80) ], 'audit "other", which is not in this database',
	'a file from another audit');

my $good = saved_text($ben, 90, $bens[2] => 'no', $bens[3] => 'no');
for my $case (
	[ q{}, 'it is empty' ],
	[ form_page($node, qw(meta --coder ben)), 'it is a web page, perhaps the form itself' ],
	[ substr($good, 0, -30), 'invalid input syntax for type json' ],
	[ '{"id": "W1"}', 'it lacks the key "metacan_verdicts"' ],
	[ $good =~ s/("metacan_verdicts"[ :]+)2/${1}3/rx, 'its format is of another version' ],
	[ $good =~ s/"coder"/"name"/rx, 'its "coder" is missing or malformed' ],
	[ $good =~ s/"work_id"/"work"/rx, 'its answer number 1 needs "work_id"' ],
	[ $good =~ s/"id"/"name"/rx, 'its answer number 1 needs an "id"' ],
	[ $good =~ s/"verdict"/"answer"/rx, 'its answer number 1 needs "verdict"' ],
	[ $good =~ s/"note"/"replaces":[null],"note"/rx, 'its answer number 1 has a malformed "replaces"' ],
	[ $good =~ s/2023-11/2023-13/rx, 'out of range' ],
	[ 'Dear lead, here are my verdicts.', 'neither a file that a form saved, nor a sheet' ],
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

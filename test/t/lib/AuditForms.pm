# What the tests of metacan-audit share.
package AuditForms;

use strict;
use warnings;

use Carp qw(croak);
use Digest::MD5 qw(md5_hex);
use Exporter qw(import);
use JSON::PP;
use LoaderTest qw(save_file);
use MetacanTest qw(start_node);
use Operations qw(sql run_in);
use POSIX qw(strftime);
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(audit_node run_audit form_page contents_of form_contents event events_text events_file
  saved_text saved_file);

my $files_saved = 0;
my $events_made = 0;

# A node with the store of test/data/audit_store.sql, a loader "lead" and a coder "ada".
sub audit_node
{
	my $node = start_node('audit');

	sql($node, slurp_file('test/data/audit_store.sql') . <<~'SQL');
		CREATE ROLE lead LOGIN;
		CREATE ROLE ada LOGIN;
		CALL metacan.grant_access('lead', 'loader');
		CALL metacan.grant_access('ada', 'coder');
		SQL
	return $node;
}

# run_audit(NODE, arguments of metacan-audit) runs it as "lead"; returns its exit status, stdout and stderr.
sub run_audit
{
	my ($node, @arguments) = @_;
	my ($status, @output) = run_in($node, qw(metacan-audit -U lead), @arguments);

	return ($status & 127 ? 128 + ($status & 127) : $status >> 8, @output);
}

# form_page(NODE, arguments of "metacan-audit form") returns the form's HTML.
sub form_page
{
	my ($node, @arguments) = @_;
	my ($status, $page, $stderr) = run_audit($node, 'form', @arguments, '-o', q{-});

	croak "metacan-audit failed: $stderr" if $status != 0;
	return $page;
}

# The data that a form's HTML holds.
sub contents_of
{
	my ($page) = @_;

	return decode_json(($page =~ m{<script[ ]id="contents"[^>]*>(.*?)</script>}sx)[0]);
}

# As form_page, but returns that data.
sub form_contents
{
	my @arguments = @_;

	return contents_of(form_page(@arguments));
}

sub iso_time
{
	my ($seconds) = @_;
	return strftime('%Y-%m-%dT%H:%M:%S.000Z', gmtime(1_700_000_000 + $seconds));
}

# event(WORK, SECONDS, verdict => VERDICT, note => NOTE, replaces => [EVENT...], withdraws => [EVENT...])
#
# Returns a new event, made so many seconds after a fixed time.
sub event
{
	my ($work, $seconds, %fields) = @_;

	$fields{$_} = [ map { $_->{id} } @{ $fields{$_} } ] for grep { $fields{$_} } qw(replaces withdraws);
	return { id => substr(md5_hex(++$events_made), 0, 20), work_id => $work, decided_at => iso_time($seconds), %fields };
}

# events_text(CONTENTS, EVENT...) returns what that form would save.
sub events_text
{
	my ($form, @events) = @_;

	return JSON::PP->new->utf8->canonical->pretty->encode(
		{ metacan_verdicts => 2, saved_at => iso_time(0), events => \@events,
			%{$form}{qw(audit identity coder is_adjudication)} });
}

# As events_text, but returns the path of a new file.
sub events_file
{
	my @arguments = @_;

	return save_file('verdicts-' . ++$files_saved . '.json', events_text(@arguments));
}

# saved_text(CONTENTS, SECONDS, WORK => VERDICT or [VERDICT, NOTE], ...) is events_text for first answers.
sub saved_text
{
	my ($form, $seconds, %answers) = @_;
	my @events;

	for my $work (sort keys %answers)
	{
		my ($verdict, $note) = ref $answers{$work} ? @{ $answers{$work} } : $answers{$work};
		push @events, event($work, $seconds, verdict => $verdict, note => $note);
	}
	return events_text($form, @events);
}

# As saved_text, but returns the path of a new file.
sub saved_file
{
	my @arguments = @_;

	return save_file('verdicts-' . ++$files_saved . '.json', saved_text(@arguments));
}

1;

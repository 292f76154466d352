# The manual is short, and nothing points to a page or a heading that does not exist.
use strict;
use warnings;

use File::Basename qw(dirname);
use File::Find qw(find);
use Manual qw(read_text prose);
use Test::More;

use constant MOST_WORDS => 20_000;

# The anchors that GitHub gives a page's headings. A repeated one gets a number.
sub anchors
{
	my ($page) = @_;
	my %seen;

	return map { $seen{$_}++ ? "$_-" . ($seen{$_} - 1) : $_ }
	  map { lc(s/\]\([^)]*\)|[^\w -]//gxr) =~ tr/ /-/r } prose($page) =~ /^\#{1,6}[ ](.*)$/gmx;
}

# The targets of a page's links and pictures that are missing. Links to other sites are not followed.
sub broken_links
{
	my ($path, $page) = @_;
	my $text = prose($page) =~ s/`[^`\n]*`//gxr;
	my @targets = $text =~ /(?| \]\(([^)\s]+) | ^\[[^\]]+\]:[ ]+(\S+) | \b(?:src|href)="([^"]+) )/gmx;

	return grep {
		my ($file, $anchor) = split /\#/x, $_, 2;
		my $target = $file eq '' ? $path : dirname($path) . "/$file";

		!-e $target || defined $anchor && !grep { $_ eq $anchor } anchors(read_text($target));
	} grep { !/^[a-z]+:/x } @targets;
}

# The pages that a text names by their paths, and that are missing.
sub missing_pages
{
	my ($text) = @_;

	return grep { !-e } $text =~ m{(?<![\w/-])((?:docs|sql|src|test)/[\w/-]+\.md)\b}gx;
}

# Messages cite the manual by a heading in quotes. Returns those that are none of these anchors.
sub missing_headings
{
	my ($text, @anchors) = @_;
	my %exists = map { $_ => 1 } @anchors;

	return grep { !$exists{ lc tr/ /-/r } } $text =~ /"(\w[\w ]*)\\?"[ ]in[ ]the[ ]manual/gx;
}

# A released migration is never edited, so it may name a page of its own time.
sub project_files
{
	my @files = grep { -f } glob '*.md Makefile META.json .ci/*';

	find({ no_chdir => 1, wanted => sub { push @files, $_ if -f && -T } }, qw(docs sql src test));
	return grep { !m{^sql/store/migrations/00[12]_|/node_modules/}x } @files;
}

my $gone = 'gone.md';
is_deeply([ anchors("# A `b()`, c\n```\n# d\n```\n## E-f\n## E-f\n") ], [qw(a-b-c e-f e-f-1)], 'headings become anchors');
is_deeply(
	[ broken_links('docs/reference.md', "[a](#types) [b](#gone) ![c]($gone) [d](data.md#gone) [e](../LICENSE) `[f](g)`") ],
	[ '#gone', $gone, 'data.md#gone' ], 'broken links are found');
is_deeply([ missing_pages("docs/data.md and docs/$gone") ], ["docs/$gone"], 'a missing page is found');
is_deeply([ missing_headings(join(' ', map { qq{"$_" in the manual} } qw(Here Gone)), 'here') ],
	['Gone'], 'a missing heading is found');

my @manual = ('README.md', glob 'docs/*.md');
my @anchors = map { anchors(read_text($_)) } @manual;
my (@links, @names);

for my $path (project_files())
{
	my $text = read_text($path);

	push @links, map { "$path: $_" } broken_links($path, $text) if $path =~ /\.md$/x;
	push @names, map { "$path: $_" } missing_pages($text), missing_headings($text, @anchors);
}
is(join("\n", @links), '', 'no link is broken');
is(join("\n", @names), '', 'no file names a page or a heading that does not exist');

my $words = map { /\S+/gax } map { read_text($_) } @manual;
cmp_ok($words, '<=', MOST_WORDS, "the manual has $words words, as wc counts them");

done_testing();

# Reading the project's Markdown pages.
package Manual;

use strict;
use warnings;

use Carp qw(croak);
use Exporter qw(import);

our @EXPORT_OK = qw(read_text prose section);

sub read_text
{
	my ($path) = @_;

	open my $file, '<:encoding(UTF-8)', $path or croak "cannot read $path: $!";
	my $text = do { local $/ = undef; <$file> };
	close $file;
	return $text;
}

# A page without its blocks of code, in which "#" begins no heading and brackets make no link.
sub prose
{
	my ($page) = @_;

	return $page =~ s/^[ ]*```.*?^[ ]*```$//gmsxr;
}

# What is under a heading, with its subsections.
sub section
{
	my ($page, $heading) = @_;
	my ($level, $rest) = prose($page) =~ /^(\#+)[ ]\Q$heading\E\n(.*)/msx or croak "no heading \"$heading\"";
	my $depth = length $level;

	return $rest =~ s/^\#{1,$depth}[ ].*//msxr;
}

1;

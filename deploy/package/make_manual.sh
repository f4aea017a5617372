#!/usr/bin/env bash
# make_manual.sh PROGRAM OUT.1.gz: writes a manual page from the program's --help, and its commands'.
set -euo pipefail
program=$1
name=${program##*/}

# The argument is the macro for a heading such as "Options:".
to_roff() {
  # A name that just fills its column has only one space before its description.
  sed -E 's/^(  \S.{26}) ([A-Z][a-z]* [a-z])/\1  \2/; s/\\/\\e/g; s/-/\\-/g' | awk -v heading="$1" '
    /^Usage: / { print ".PP"; print ".B " substr($0, 8); next }
    /^[A-Z][a-z]*:$/ {
      if (in_examples) print ".fi"
      in_examples = /^Example/
      print ".PP"; print heading " " toupper(substr($0, 1, length($0) - 1))
      print in_examples ? ".nf" : ".PP"
      next
    }
    /^$/ { print ".PP"; next }
    in_examples { print "\\&" $0; next }
    /^  [^ ]/ {
      split(substr($0, 3), parts, /  +/)
      print ".TP"; print ".B " parts[1]
      if (parts[2] != "") print "\\&" parts[2]
      next
    }
    { sub(/^ +/, ""); print "\\&" $0 }
    END { if (in_examples) print ".fi" }'
}

{
  echo ".TH ${name^^} 1 \"\" \"$("$program" --version)\""
  printf '.SH NAME\n%s \\- %s\n.SH SYNOPSIS\n' "$name" "$("$program" --help | sed -n 1p)"
  "$program" --help | sed 1d | to_roff .SH
  for command in $("$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
    echo ".SH \"${name^^} ${command^^}\""
    "$program" "$command" --help | to_roff .SS
  done
  printf '.SH "SEE ALSO"\nThe manual, in\n.IR share/doc/ttt .\n'
} | gzip -9n >"$2"

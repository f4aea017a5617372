#!/usr/bin/env bash
# unused_names.sh SOURCE...: fails if a source has `using a::name;` or `namespace name = a;` and never
# uses that name. clang-tidy checks this only in the file that it is given, and we give it files that
# include the sources. Parsing each source again would take minutes.
exec awk '
  function report(name) {
    for (name in declared_at) {
      if (code !~ "[^A-Za-z0-9_:.>]" name "[^A-Za-z0-9_]") {
        print declared_at[name] ": error: " name " is unused"
        status = 1
      }
    }
    split("", declared_at)
    code = ""
  }
  FNR == 1 { report() }
  { sub(/(^| )\/\/.*/, "") }
  /^ *using [A-Za-z0-9_:]+::[A-Za-z0-9_]+;$/ {
    count = split($2, parts, /::|;/)
    is_constructor = parts[count - 1] == parts[count - 2]
    if (!is_constructor) declared_at[parts[count - 1]] = FILENAME ":" FNR
    next
  }
  /^ *namespace [a-z0-9_]+ = / {
    declared_at[$2] = FILENAME ":" FNR
    $2 = ""
  }
  { code = code " " $0 " " }
  END {
    report()
    exit status
  }' "$@"

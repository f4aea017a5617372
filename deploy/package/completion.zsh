#compdef lc2 ttt ttt-load ttt-server
# Completes commands and options from the program's own --help, and otherwise files.
local -a command found
[[ $CURRENT -gt 2 && $words[2] != -* ]] && command=($words[2])
if [[ $PREFIX == -* ]]; then
  found=($($words[1] $command --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p'))
elif ((CURRENT == 2)); then
  found=($($words[1] --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p'))
fi
compadd -a found || _files

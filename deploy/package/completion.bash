# Completes commands and options from the program's own --help, and otherwise files.
_ttt() {
  local current=${COMP_WORDS[COMP_CWORD]} command=() words=
  [[ $COMP_CWORD -gt 1 && ${COMP_WORDS[1]} != -* ]] && command=("${COMP_WORDS[1]}")
  if [[ $current == -* ]]; then
    words=$("$1" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
  elif ((COMP_CWORD == 1)); then
    words=$("$1" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _ttt lc2 ttt ttt-load ttt-server

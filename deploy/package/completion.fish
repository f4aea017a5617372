# Completes commands and options from the program's own --help, and otherwise files.
function __ttt_words
    set -l words (commandline -opc)
    if string match -q -- '-*' (commandline -ct)
        $words[1] (string match -rv -- '^-' $words[2]) --help 2>/dev/null |
            sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p'
    else if test (count $words) -eq 1
        $words[1] --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    end
end
complete -c (basename (status filename) .fish) -a '(__ttt_words)'

; Its banner holds "o wins", which must not end the match.
        .ORIG x3000
        LEA   R0, BANNER
        PUTS
        GETC
        HALT
BANNER  .STRINGZ "Let us see who wins!\nX - Which square? [1-9] "
        .END

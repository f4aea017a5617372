; Where every unassigned trap vector leads: says so, and halts. A program with no HALT runs on
; through empty memory, and ends up here too.

        .ORIG xFD00
TRAP_ILLEGAL
        LEA   R0, ILLEGAL_TEXT
        PUTS
        HALT

ILLEGAL_TEXT    .STRINGZ "\nA trap was executed with an illegal vector number, or a HALT is missing."
        .END

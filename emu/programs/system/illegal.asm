; Where every unassigned trap vector leads: says so, and halts.

        .ORIG xFD00
TRAP_ILLEGAL
        LEA   R0, ILLEGAL_TEXT
        PUTS
        HALT

ILLEGAL_TEXT    .STRINGZ "\nA trap was executed with an illegal vector number."
        .END

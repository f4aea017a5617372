; HALT (TRAP x25): says so, and stops the clock. R0 to R6 stay as the program had them.

        .ORIG xFD70
TRAP_HALT
        ST    R0, HALT_R0
        LEA   R0, HALT_TEXT
        PUTS
        LD    R0, HALT_R0
        AND   R7, R7, #0
        STI   R7, HALT_MCR

HALT_TEXT       .STRINGZ "\n----- Halting the processor ----- \n"
HALT_MCR        .FILL xFFFF
HALT_R0         .BLKW 1
        .END

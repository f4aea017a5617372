; PUTS (TRAP x22): prints a string of one character a word, up to a zero word.
;   In: R0 = the string's address

        .ORIG x0450
TRAP_PUTS
        ST    R0, PUTS_R0
        ST    R1, PUTS_R1
        ST    R7, PUTS_R7
        LDR   R1, R0, #0
        BRz   PUTS_DONE
PUTS_WAIT
        LDI   R7, PUTS_CRTSR
        BRzp  PUTS_WAIT
        STI   R1, PUTS_CRTDR
        ADD   R0, R0, #1
        LDR   R1, R0, #0
        BRnp  PUTS_WAIT
PUTS_DONE
        LD    R0, PUTS_R0
        LD    R1, PUTS_R1
        LD    R7, PUTS_R7
        RET

PUTS_CRTSR      .FILL xF3FC
PUTS_CRTDR      .FILL xF3FF
PUTS_R0         .BLKW 1
PUTS_R1         .BLKW 1
PUTS_R7         .BLKW 1
        .END

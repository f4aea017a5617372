; OUT (TRAP x21): prints one word.
;   In: R0 = the character

        .ORIG x0430
TRAP_OUT
        ST    R7, OUT_R7
OUT_WAIT
        LDI   R7, OUT_CRTSR
        BRzp  OUT_WAIT
        STI   R0, OUT_CRTDR
        LD    R7, OUT_R7
        RET

OUT_CRTSR       .FILL xF3FC
OUT_CRTDR       .FILL xF3FF
OUT_R7          .BLKW 1
        .END

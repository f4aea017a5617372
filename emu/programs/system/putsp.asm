; PUTSP (TRAP x24): prints a string of two characters a word, low byte first, up to a zero word
; or a zero high byte, and then a newline.
;   In: R0 = the string's address

        .ORIG x04E0
TRAP_PUTSP
        ST    R0, PUTSP_R0
        ST    R1, PUTSP_R1
        ST    R7, PUTSP_R7
        ADD   R1, R0, #0
PUTSP_NEXT
        LDR   R0, R1, #0
        BRz   PUTSP_DONE
        OUT                     ; the display prints both bytes of a word
        ADD   R1, R1, #1
        LD    R7, PUTSP_HIGH
        AND   R7, R7, R0
        BRnp  PUTSP_NEXT
PUTSP_DONE
        LD    R0, PUTSP_NEWLINE
        OUT
        LD    R0, PUTSP_R0
        LD    R1, PUTSP_R1
        LD    R7, PUTSP_R7
        RET

PUTSP_HIGH      .FILL xFF00
PUTSP_NEWLINE   .FILL x0A
PUTSP_R0        .BLKW 1
PUTSP_R1        .BLKW 1
PUTSP_R7        .BLKW 1
        .END

; GETC (TRAP x20): waits for a key, and does not echo it.
;   Out: R0 = the key
;
; Every trap routine keeps the other registers, and ends by loading R7, so the condition code
; afterwards is that of the return address.

        .ORIG x0400
TRAP_GETC
        ST    R7, GETC_R7
GETC_WAIT
        LDI   R0, GETC_KBSR
        BRzp  GETC_WAIT
        LDI   R0, GETC_KBDR
        LD    R7, GETC_R7
        RET

GETC_KBSR       .FILL xF400
GETC_KBDR       .FILL xF401
GETC_R7         .BLKW 1
        .END

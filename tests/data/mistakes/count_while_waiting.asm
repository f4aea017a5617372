; Counts while polling for a key, which gives the same digit on every run.
        .ORIG x3000
POLL    ADD   R1, R1, #1
        LDI   R0, KBSR
        BRzp  POLL
        LDI   R0, KBDR
        AND   R0, R1, #7
        LD    R2, DIGIT
        ADD   R0, R0, R2
        OUT
        HALT
KBSR    .FILL xF400
KBDR    .FILL xF401
DIGIT   .FILL x30
        .END

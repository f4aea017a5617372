; ---------------------------------------------------------------------------------------------
; PRINTNUMBER: prints a number in decimal.
;   In:  R1 = the number, from 0 to 32767

PRINTNUMBER
        ST    R0, NUMBER_R0
        ST    R1, NUMBER_R1
        ST    R2, NUMBER_R2
        ST    R7, NUMBER_R7

        LEA   R2, NUMBER_END            ; the digits are found last first
NUMBER_DIGIT
        AND   R0, R0, #0                ; R1 divided by ten
NUMBER_DIVIDE
        ADD   R1, R1, #-10
        BRn   NUMBER_STORE
        ADD   R0, R0, #1
        BRnzp NUMBER_DIVIDE
NUMBER_STORE
        LD    R7, NUMBER_ZERO_AND_TEN
        ADD   R7, R7, R1
        ADD   R2, R2, #-1
        STR   R7, R2, #0
        ADD   R1, R0, #0
        BRp   NUMBER_DIGIT
        ADD   R0, R2, #0
        PUTS

        LD    R0, NUMBER_R0
        LD    R1, NUMBER_R1
        LD    R2, NUMBER_R2
        LD    R7, NUMBER_R7
        RET

                        .BLKW 5         ; the digits
NUMBER_END              .FILL #0
NUMBER_ZERO_AND_TEN     .FILL x3A       ; '0', plus the ten that was taken once too often
NUMBER_R0               .BLKW 1
NUMBER_R1               .BLKW 1
NUMBER_R2               .BLKW 1
NUMBER_R7               .BLKW 1

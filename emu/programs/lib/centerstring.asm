; ---------------------------------------------------------------------------------------------
; CENTERSTRING: prints a string in the middle of a line, and ends the line.
;   In:  R0 = the string's address
;        R1 = the line's width; a string too long for it starts at the left

CENTERSTRING
        ST    R0, CENTER_R0
        ST    R1, CENTER_R1
        ST    R7, CENTER_R7

CENTER_MEASURE
        LDR   R7, R0, #0
        BRz   CENTER_PAD                ; with R1 = the room left over
        ADD   R0, R0, #1
        ADD   R1, R1, #-1
        BRnzp CENTER_MEASURE
CENTER_PAD
        ADD   R1, R1, #-2               ; a space here, and room for one on the right
        BRn   CENTER_PRINT
        LD    R0, CENTER_SPACE
        OUT
        BRnzp CENTER_PAD
CENTER_PRINT
        LD    R0, CENTER_R0
        PUTS
        LD    R0, CENTER_NEWLINE
        OUT

        LD    R0, CENTER_R0
        LD    R1, CENTER_R1
        LD    R7, CENTER_R7
        RET

CENTER_SPACE    .FILL x20
CENTER_NEWLINE  .FILL x0A
CENTER_R0       .BLKW 1
CENTER_R1       .BLKW 1
CENTER_R7       .BLKW 1

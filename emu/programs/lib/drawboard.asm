; ---------------------------------------------------------------------------------------------
; DRAWBOARD: prints the board.
;   In:  BOARD_POINTER, on this page, the address of the nine characters to show

DRAWBOARD
        ST    R0, DRAW_R0
        ST    R1, DRAW_R1
        ST    R2, DRAW_R2
        ST    R7, DRAW_R7

        LD    R1, BOARD_POINTER         ; the row's first square
        AND   R2, R2, #0
        ADD   R2, R2, #3                ; rows left to draw
DRAW_ROW
        LEA   R0, DRAW_ABOVE
        PUTS
        LDR   R0, R1, #0
        OUT
        LEA   R0, DRAW_BETWEEN
        PUTS
        LDR   R0, R1, #1
        OUT
        LEA   R0, DRAW_BETWEEN
        PUTS
        LDR   R0, R1, #2
        OUT
        LEA   R0, DRAW_BELOW
        PUTS
        ADD   R2, R2, #-1
        BRz   DRAW_DONE
        LEA   R0, DRAW_RULE
        PUTS
        ADD   R1, R1, #3
        BRnzp DRAW_ROW

DRAW_DONE
        LD    R0, DRAW_R0
        LD    R1, DRAW_R1
        LD    R2, DRAW_R2
        LD    R7, DRAW_R7
        RET

DRAW_ABOVE      .STRINGZ "   |   |   \n "
DRAW_BETWEEN    .STRINGZ " | "
DRAW_BELOW      .STRINGZ " \n   |   |   \n"
DRAW_RULE       .STRINGZ "-----------\n"
DRAW_R0         .BLKW 1
DRAW_R1         .BLKW 1
DRAW_R2         .BLKW 1
DRAW_R7         .BLKW 1

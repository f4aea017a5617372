; ---------------------------------------------------------------------------------------------
; EVALBOARD: says how the game stands.
;   In:  BOARD, nine words, where a free square holds its own digit
;        FIRST_MARK, the first player's mark; both are on this page
;   Out: R1 = 0 in progress, 1 the first player won, 2 the other won, 3 cat game

EVALBOARD
        ST    R0, EVAL_R0
        ST    R2, EVAL_R2
        ST    R3, EVAL_R3
        ST    R4, EVAL_R4

; Free squares all differ, so three equal squares are three marks.
        LEA   R2, BOARD
        LEA   R3, EVAL_LINES
EVAL_LINE
        LDR   R0, R3, #0
        BRn   EVAL_NO_WINNER
        ADD   R0, R0, R2
        LDR   R4, R0, #0
        NOT   R4, R4
        ADD   R4, R4, #1                ; minus the line's first square
        LDR   R0, R3, #1
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        ADD   R0, R0, R4
        BRnp  EVAL_NEXT_LINE
        LDR   R0, R3, #2
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        ADD   R0, R0, R4
        BRz   EVAL_WON
EVAL_NEXT_LINE
        ADD   R3, R3, #3
        BRnzp EVAL_LINE

EVAL_WON
        AND   R1, R1, #0
        ADD   R1, R1, #1
        LD    R0, FIRST_MARK
        ADD   R0, R0, R4
        BRz   EVAL_DONE
        ADD   R1, R1, #1
        BRnzp EVAL_DONE

; The game goes on if any square still holds its digit.
EVAL_NO_WINNER
        LD    R4, EVAL_MINUS_ONE        ; minus the digit of the square at R2
        AND   R3, R3, #0
        ADD   R3, R3, #9                ; squares left to look at
EVAL_SQUARE
        LDR   R1, R2, #0
        ADD   R1, R1, R4
        BRz   EVAL_DONE                 ; with R1 = 0
        ADD   R2, R2, #1
        ADD   R4, R4, #-1
        ADD   R3, R3, #-1
        BRp   EVAL_SQUARE
        ADD   R1, R3, #3

EVAL_DONE
        LD    R0, EVAL_R0
        LD    R2, EVAL_R2
        LD    R3, EVAL_R3
        LD    R4, EVAL_R4
        RET

EVAL_LINES      .FILL 0  .FILL 1  .FILL 2       ; the rows
                .FILL 3  .FILL 4  .FILL 5
                .FILL 6  .FILL 7  .FILL 8
                .FILL 0  .FILL 3  .FILL 6       ; the columns
                .FILL 1  .FILL 4  .FILL 7
                .FILL 2  .FILL 5  .FILL 8
                .FILL 0  .FILL 4  .FILL 8       ; the diagonals
                .FILL 2  .FILL 4  .FILL 6
                .FILL -1                        ; the end
EVAL_MINUS_ONE  .FILL x-31                      ; -'1'
EVAL_R0         .BLKW 1
EVAL_R2         .BLKW 1
EVAL_R3         .BLKW 1
EVAL_R4         .BLKW 1

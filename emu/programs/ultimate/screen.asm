; ---------------------------------------------------------------------------------------------
; DRAWSCREEN: clears the screen and prints LAYOUT, with every square filled in. A square that may be
; played shows its digit, and any other free square a dot. The last move is in brackets.
;   In:  SQUARES, BIG_BOARD, HERE, LAST_MOVE

DRAWSCREEN
        ST    R0, DRAW_R0
        ST    R2, DRAW_R2
        ST    R3, DRAW_R3
        ST    R4, DRAW_R4
        ST    R5, DRAW_R5
        ST    R7, DRAW_R7

        LD    R4, TO_LAYOUT
DRAW_NEXT
        LDR   R0, R4, #0
        BRz   DRAW_DONE
        ADD   R4, R4, #1
        LD    R3, MINUS_ONE
        ADD   R2, R0, R3                ; the board, if this is a digit from 1 to 9
        ADD   R5, R2, #1
        BRn   DRAW_PRINT                ; before '0'
        ADD   R5, R2, #-8
        BRp   DRAW_PRINT                ; after '9'
        LDR   R5, R4, #0
        ADD   R4, R4, #1
        ADD   R5, R5, R3                ; the square
        ADD   R0, R2, #0
        BRn   DRAW_BIG_SQUARE

        JSR   FINDBOARD
        ADD   R3, R3, R5
        LEA   R5, DRAW_SPACES           ; what goes on each side of the square
        LD    R0, LAST_MOVE
        NOT   R0, R0
        ADD   R0, R0, #1
        ADD   R0, R0, R3                ; zero for the last move
        BRnp  DRAW_SQUARE
        LEA   R5, DRAW_BRACKETS
DRAW_SQUARE
        LDR   R0, R5, #0
        OUT
        LDR   R0, R3, #0
        JSR   SYMBOLFOR
        OUT
        LDR   R0, R5, #1
        BRnzp DRAW_PRINT

DRAW_BIG_SQUARE
        ADD   R2, R5, #0
        LEA   R0, BIG_BOARD
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        JSR   SYMBOLFOR
DRAW_PRINT
        OUT
        BRnzp DRAW_NEXT

DRAW_DONE
        LD    R0, DRAW_R0
        LD    R2, DRAW_R2
        LD    R3, DRAW_R3
        LD    R4, DRAW_R4
        LD    R5, DRAW_R5
        LD    R7, DRAW_R7
        RET

DRAW_SPACES     .STRINGZ "  "
DRAW_BRACKETS   .STRINGZ "[]"
DRAW_R0         .BLKW 1
DRAW_R2         .BLKW 1
DRAW_R3         .BLKW 1
DRAW_R4         .BLKW 1
DRAW_R5         .BLKW 1
DRAW_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; SYMBOLFOR: chooses the character that shows a square.
;   In:  R0 = what the square holds; R2 = the small board that it is in, or stands for; HERE
;   Out: R0 = the character

SYMBOLFOR
        ST    R0, SYMBOL_HELD
        ST    R7, SYMBOL_R7

        ADD   R0, R0, #0
        BRn   SYMBOL_FULL
        LD    R7, MINUS_ONE
        ADD   R0, R0, R7
        ADD   R0, R0, #-8
        BRp   SYMBOL_AS_HELD            ; a mark
        LD    R0, HERE
        BRn   SYMBOL_ANYWHERE
        NOT   R0, R0
        ADD   R0, R0, R2
        ADD   R0, R0, #1                ; zero if the board is HERE
        BRnzp SYMBOL_FREE
SYMBOL_ANYWHERE
        JSR   ISOPEN
SYMBOL_FREE
        BRz   SYMBOL_AS_HELD
        LD    R0, SYMBOL_DOT
        BRnzp SYMBOL_DONE
SYMBOL_FULL
        LD    R0, SYMBOL_HASH
        BRnzp SYMBOL_DONE
SYMBOL_AS_HELD
        LD    R0, SYMBOL_HELD

SYMBOL_DONE
        LD    R7, SYMBOL_R7
        RET

SYMBOL_DOT      .FILL x2E               ; '.'
SYMBOL_HASH     .FILL x23               ; '#'
SYMBOL_HELD     .BLKW 1
SYMBOL_R7       .BLKW 1

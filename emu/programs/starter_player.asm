; A player for any game with a board. It is run afresh for each move: it reads the position, prints
; the number of a cell, and halts. It may take 5,000,000 instructions over that.
;
; This one takes the first cell that can be played. To see how it does, run:
;
;   lc2 duel classic mine.asm easy

        .ORIG x3000

        JSR   READPOSITION
        JSR   CHOOSE
        JSR   PRINTNUMBER
        HALT

; ---------------------------------------------------------------------------------------------
; CHOOSE: chooses a move. Make it better!
;   In:  what READPOSITION gives
;   Out: R1 = the cell, counted from 1

CHOOSE  ST    R7, CHOOSE_R7

        AND   R1, R1, #0
CHOOSE_NEXT
        ADD   R1, R1, #1
        JSR   ISPLAYABLE
        BRnp  CHOOSE_NEXT

        LD    R7, CHOOSE_R7
        RET

CHOOSE_R7       .BLKW 1

        .INCLUDE "lib/isplayable.asm"
        .INCLUDE "lib/readposition.asm"
        .INCLUDE "lib/printnumber.asm"

        .END

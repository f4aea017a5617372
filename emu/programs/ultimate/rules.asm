; ---------------------------------------------------------------------------------------------
; ISOPEN: says whether a board is neither won nor full.
;   In:  R2 = the board
;   Out: R0 = 0 if it is open, with the condition code set from R0

ISOPEN  ST    R1, OPEN_R1

        LEA   R0, BIG_BOARD
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        LD    R1, MINUS_ONE
        ADD   R0, R0, R1                ; the board's own number, if it is open
        NOT   R1, R2
        ADD   R0, R0, R1

        LD    R1, OPEN_R1
        ADD   R0, R0, #1
        RET

OPEN_R1         .BLKW 1

; ---------------------------------------------------------------------------------------------
; FINDBOARD: finds a small board's squares.
;   In:  R0 = the board
;   Out: R3 = the address of its first square

FINDBOARD
        ST    R1, FIND_R1

        ADD   R3, R0, R0
        ADD   R3, R3, R3
        ADD   R3, R3, R3
        ADD   R3, R3, R0                ; nine words a board
        LD    R1, TO_SQUARES
        ADD   R3, R3, R1

        LD    R1, FIND_R1
        RET

FIND_R1         .BLKW 1

; ---------------------------------------------------------------------------------------------
; JUDGE: closes the board that was just played in if it is won or full, and judges the game.
;   In:  HERE, MOVER
;   Out: BIG_BOARD; R1 = 0 in progress, 1 X won, 2 O won, 3 cat game

JUDGE   ST    R0, JUDGE_R0
        ST    R3, JUDGE_R3
        ST    R7, JUDGE_R7

        LD    R0, HERE
        JSR   FINDBOARD
        JSR   JUDGENINE
        ADD   R1, R1, #0
        BRz   JUDGE_DONE

        LEA   R3, BIG_BOARD
        ADD   R3, R3, R0
        LD    R0, MOVER                 ; only the mover can have won the board
        ADD   R1, R1, #-3
        BRn   JUDGE_CLOSE
        LDR   R0, R3, #0
        NOT   R0, R0
        ADD   R0, R0, #1
JUDGE_CLOSE
        STR   R0, R3, #0
        LEA   R3, BIG_BOARD
        JSR   JUDGENINE

JUDGE_DONE
        LD    R0, JUDGE_R0
        LD    R3, JUDGE_R3
        LD    R7, JUDGE_R7
        RET

JUDGE_R0        .BLKW 1
JUDGE_R3        .BLKW 1
JUDGE_R7        .BLKW 1

; ---------------------------------------------------------------------------------------------
; JUDGENINE: copies a board to BOARD, and has EVALBOARD judge it.
;   In:  R3 = the address of its nine words
;   Out: R1 = as from EVALBOARD

JUDGENINE
        ST    R0, NINE_R0
        ST    R7, NINE_R7

        AND   R1, R1, #0
        ADD   R1, R1, #8                ; the square to copy
NINE_COPY
        ADD   R0, R3, R1
        LDR   R0, R0, #0
        LEA   R7, BOARD
        ADD   R7, R7, R1
        STR   R0, R7, #0
        ADD   R1, R1, #-1
        BRzp  NINE_COPY
        JSR   EVALBOARD

        LD    R0, NINE_R0
        LD    R7, NINE_R7
        RET

NINE_R0         .BLKW 1
NINE_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; SENDTO: sends the next mover to a board. If it is closed they may choose, unless only one is open.
;   In:  R2 = the board; at least one board is open
;   Out: HERE, HAS_CHOSEN

SENDTO  ST    R0, SEND_R0
        ST    R2, SEND_R2
        ST    R7, SEND_R7

        AND   R0, R0, #0
        ST    R0, HAS_CHOSEN
        ST    R2, HERE
        JSR   ISOPEN
        BRz   SEND_DONE

        LD    R2, NOWHERE
        ST    R2, HERE
SEND_NEXT
        ADD   R2, R2, #-1
        BRn   SEND_DONE
        JSR   ISOPEN
        BRnp  SEND_NEXT
        LD    R0, HERE
        ST    R2, HERE
        ADD   R0, R0, #-9               ; zero if HERE was still NOWHERE
        BRz   SEND_NEXT
        LD    R0, ANYWHERE              ; this is a second open board
        ST    R0, HERE

SEND_DONE
        LD    R0, SEND_R0
        LD    R2, SEND_R2
        LD    R7, SEND_R7
        RET

SEND_R0         .BLKW 1
SEND_R2         .BLKW 1
SEND_R7         .BLKW 1

; vanish: tic-tac-toe in which each player keeps only three marks. A fourth takes away the oldest.
;
; A history of the moves tells each mark's age. The players alternate, so a player's earlier marks
; were made 2, 4 and 6 moves before their newest.
;
; Every subroutine keeps every register, except for its results.

        .ORIG x3000

        JSR   DRAWBOARD
ASK     LEA   R0, TEXT_WHICH_SQUARE
        JSR   ASKMOVER
        LD    R0, MINUS_Q
        ADD   R0, R0, R1
        BRz   FINISH
        LD    R2, MINUS_ONE
        ADD   R2, R2, R1                ; the square, counted from 0
        BRn   INVALID
        ADD   R0, R2, #-8
        BRp   INVALID
        LEA   R0, BOARD
        ADD   R2, R2, R0                ; the square's address
        LDR   R0, R2, #0
        NOT   R0, R0
        ADD   R0, R0, #1
        ADD   R0, R0, R1                ; zero if the square still holds its digit
        BRnp  OCCUPIED

        JSR   PUTMARK
        JSR   REMOVEOLDEST
        JSR   EVALBOARD                 ; before one mark of a line is put in lower case
        JSR   FADEOLDEST
        JSR   DRAWBOARD
        ADD   R1, R1, #0
        BRp   OVER
        JSR   PASSTURN
        LD    R0, MOVES_MADE
        LD    R1, MINUS_MOST_MOVES
        ADD   R0, R0, R1
        BRn   ASK
        LD    R1, CAT_GAME
OVER    JSR   ANNOUNCE
FINISH  HALT

INVALID LEA   R0, TEXT_INVALID
        PUTS
        BRnzp ASK
OCCUPIED
        LEA   R0, TEXT_OCCUPIED
        PUTS
        BRnzp ASK

; ---------------------------------------------------------------------------------------------
; The data.

BOARD           .STRINGZ "123456789"    ; row by row; a free square holds its own digit
MOVES_MADE      .FILL #0

BOARD_POINTER   .FILL BOARD
FIRST_MARK      .FILL x58               ; 'X'
CAT_GAME        .FILL #3
MINUS_MOST_MOVES .FILL #-100
TO_LOWER_CASE   .FILL x20
MINUS_Q         .FILL x-71              ; -'q'
MINUS_ONE       .FILL x-31              ; -'1'
TEXT_WHICH_SQUARE       .STRINGZ " - Which square? [1-9] "
TEXT_INVALID            .STRINGZ "Invalid input\n"
TEXT_OCCUPIED           .STRINGZ "Space occupied\n"

; ---------------------------------------------------------------------------------------------
; PUTMARK: puts the mover's mark on a square, and adds the move to the history.
;   In:  R1 = the square, '1' to '9' in ASCII; R2 = its address; MOVER
;   Out: BOARD, HISTORY, MOVES_MADE

PUTMARK ST    R0, SAVED_R0
        ST    R2, SAVED_R2
        ST    R7, SAVED_R7

        LD    R0, MOVER
        STR   R0, R2, #0
        LD    R0, MOVES_MADE
        LEA   R2, HISTORY
        ADD   R2, R2, R0
        STR   R1, R2, #0
        ADD   R0, R0, #1
        ST    R0, MOVES_MADE
        BRnzp RESTORE

; ---------------------------------------------------------------------------------------------
; REMOVEOLDEST: if the last move made a fourth mark, frees the square of that player's oldest.
;   In:  HISTORY, MOVES_MADE
;   Out: BOARD

REMOVEOLDEST
        ST    R0, SAVED_R0
        ST    R2, SAVED_R2
        ST    R7, SAVED_R7

        LD    R0, MOVES_MADE
        ADD   R0, R0, #-7               ; six moves before the last, counted from 0
        BRn   RESTORE
        JSR   FINDMOVE
        STR   R0, R2, #0
        BRnzp RESTORE

; ---------------------------------------------------------------------------------------------
; FADEOLDEST: if the player who just moved has three marks, puts the oldest in lower case.
;   In:  HISTORY, MOVES_MADE
;   Out: BOARD

FADEOLDEST
        ST    R0, SAVED_R0
        ST    R2, SAVED_R2
        ST    R7, SAVED_R7

        LD    R0, MOVES_MADE
        ADD   R0, R0, #-5               ; four moves before the last, counted from 0
        BRn   RESTORE
        JSR   FINDMOVE
        LDR   R0, R2, #0
        LD    R7, TO_LOWER_CASE
        ADD   R0, R0, R7
        STR   R0, R2, #0

; None of these three calls another, so they share an ending.
RESTORE LD    R0, SAVED_R0
        LD    R2, SAVED_R2
        LD    R7, SAVED_R7
        RET

SAVED_R0        .BLKW 1
SAVED_R2        .BLKW 1
SAVED_R7        .BLKW 1

; ---------------------------------------------------------------------------------------------
; FINDMOVE: looks a move up in the history.
;   In:  R0 = the move's number, counted from 0
;   Out: R0 = its square, '1' to '9' in ASCII; R2 = that square's address

FINDMOVE
        ST    R1, FIND_R1

        LEA   R2, HISTORY
        ADD   R2, R2, R0
        LDR   R0, R2, #0
        LD    R1, MINUS_ONE
        LEA   R2, BOARD
        ADD   R2, R2, R1
        ADD   R2, R2, R0

        LD    R1, FIND_R1
        RET

FIND_R1         .BLKW 1

        .INCLUDE "lib/turns.asm"
        .INCLUDE "lib/drawboard.asm"
        .INCLUDE "lib/evalboard.asm"

HISTORY .BLKW #100                      ; the key of each move, from the first

        .END

; Routines for a game in which X and O take turns at one keyboard.

MOVER           .FILL x58               ; 'X' or 'O'

; ---------------------------------------------------------------------------------------------
; ASKMOVER: prints the mover's mark and a question, and reads and echoes one key.
;   In:  R0 = the question's address; MOVER
;   Out: R1 = the key, in ASCII

ASKMOVER
        ST    R0, TURNS_R0
        ST    R7, TURNS_R7

        LD    R0, MOVER
        OUT
        LD    R0, TURNS_R0
        PUTS
        GETC
        OUT
        ADD   R1, R0, #0
        LD    R0, TURNS_NEWLINE
        OUT
        BRnzp TURNS_RETURN

; ---------------------------------------------------------------------------------------------
; PASSTURN: makes the other player the mover.
;   In and out: MOVER

PASSTURN
        ST    R0, TURNS_R0
        ST    R7, TURNS_R7

        LD    R0, MOVER
        NOT   R0, R0
        ADD   R0, R0, #1
        LD    R7, TURNS_BOTH_MARKS
        ADD   R0, R0, R7
        ST    R0, MOVER
        BRnzp TURNS_RETURN

; ---------------------------------------------------------------------------------------------
; ANNOUNCE: prints how the game ended.
;   In:  R1 = 1 if X won, 2 if O won, 3 for a cat game

ANNOUNCE
        ST    R0, TURNS_R0
        ST    R7, TURNS_R7

        LEA   R0, TURNS_X_WINS
        ADD   R7, R1, #-2
        BRn   ANNOUNCE_PRINT
        LEA   R0, TURNS_O_WINS
        ADD   R7, R1, #-2
        BRz   ANNOUNCE_PRINT
        LEA   R0, TURNS_CAT_GAME
ANNOUNCE_PRINT
        PUTS

; None of these three calls another, so they share an ending.
TURNS_RETURN
        LD    R0, TURNS_R0
        LD    R7, TURNS_R7
        RET

TURNS_X_WINS    .STRINGZ "X wins!\n"
TURNS_O_WINS    .STRINGZ "O wins!\n"
TURNS_CAT_GAME  .STRINGZ "Cat Game!\n"
TURNS_NEWLINE   .FILL x0A
TURNS_BOTH_MARKS .FILL xA7              ; 'X' + 'O'
TURNS_R0        .BLKW 1
TURNS_R7        .BLKW 1

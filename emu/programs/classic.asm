; classic: tic-tac-toe for two players at one keyboard.
;
; An LC-2 instruction can name only addresses on its own 512-word page, and the program spans two:
;
;   page x18 (x3000)   the main loop, the data, EVALBOARD and a jump table to the next page
;   page x19 (x3200)   pointers back to the data, and the other four subroutines
;
; Every subroutine keeps every register, except for a result in R1.

        .ORIG x3000

        .INCLUDE "lib/mainloop.asm"
        .INCLUDE "lib/evalboard.asm"

        .BLKW #389                      ; padding, up to x31F0

; ---------------------------------------------------------------------------------------------
; The jump table. JSR cannot leave the page, but JSRR can go wherever a register points.

TO_GETVALIDINPUT        .FILL GETVALIDINPUT
TO_UPDATEBOARD          .FILL UPDATEBOARD
TO_DRAWBOARD            .FILL DRAWBOARD
TO_PRINTOUTCOME         .FILL PRINTOUTCOME

        .BLKW #12                       ; padding, up to x31FF

; =============================================================================================
; Page x19. It reaches the data through these pointers.

PLAYER_POINTER  .FILL PLAYER
BOARD_POINTER   .FILL BOARD

; ---------------------------------------------------------------------------------------------
; GETVALIDINPUT: prompts the player to move until the key is a free square or 'q'.
;   In:  PLAYER, BOARD
;   Out: R1 = the key, in ASCII

GETVALIDINPUT
        ST    R0, INPUT_R0
        ST    R2, INPUT_R2
        ST    R7, INPUT_R7

INPUT_ASK
        LEA   R0, PROMPT_X
        LDI   R2, PLAYER_POINTER
        BRp   INPUT_PROMPT
        LEA   R0, PROMPT_O
INPUT_PROMPT
        PUTS
        GETC
        OUT
        ADD   R1, R0, #0
        LD    R0, NEWLINE
        OUT

        LD    R2, MINUS_Q
        ADD   R2, R2, R1
        BRz   INPUT_DONE
        LD    R2, MINUS_ONE
        ADD   R2, R2, R1                ; the square, counted from 0
        BRn   INPUT_INVALID
        ADD   R0, R2, #-8
        BRp   INPUT_INVALID

        LD    R0, BOARD_POINTER
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        NOT   R0, R0
        ADD   R0, R0, #1
        ADD   R0, R0, R1                ; zero if the square still holds its digit
        BRz   INPUT_DONE
        LEA   R0, TEXT_OCCUPIED
        PUTS
        BRnzp INPUT_ASK
INPUT_INVALID
        LEA   R0, TEXT_INVALID
        PUTS
        BRnzp INPUT_ASK

INPUT_DONE
        LD    R0, INPUT_R0
        LD    R2, INPUT_R2
        LD    R7, INPUT_R7
        RET

PROMPT_X        .STRINGZ "X - Which square? [1-9] "
PROMPT_O        .STRINGZ "O - Which square? [1-9] "
TEXT_INVALID    .STRINGZ "Invalid input\n"
TEXT_OCCUPIED   .STRINGZ "Space occupied\n"
NEWLINE         .FILL x0A
MINUS_Q         .FILL x-71              ; -'q'
MINUS_ONE       .FILL x-31              ; -'1'
INPUT_R0        .BLKW 1
INPUT_R2        .BLKW 1
INPUT_R7        .BLKW 1

; ---------------------------------------------------------------------------------------------
; UPDATEBOARD: puts the mover's mark on a square, and passes the turn.
;   In:  R1 = the square, '1' to '9' in ASCII; PLAYER
;   Out: BOARD, PLAYER

UPDATEBOARD
        ST    R0, UPDATE_R0
        ST    R2, UPDATE_R2

        LD    R2, BOARD_POINTER
        LD    R0, MINUS_ONE
        ADD   R0, R0, R1
        ADD   R2, R2, R0                ; the square's address

        LDI   R0, PLAYER_POINTER
        BRz   UPDATE_O
        LD    R0, MARK_X
        BRnzp UPDATE_PLACE
UPDATE_O
        LD    R0, MARK_O
UPDATE_PLACE
        STR   R0, R2, #0

        LDI   R0, PLAYER_POINTER
        NOT   R0, R0
        AND   R0, R0, #1
        STI   R0, PLAYER_POINTER

        LD    R0, UPDATE_R0
        LD    R2, UPDATE_R2
        RET

MARK_X          .FILL x58               ; 'X'
MARK_O          .FILL x4F               ; 'O'
UPDATE_R0       .BLKW 1
UPDATE_R2       .BLKW 1

        .INCLUDE "lib/drawboard.asm"

; ---------------------------------------------------------------------------------------------
; PRINTOUTCOME: announces how the game ended.
;   In:  R1 = 1 if X won, 2 if O won, 3 for a cat game; for 0 it prints nothing

PRINTOUTCOME
        ST    R0, OUTCOME_R0
        ST    R7, OUTCOME_R7

        LEA   R0, OUTCOME_TEXTS
        ADD   R0, R0, R1
        LDR   R0, R0, #0
        PUTS

        LD    R0, OUTCOME_R0
        LD    R7, OUTCOME_R7
        RET

OUTCOME_TEXTS   .FILL TEXT_NOTHING
                .FILL TEXT_X_WINS
                .FILL TEXT_O_WINS
                .FILL TEXT_CAT_GAME
TEXT_NOTHING    .STRINGZ ""
TEXT_X_WINS     .STRINGZ "X wins!\n"
TEXT_O_WINS     .STRINGZ "O wins!\n"
TEXT_CAT_GAME   .STRINGZ "Cat Game!\n"
OUTCOME_R0      .BLKW 1
OUTCOME_R7      .BLKW 1

        .END

; solo: tic-tac-toe against the LC-2, after Mike Scanlin's 1986 game for the Macintosh.
; You are the circles (O), and the computer is the squares (#).
;
;   page x18   the keys and the state of the game
;   page x19   the computer's play
;   page x1A   drawing the screen; then the texts and the stack
;
; Every subroutine keeps every register, except for a result in R1. R6 points at the top of the
; stack, which grows up.

        .ORIG x3000

MAIN    LD    R6, STACK_POINTER
        BRnzp NEW_GAME

; ---------------------------------------------------------------------------------------------
; The main loop: draws the screen, reads a key into R0, and jumps to what it does. Each of those
; comes back to QUIETLY, or to SAY with a message in R0.

QUIETLY LD    R0, AT_NOTHING
SAY     LD    R2, TO_DRAWSCREEN
        JSRR  R2, #0
        GETC
        LEA   R2, KEYS
FIND_KEY
        LDR   R1, R2, #0
        BRz   MOVE
        ADD   R2, R2, #2
        ADD   R1, R1, R0
        BRnp  FIND_KEY
        ADD   R2, R2, #-1
        LDR   R2, R2, #0
        JMPR  R2, #0

KEYS    .FILL x-6E  .FILL NEW_GAME      ; -'n'
        .FILL x-65  .FILL SET_EASY      ; -'e'
        .FILL x-68  .FILL SET_HARD      ; -'h'
        .FILL x-70  .FILL SET_PERFECT   ; -'p'
        .FILL x-72  .FILL REVERSE       ; -'r'
        .FILL x-63  .FILL PLAYER_CHEAT  ; -'c'
        .FILL x-6B  .FILL MY_CHEAT      ; -'k'
        .FILL x-73  .FILL FLIP_SCORES   ; -'s'
        .FILL x-61  .FILL ABOUT         ; -'a'
        .FILL x-71  .FILL QUIT          ; -'q'
        .FILL #0

; Any other key is taken for a square.
MOVE    LD    R2, MINUS_ONE
        ADD   R2, R2, R0                ; the square, counted from 0
        BRn   INVALID
        ADD   R1, R2, #-8
        BRp   INVALID
        LD    R1, STANDING
        BRp   TOO_LATE
        LEA   R1, BOARD
        ADD   R2, R2, R1
        LD    R3, CIRCLE
        LD    R4, PLAYER_CHEATS
        JSR   MAYTAKE
        ADD   R1, R1, #0
        BRz   OCCUPIED
        STR   R3, R2, #0
        JSR   EVALBOARD
        ADD   R1, R1, #0
        BRp   GAME_OVER
        LD    R2, TO_COMPUTERMOVE
        JSRR  R2, #0
        JSR   EVALBOARD
        ADD   R1, R1, #0
        BRz   QUIETLY

GAME_OVER                               ; with R1 = 1, 2 or 3
        ST    R1, STANDING
        ADD   R1, R1, #-1
        LEA   R2, SCORES
        ADD   R2, R2, R1
        LDR   R0, R2, #0
        ADD   R0, R0, #1
        BRn   ANNOUNCE                  ; a score stops at 32767
        STR   R0, R2, #0
ANNOUNCE
        LEA   R0, AT_OUTCOMES
        ADD   R0, R0, R1
        LDR   R0, R0, #0
        BRnzp SAY

INVALID LD    R0, AT_INVALID
        BRnzp SAY
OCCUPIED
        LD    R0, AT_OCCUPIED
        BRnzp SAY
TOO_LATE
        LD    R0, AT_TOO_LATE
        BRnzp SAY

NEW_GAME
        LEA   R2, BOARD
        LD    R0, DIGIT_ONE
NEW_SQUARE
        STR   R0, R2, #0
        ADD   R0, R0, #1
        ADD   R2, R2, #1
        LDR   R1, R2, #0
        BRnp  NEW_SQUARE
        ST    R1, STANDING
        ADD   R1, R1, #2
        JSR   RANDOMBOUNDS
        LD    R0, AT_YOU_START
        ADD   R1, R1, #-1
        BRz   SAY
        ST    R1, IS_OPENING
        LD    R2, TO_COMPUTERMOVE
        JSRR  R2, #0
        AND   R1, R1, #0
        ST    R1, IS_OPENING
        LD    R0, AT_I_START
        BRnzp SAY

SET_EASY
        LD    R0, EASY
        BRnzp SET_LEVEL
SET_HARD
        LD    R0, HARD
        BRnzp SET_LEVEL
SET_PERFECT
        LD    R0, PERFECT
SET_LEVEL
        ST    R0, LEVEL
        BRnzp QUIETLY

; Nobody has a line during a game, so nobody has one after the swap.
REVERSE LD    R1, STANDING
        BRp   TOO_LATE
        LEA   R2, BOARD
REVERSE_SQUARE
        JSR   ISFREE
        ADD   R1, R1, #0
        BRp   REVERSE_NEXT
        LDR   R3, R2, #0
        JSR   OTHERMARK
        STR   R1, R2, #0
REVERSE_NEXT
        ADD   R2, R2, #1
        LDR   R1, R2, #0
        BRnp  REVERSE_SQUARE
        BRnzp QUIETLY

PLAYER_CHEAT
        LEA   R2, PLAYER_CHEATS
        LD    R0, AT_YOU_CHEAT
        BRnzp FLIP
MY_CHEAT
        LEA   R2, COMPUTER_CHEATS
        LD    R0, AT_I_CHEAT
        BRnzp FLIP
FLIP_SCORES
        LEA   R2, SCORES_SHOWN
        LD    R0, AT_NOTHING
FLIP    LDR   R1, R2, #0                ; R2 points at the setting; R0 is said if it turns on
        NOT   R1, R1
        AND   R1, R1, #1
        STR   R1, R2, #0
        BRp   SAY
        BRnzp QUIETLY

ABOUT   AND   R0, R0, #0
        BRnzp SAY

QUIT    HALT

; ---------------------------------------------------------------------------------------------
; The state of the game.

BOARD           .STRINGZ "123456789"    ; row by row; a free square holds its own digit
STANDING        .FILL #0                ; as EVALBOARD gives it
IS_OPENING      .FILL #0                ; 1 while the computer makes a game's first move
LEVEL           .FILL #0                ; EASY, HARD or PERFECT
PLAYER_CHEATS   .FILL #0
COMPUTER_CHEATS .FILL #0
SCORES_SHOWN    .FILL #1
SCORES          .BLKW 3                 ; wins, losses, draws

EASY            .FILL #0
HARD            .FILL #1
PERFECT         .FILL #2
FIRST_MARK:
CIRCLE          .FILL x4F               ; 'O'
DIGIT_ONE       .FILL x31
MINUS_ONE       .FILL x-31              ; -'1'

STACK_POINTER   .FILL STACK
TO_COMPUTERMOVE .FILL COMPUTERMOVE
TO_DRAWSCREEN   .FILL DRAWSCREEN
AT_NOTHING      .FILL TEXT_NOTHING
AT_INVALID      .FILL TEXT_INVALID
AT_OCCUPIED     .FILL TEXT_OCCUPIED
AT_TOO_LATE     .FILL TEXT_TOO_LATE
AT_YOU_START    .FILL TEXT_YOU_START
AT_I_START      .FILL TEXT_I_START
AT_YOU_CHEAT    .FILL TEXT_YOU_CHEAT
AT_I_CHEAT      .FILL TEXT_I_CHEAT
AT_OUTCOMES     .FILL TEXT_YOU_WIN
                .FILL TEXT_I_WIN
                .FILL TEXT_CAT_GAME

        .INCLUDE "lib/evalboard.asm"
        .INCLUDE "lib/randombounds.asm"
        .INCLUDE "solo/squares.asm"

        .PAGE
        .INCLUDE "solo/opponent.asm"

        .PAGE
        .INCLUDE "solo/screen.asm"

STACK   .BLKW #80                       ; COMPUTERMOVE, and VALUE nine deep
        .END

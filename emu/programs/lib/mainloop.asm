; ---------------------------------------------------------------------------------------------
; The main loop. R2 holds the address of the subroutine being called.

MAIN    LD    R2, TO_DRAWBOARD
        JSRR  R2, #0
TURN    LD    R2, TO_GETVALIDINPUT
        JSRR  R2, #0
        LD    R0, MINUS_QUIT
        ADD   R0, R0, R1
        BRz   FINISH
        LD    R2, TO_UPDATEBOARD
        JSRR  R2, #0
        LD    R2, TO_DRAWBOARD
        JSRR  R2, #0
        JSR   EVALBOARD
        ADD   R1, R1, #0
        BRz   TURN
        LD    R2, TO_PRINTOUTCOME
        JSRR  R2, #0
FINISH  HALT

; ---------------------------------------------------------------------------------------------
; The data.

PLAYER          .FILL #1                ; 1 while X is to move, 0 for O
BOARD           .STRINGZ "123456789"    ; row by row; a free square holds its own digit
FIRST_MARK      .FILL x58               ; 'X'
MINUS_QUIT      .FILL x-71              ; -'q'

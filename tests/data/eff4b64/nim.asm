; Nim for two players: take 1 to 3 sticks in turn. Whoever takes the last one wins.
;
;   R1 = the sticks that are left     R3 = the mover's letter

        .ORIG x3000

        LD    R1, STICKS
        LD    R3, LETTER_X

DRAW    ADD   R2, R1, #0
STICK   LEA   R0, TEXT_STICK
        PUTS
        ADD   R2, R2, #-1
        BRp   STICK
        LD    R0, NEWLINE
        OUT

ASK     ADD   R0, R3, #0                ; the manifest gives the keyboard to whoever is named here
        OUT
        LEA   R0, TEXT_PROMPT
        PUTS
        GETC
        OUT
        ADD   R2, R0, #0
        LD    R0, NEWLINE
        OUT

        LD    R0, MINUS_Q
        ADD   R0, R0, R2
        BRz   FINISH
        LD    R0, MINUS_ZERO
        ADD   R2, R2, R0                ; how many to take
        BRnz  REFUSE
        ADD   R0, R2, #-3
        BRp   REFUSE
        NOT   R2, R2
        ADD   R2, R2, #1
        ADD   R2, R2, R1                ; how many that would leave
        BRn   REFUSE
        BRz   WON

        ADD   R1, R2, #0
        NOT   R3, R3                    ; the other letter is their sum, less this one
        ADD   R3, R3, #1
        LD    R0, BOTH_LETTERS
        ADD   R3, R3, R0
        BRnzp DRAW

REFUSE  LEA   R0, TEXT_REFUSED
        PUTS
        BRnzp ASK

WON     ADD   R0, R3, #0                ; and it ends the match on seeing this
        OUT
        LEA   R0, TEXT_WON
        PUTS
FINISH  HALT

STICKS          .FILL #15
LETTER_X        .FILL x58
BOTH_LETTERS    .FILL x58 + x4F         ; 'X' + 'O'
MINUS_Q         .FILL x-71
MINUS_ZERO      .FILL x-30
NEWLINE         .FILL x0A
TEXT_STICK      .STRINGZ "| "
TEXT_PROMPT     .STRINGZ ", take how many? [1-3] "
TEXT_REFUSED    .STRINGZ "Take 1, 2 or 3, and no more than there are.\n"
TEXT_WON        .STRINGZ " took the last stick, and wins!\n"

        .END

; Nim for two players: take 1 to 3 sticks in turn. Whoever takes the last one wins.
;
;   R1 = how many sticks have been taken     R3 = the mover's letter

        .ORIG x3000

        AND   R1, R1, #0
        LD    R3, LETTER_X
        JSR   DRAW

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
        ADD   R0, R1, R2
        ADD   R0, R0, #-15
        BRp   REFUSE

TAKE    LEA   R0, TAKERS
        ADD   R0, R0, R1
        STR   R3, R0, #0
        ADD   R1, R1, #1
        ADD   R2, R2, #-1
        BRp   TAKE
        JSR   DRAW
        ADD   R0, R1, #-15
        BRz   WON

        NOT   R3, R3                    ; the other letter is their sum, less this one
        ADD   R3, R3, #1
        LD    R0, BOTH_LETTERS
        ADD   R3, R3, R0
        BRnzp ASK

REFUSE  LEA   R0, TEXT_REFUSED
        PUTS
        BRnzp ASK

WON     ADD   R0, R3, #0                ; and it ends the match on seeing this
        OUT
        LEA   R0, TEXT_WON
        PUTS
FINISH  HALT

; DRAW: prints the sticks in three rows. A stick shows who took it, or the key that would take it
; and those before it, or else a bar. It changes R0, R2, R4 and R5.
DRAW    ST    R7, DRAW_R7
        AND   R2, R2, #0                ; the stick
DRAW_ROW
        LEA   R0, TEXT_ROW_START
        PUTS
        AND   R4, R4, #0
        ADD   R4, R4, #5                ; the sticks that are left in this row
DRAW_STICK
        LEA   R0, TAKERS
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        BRp   DRAW_PRINT
        NOT   R5, R1
        ADD   R5, R5, R2
        ADD   R5, R5, #2                ; how many must be taken to reach this stick
        LD    R0, ZERO
        ADD   R0, R0, R5
        ADD   R5, R5, #-3
        BRnz  DRAW_PRINT
        LD    R0, BAR
DRAW_PRINT
        OUT
        LEA   R0, TEXT_GAP
        PUTS
        ADD   R2, R2, #1
        ADD   R4, R4, #-1
        BRp   DRAW_STICK
        LEA   R0, TEXT_ROW_END
        PUTS
        ADD   R0, R2, #-15
        BRn   DRAW_ROW
        LD    R7, DRAW_R7
        RET

DRAW_R7         .BLKW 1
TAKERS          .BLKW 15                ; for each stick, the letter of whoever took it
LETTER_X        .FILL x58
BOTH_LETTERS    .FILL x58 + x4F         ; 'X' + 'O'
ZERO            .FILL x30
BAR             .FILL x7C
MINUS_Q         .FILL x-71
MINUS_ZERO      .FILL x-30
NEWLINE         .FILL x0A
TEXT_ROW_START  .STRINGZ ":  "
TEXT_GAP        .STRINGZ "  "
TEXT_ROW_END    .STRINGZ ":\n"
TEXT_PROMPT     .STRINGZ ", take how many? [1-3] "
TEXT_REFUSED    .STRINGZ "Take 1, 2 or 3, and no more than there are.\n"
TEXT_WON        .STRINGZ " took the last stick, and wins!\n"

        .END

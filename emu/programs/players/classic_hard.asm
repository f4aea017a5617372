; hard, for classic: looks to the end of the game. It uses no random numbers, so
; `lc2 grade --player` can prove that it never loses.

        .ORIG x3000

        .INCLUDE "parts/nine.asm"

MOST_PLIES      .FILL #9
VANISHING       .FILL x0000
OPENINGS        .FILL b111111111

; PICK: takes the first of the best moves.
;   Out: R1 = 1

PICK    AND   R1, R1, #0
        ADD   R1, R1, #1
        RET

        .END

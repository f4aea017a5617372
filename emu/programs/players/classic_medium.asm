; medium, for classic: wins if it can, else blocks, else moves at random.

        .ORIG x3000

        .INCLUDE "parts/nine.asm"

MOST_PLIES      .FILL #2
VANISHING       .FILL x0000
OPENINGS        .FILL b111111111

PICK    JMP   RANDOMBOUNDS

        .INCLUDE "../lib/randombounds.asm"

        .END

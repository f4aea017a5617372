; hard, for vanish: looks as far ahead as its instructions allow.

        .ORIG x3000

        .INCLUDE "parts/nine.asm"

MOST_PLIES      .FILL #40
VANISHING       .FILL xFFFF
OPENINGS        .FILL b010101010        ; only an edge wins by force

PICK    JMP   RANDOMBOUNDS

        .INCLUDE "../lib/randombounds.asm"

        .END

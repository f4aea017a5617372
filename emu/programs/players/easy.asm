; easy: plays any game, at random.

        .ORIG x3000

        JSR   READPOSITION
DRAW    LD    R1, CELL_COUNT
        JSR   RANDOMBOUNDS
        JSR   ISPLAYABLE
        BRnp  DRAW
        JSR   PRINTNUMBER
        HALT

        .INCLUDE "../lib/isplayable.asm"
        .INCLUDE "../lib/readposition.asm"
        .INCLUDE "../lib/randombounds.asm"
        .INCLUDE "../lib/printnumber.asm"

        .END

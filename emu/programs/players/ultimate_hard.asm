; hard, for ultimate: looks as far ahead as its instructions allow.

        .ORIG x3000

        .INCLUDE "parts/ultimate.asm"

MOST_PLIES      .FILL #20

        .END

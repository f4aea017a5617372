; medium, for ultimate: looks at its move and the reply.

        .ORIG x3000

        .INCLUDE "parts/ultimate.asm"

MOST_PLIES      .FILL #2

        .END

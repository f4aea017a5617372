; A set of squares is a word: bit 0 stands for square 1, and bit 8 for square 9. A set of lines has
; a bit for each of the eight. These tables have an entry for each of the 512 sets of squares.

TO_SIZE         .FILL x4000             ; how many members the set has
TO_TOUCHED      .FILL x4200             ; the lines of which it has a square
TO_NEARLY       .FILL x4400             ; the lines of which it has two squares or more
TO_COMPLETING   .FILL x4600             ; the squares that would give it a line
ALL_NINE        .FILL x1FF

; ---------------------------------------------------------------------------------------------
; MAKETABLES: fills in the tables. The empty set's entries are zero already. It changes R0 to R6.

MAKETABLES
        AND   R1, R1, #0
TABLE_SET
        ADD   R0, R1, #1
        AND   R2, R0, R1                ; the next set, without its lowest member
        ADD   R1, R0, #0
        LD    R3, TO_SIZE
        ADD   R2, R2, R3
        LDR   R0, R2, #0
        ADD   R0, R0, #1
        ADD   R3, R3, R1
        STR   R0, R3, #0

        AND   R2, R2, #0                ; touched
        AND   R3, R3, #0                ; nearly
        AND   R4, R4, #0                ; completing
        LEA   R5, TABLE_LINES
TABLE_LINE
        ADD   R2, R2, R2                ; make room for this line's bit
        ADD   R3, R3, R3
        LDR   R0, R5, #0
        AND   R6, R0, R1
        BRz   TABLE_NEXT_LINE
        ADD   R2, R2, #1
        NOT   R6, R1
        AND   R0, R0, R6                ; the line's squares that the set lacks
        ADD   R6, R0, #-1
        AND   R6, R6, R0                ; zero unless there are two of those
        BRnp  TABLE_NEXT_LINE
        ADD   R3, R3, #1
        NOT   R6, R0
        AND   R4, R4, R6
        ADD   R4, R4, R0
TABLE_NEXT_LINE
        ADD   R5, R5, #1
        LDR   R0, R5, #0
        BRnp  TABLE_LINE

        LD    R0, TO_TOUCHED
        ADD   R0, R0, R1
        STR   R2, R0, #0
        LD    R0, TO_NEARLY
        ADD   R0, R0, R1
        STR   R3, R0, #0
        LD    R0, TO_COMPLETING
        ADD   R0, R0, R1
        STR   R4, R0, #0
        LD    R0, ALL_NINE
        NOT   R2, R1
        AND   R0, R0, R2
        BRnp  TABLE_SET
        RET

TABLE_LINES
        .FILL b000000111
        .FILL b000111000
        .FILL b111000000
        .FILL b001001001
        .FILL b010010010
        .FILL b100100100
        .FILL b100010001
        .FILL b001010100
        .FILL #0

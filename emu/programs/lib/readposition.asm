; ---------------------------------------------------------------------------------------------
; READPOSITION: reads the line that a player is given, such as "X X.O.X...O 1 3 5 9".
;   Out: SEAT = 'X' or 'O'
;        CELL_COUNT, and that many characters from the address in TO_CELLS
;        MOVE_COUNT, and that many cells from the address in TO_MOVES, each counted from 1
;        It changes R0 to R3.

READPOSITION
        ST    R7, READ_R7

        GETC
        ST    R0, SEAT
        GETC                            ; the space
        LD    R2, TO_CELLS
        AND   R3, R3, #0
READ_CELL
        ST    R3, CELL_COUNT
        GETC
        STR   R0, R2, #0
        ADD   R2, R2, #1
        ADD   R3, R3, #1
        LD    R1, READ_MINUS_SPACE
        ADD   R1, R1, R0
        BRp   READ_CELL                 ; until a space, or the line's end

        LD    R2, TO_MOVES
        AND   R3, R3, #0
READ_MOVE
        ST    R3, MOVE_COUNT
        ADD   R0, R0, #-10
        BRz   READ_DONE                 ; the line has ended
        AND   R1, R1, #0
READ_DIGIT
        STR   R1, R2, #0
        ADD   R0, R1, R1
        ADD   R1, R0, R0
        ADD   R1, R1, R1
        ADD   R1, R1, R0                ; ten times the digits so far
        GETC
        LD    R7, READ_MINUS_ZERO
        ADD   R1, R1, R0
        ADD   R1, R1, R7
        ADD   R7, R7, R0
        BRzp  READ_DIGIT                ; until a space, or the line's end
        ADD   R2, R2, #1
        ADD   R3, R3, #1
        BRnzp READ_MOVE

READ_DONE
        LD    R7, READ_R7
        RET

SEAT                    .BLKW 1
CELL_COUNT              .BLKW 1
MOVE_COUNT              .BLKW 1
TO_CELLS                .FILL xE000     ; this memory is free, up to the devices at xF3FC
TO_MOVES                .FILL xE200
READ_MINUS_SPACE        .FILL x-20
READ_MINUS_ZERO         .FILL x-30
READ_R7                 .BLKW 1

; The computer's play. It reaches the page before through these pointers.

ITS_BOARD       .FILL BOARD
ITS_LINES       .FILL EVAL_LINES
ITS_LEVEL       .FILL LEVEL
ITS_CHEATING    .FILL COMPUTER_CHEATS
ITS_OPENING     .FILL IS_OPENING
TO_EVALBOARD    .FILL EVALBOARD
TO_ISFREE       .FILL ISFREE
TO_MAYTAKE      .FILL MAYTAKE
TO_OTHERMARK    .FILL OTHERMARK
TO_RANDOMBOUNDS .FILL RANDOMBOUNDS
MY_MARK         .FILL x23               ; '#'
YOUR_MARK       .FILL x4F               ; 'O'

; ---------------------------------------------------------------------------------------------
; COMPUTERMOVE: rates each square that the computer may take, and takes one of the best at random.
;   In:  BOARD, with the game in progress; LEVEL; COMPUTER_CHEATS; IS_OPENING
;   Out: BOARD

COMPUTERMOVE
        STR   R0, R6, #1
        STR   R1, R6, #2
        STR   R2, R6, #3
        STR   R3, R6, #4
        STR   R4, R6, #5
        STR   R5, R6, #6
        STR   R7, R6, #7
        ADD   R6, R6, #7

        AND   R0, R0, #0
        ST    R0, BEST_COUNT
        ADD   R0, R0, #9
        ST    R0, MINUS_BEST            ; any rating beats this
        LD    R2, ITS_BOARD
        LD    R3, MY_MARK
        LDI   R4, ITS_CHEATING
CHOOSE_SQUARE
        LD    R5, TO_MAYTAKE
        JSRR  R5, #0
        ADD   R1, R1, #0
        BRz   CHOOSE_NEXT
        JSR   RATE
        LD    R0, MINUS_BEST
        ADD   R0, R0, R1
        BRn   CHOOSE_NEXT
        BRz   CHOOSE_KEEP
        NOT   R1, R1                    ; better than all so far
        ADD   R1, R1, #1
        ST    R1, MINUS_BEST
        AND   R0, R0, #0
        ST    R0, BEST_COUNT
CHOOSE_KEEP
        LD    R1, BEST_COUNT
        ADD   R1, R1, #1
        ST    R1, BEST_COUNT
        LEA   R0, BEST_COUNT
        ADD   R0, R0, R1
        STR   R2, R0, #0
CHOOSE_NEXT
        ADD   R2, R2, #1
        LDR   R0, R2, #0
        BRnp  CHOOSE_SQUARE

        LD    R1, BEST_COUNT
        LD    R5, TO_RANDOMBOUNDS
        JSRR  R5, #0
        LEA   R0, BEST_COUNT
        ADD   R0, R0, R1
        LDR   R2, R0, #0
        STR   R3, R2, #0

        ADD   R6, R6, #-7
        LDR   R0, R6, #1
        LDR   R1, R6, #2
        LDR   R2, R6, #3
        LDR   R3, R6, #4
        LDR   R4, R6, #5
        LDR   R5, R6, #6
        LDR   R7, R6, #7
        RET

MINUS_BEST      .BLKW 1
BEST_COUNT      .BLKW 1
                .BLKW 9                 ; the best squares' addresses, numbered from 1

; ---------------------------------------------------------------------------------------------
; RATE: says how much the computer wants a square.
;   In:  R2 = the square's address; LEVEL
;   Out: R1 = at easy     0
;             at hard     3 to win, 2 to block, 1 for the centre, else 0
;             at perfect  3 to win, -2 for any other theft, else the game's value, from -1 to 1

RATE    ST    R0, RATE_R0
        ST    R3, RATE_R3
        ST    R4, RATE_R4
        ST    R5, RATE_R5
        ST    R7, RATE_R7
        LDR   R0, R2, #0
        ST    R0, RATE_HELD             ; put back at the end, after trying marks there

        LDI   R1, ITS_LEVEL
        BRz   RATE_DONE
        LD    R5, TO_ISFREE
        JSRR  R5, #0
        ADD   R4, R1, #0                ; 1 if it is free
        LD    R0, MY_MARK
        STR   R0, R2, #0
        LD    R5, TO_EVALBOARD
        JSRR  R5, #0
        ADD   R0, R1, #-2
        BRnp  RATE_NO_WIN
        ADD   R1, R0, #3
        BRnzp RATE_DONE
RATE_NO_WIN
        LDI   R0, ITS_LEVEL
        ADD   R0, R0, #-1
        BRp   RATE_PERFECTLY

        LD    R0, YOUR_MARK
        STR   R0, R2, #0
        JSRR  R5, #0
        ADD   R0, R1, #-1
        BRnp  RATE_NO_BLOCK
        ADD   R1, R0, #2
        BRnzp RATE_DONE
RATE_NO_BLOCK
        AND   R1, R1, #0
        LD    R0, ITS_BOARD
        NOT   R0, R0
        ADD   R0, R0, R2
        ADD   R0, R0, #-3               ; zero at BOARD + 4
        BRnp  RATE_DONE
        ADD   R1, R1, #1
        BRnzp RATE_DONE

RATE_PERFECTLY
        ADD   R1, R4, #-2
        ADD   R4, R4, #0
        BRz   RATE_DONE
        AND   R1, R1, #0
        LDI   R0, ITS_OPENING
        BRp   RATE_DONE                 ; every opening is a draw, and searching nine is slow
        LD    R3, YOUR_MARK
        JSR   VALUE                     ; with R4 = 1, for the exact value
        NOT   R1, R1
        ADD   R1, R1, #1

RATE_DONE
        LD    R0, RATE_HELD
        STR   R0, R2, #0
        LD    R0, RATE_R0
        LD    R3, RATE_R3
        LD    R4, RATE_R4
        LD    R5, RATE_R5
        LD    R7, RATE_R7
        RET

RATE_HELD       .BLKW 1
RATE_R0         .BLKW 1
RATE_R3         .BLKW 1
RATE_R4         .BLKW 1
RATE_R5         .BLKW 1
RATE_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; VALUE: searches the game to its end, with both sides playing their best and nobody cheating.
;   In:  BOARD, on which nobody has a line; R3 = the mark of the side to move
;        R4 = a value that is good enough: the search stops on finding one so high
;   Out: R1 = 1 if that side wins, 0 for a draw, -1 if it loses
;
; Its frame on the stack holds R0, R2 to R5 and R7, and then what a tried square held.

VALUE   STR   R0, R6, #1
        STR   R2, R6, #2
        STR   R3, R6, #3
        STR   R4, R6, #4
        STR   R5, R6, #5
        STR   R7, R6, #6

        JSR   THREAT
        ADD   R1, R1, #0
        BRz   VALUE_SEARCH
        AND   R1, R1, #0
        ADD   R1, R1, #1
        BRnzp VALUE_DONE

VALUE_SEARCH
        LD    R0, TO_OTHERMARK
        JSRR  R0, #0
        ADD   R3, R1, #0                ; from here on, the other side's mark
        JSR   THREAT
        ADD   R0, R1, #0                ; if not 0, the only square worth trying
        AND   R5, R5, #0
        ADD   R5, R5, #-2               ; the best so far; -2 until a square is tried
        ADD   R2, R0, #0
        BRnp  VALUE_TRY
        LD    R2, ITS_BOARD
VALUE_SQUARE
        LD    R1, TO_ISFREE
        JSRR  R1, #0
        ADD   R1, R1, #0
        BRz   VALUE_NEXT
VALUE_TRY
        LDR   R1, R2, #0
        STR   R1, R6, #7
        LDR   R1, R6, #3
        STR   R1, R2, #0
        NOT   R4, R5                    ; a reply that good makes this no better than our best
        ADD   R4, R4, #1
        ADD   R1, R4, #-2
        BRnp  VALUE_RECURSE
        ADD   R4, R1, #1
VALUE_RECURSE
        ADD   R6, R6, #7
        JSR   VALUE
        ADD   R6, R6, #-7
        LDR   R4, R6, #7
        STR   R4, R2, #0

        ADD   R4, R1, R5
        BRzp  VALUE_TRIED
        NOT   R5, R1
        ADD   R5, R5, #1
VALUE_TRIED
        ADD   R0, R0, #0
        BRnp  VALUE_FOUND
        LDR   R4, R6, #4
        NOT   R4, R4
        ADD   R4, R4, #1
        ADD   R4, R4, R5
        BRzp  VALUE_FOUND
VALUE_NEXT
        ADD   R2, R2, #1
        LDR   R1, R2, #0
        BRnp  VALUE_SQUARE
VALUE_FOUND
        ADD   R1, R5, #2
        BRz   VALUE_DONE                ; a full board is a draw
        ADD   R1, R5, #0

VALUE_DONE
        LDR   R0, R6, #1
        LDR   R2, R6, #2
        LDR   R3, R6, #3
        LDR   R4, R6, #4
        LDR   R5, R6, #5
        LDR   R7, R6, #6
        RET

; ---------------------------------------------------------------------------------------------
; THREAT: finds a free square that would give a side a line.
;   In:  BOARD; R3 = the side's mark
;   Out: R1 = the square's address, or 0
;
; Take two of the mark from the sum of a line's characters. What is left is a digit only if the
; line has two such marks and a free square, and then it is that square's digit.

THREAT  ST    R0, THREAT_R0
        ST    R2, THREAT_R2
        ST    R4, THREAT_R4
        ST    R5, THREAT_R5

        ADD   R5, R3, R3
        LD    R0, THREAT_ONE
        ADD   R5, R5, R0
        NOT   R5, R5
        ADD   R5, R5, #1                ; minus two marks and '1'
        LD    R2, ITS_BOARD
        LD    R4, ITS_LINES
THREAT_LINE
        LDR   R0, R4, #0
        BRn   THREAT_NONE
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        ADD   R1, R5, R0
        LDR   R0, R4, #1
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        ADD   R1, R1, R0
        LDR   R0, R4, #2
        ADD   R0, R0, R2
        LDR   R0, R0, #0
        ADD   R4, R4, #3
        ADD   R1, R1, R0                ; the free square, counted from 0, if it is 0 to 8
        BRn   THREAT_LINE
        ADD   R0, R1, #-8
        BRp   THREAT_LINE
        ADD   R1, R1, R2
        BRnzp THREAT_DONE
THREAT_NONE
        AND   R1, R1, #0

THREAT_DONE
        LD    R0, THREAT_R0
        LD    R2, THREAT_R2
        LD    R4, THREAT_R4
        LD    R5, THREAT_R5
        RET

THREAT_ONE      .FILL x31               ; '1'
THREAT_R0       .BLKW 1
THREAT_R2       .BLKW 1
THREAT_R4       .BLKW 1
THREAT_R5       .BLKW 1

; A player for ultimate: an alpha-beta search, which looks ahead one ply, then two, and so on. A ply
; is one side's move. It rates a position by the lines that each side could still complete, on the
; small boards and on the big one.
;
; The program that includes this gives MOST_PLIES, which is how far to look.
;
; A set of boards is a word, just as a set of squares is. R6 points to the newest frame of a stack
; that grows down. A frame has 20 words, and is a position as its mover sees it:
;   0  the address of the mover's nine sets     9  alpha: the best that the mover is sure of
;   1  the same for the other side             10  minus beta: the same for the other side
;   2  the boards that the mover has won       11  the return address
;   3  those that the other side has won       12  the board that is being tried
;   4  the boards that are closed              13  its squares that are left to try
;   5  the rating of the small boards          14  word 5, without that board
;   6  the rating of the big board             15  the address of the mover's set there
;   7  the boards that are left to try         16  that set, before the move
;   8  the plies that are left                 17  the other side's set there
; So word 22 is word 2 of the position before. Subroutines keep only R6.

        JSR   READPOSITION
        JSR   MAKETABLES
        LD    R6, STACK
        LD    R0, TO_SETS
        STR   R0, R6, #0
        ADD   R0, R0, #9
        STR   R0, R6, #1
REPLAY  LD    R0, MOVE_COUNT
        ADD   R0, R0, #-1
        ST    R0, MOVE_COUNT
        BRn   SHUFFLE
        LD    R0, TO_MOVES
        LDR   R1, R0, #0
        ADD   R0, R0, #1
        ST    R0, TO_MOVES
        JSR   OPENCELL
        JSR   PLAY
        BRnzp REPLAY

; List the cells that can be played, in a random order, with a zero after them.
SHUFFLE LD    R5, CELL_COUNT
        AND   R4, R4, #0
SHUFFLE_NEXT
        ADD   R1, R5, #0
        JSR   ISPLAYABLE
        BRnp  SHUFFLE_SKIP
        ADD   R1, R4, #1
        JSR   RANDOMBOUNDS
        LD    R2, TO_CHOICES
        ADD   R1, R1, R2
        ADD   R1, R1, #-1               ; this cell's place
        LDR   R0, R1, #0
        ADD   R2, R2, R4
        STR   R0, R2, #0                ; what was there goes to the end
        STR   R5, R1, #0
        ADD   R4, R4, #1
SHUFFLE_SKIP
        ADD   R5, R5, #-1
        BRp   SHUFFLE_NEXT

; The best move so far is kept at the front of the list, so the search can stop at any moment.
DEEPEN  LDR   R0, R6, #8
        ADD   R0, R0, #1
        STR   R0, R6, #8
        LD    R0, WORST
        STR   R0, R6, #9
        STR   R0, R6, #10
        LD    R2, TO_CHOICES
DEEPEN_NEXT
        ST    R2, CHOICE
        LDR   R1, R2, #0
        BRz   DEEPEN_DONE
        JSR   OPENCELL
        JSR   TRY
        LD    R2, CHOICE
        ADD   R0, R0, #0
        BRnz  DEEPEN_SKIP
        LDR   R0, R2, #0
        LDI   R1, TO_CHOICES
        STI   R0, TO_CHOICES
        STR   R1, R2, #0
DEEPEN_SKIP
        ADD   R2, R2, #1
        BRnzp DEEPEN_NEXT
DEEPEN_DONE
        LDR   R0, R6, #8
        NOT   R0, R0
        LD    R1, MOST_PLIES
        ADD   R0, R0, R1
        BRzp  DEEPEN

ANSWER  LDI   R1, TO_CHOICES
        JSR   PRINTNUMBER
        HALT

TO_SETS         .FILL x4800             ; X's nine, and then O's
TO_CHOICES      .FILL x4900
STACK           .FILL xD000
CHOICE          .BLKW 1
WORST           .FILL #-10000
LOST            .FILL #-5000
WORK_LEFT       .FILL #29000            ; each unit takes at most 165 instructions

; ---------------------------------------------------------------------------------------------
; TRY: plays a move, searches on from there, and takes the move back. It calls itself. If WORK_LEFT
; runs out, it goes to ANSWER.
;   In:  R0 = the square, in the board that has been opened
;   Out: R0 is above zero if the move is the best so far, and has raised alpha

TRY     STR   R7, R6, #11
        JSR   PLAY
        LD    R0, WORK_LEFT
        ADD   R0, R0, #-1
        ST    R0, WORK_LEFT
        BRn   ANSWER
        LDR   R1, R6, #7
        BRz   TRY_RATE                  ; the game is over
        LDR   R0, R6, #28
        ADD   R0, R0, #-1
        BRz   TRY_RATE                  ; that was the last ply
        STR   R0, R6, #8
        LDR   R0, R6, #30
        STR   R0, R6, #9
        LDR   R0, R6, #29
        STR   R0, R6, #10
TRY_BOARD
        LDR   R1, R6, #7
        BRz   TRY_SEARCHED
        ADD   R0, R1, #-1
        AND   R0, R0, R1                ; without the lowest
        STR   R0, R6, #7
        NOT   R0, R0
        AND   R0, R0, R1                ; the lowest
        JSR   OPENBOARD
TRY_SQUARE
        LDR   R1, R6, #13
        BRz   TRY_BOARD
        ADD   R0, R1, #-1
        AND   R0, R0, R1
        STR   R0, R6, #13
        NOT   R0, R0
        AND   R0, R0, R1
        JSR   TRY
        LDR   R0, R6, #9
        LDR   R1, R6, #10
        ADD   R0, R0, R1
        BRn   TRY_SQUARE                ; otherwise the other side would never allow this
TRY_SEARCHED
        LDR   R0, R6, #9
        BRnzp TRY_TAKE_BACK

TRY_RATE
        LDR   R0, R6, #5
        LDR   R2, R6, #6
        ADD   R0, R0, R2
        ADD   R2, R1, #-1
        AND   R2, R2, R1
        BRz   TRY_TAKE_BACK
        ADD   R0, R0, #10               ; for having a choice of boards
TRY_TAKE_BACK
        ADD   R6, R6, #10
        ADD   R6, R6, #10
        LDR   R1, R6, #15
        LDR   R2, R6, #16
        STR   R2, R1, #0
        LDR   R7, R6, #11
        NOT   R1, R0
        ADD   R1, R1, #1                ; the rating, as this position's mover sees it
        LDR   R2, R6, #9
        ADD   R0, R0, R2
        NOT   R0, R0
        ADD   R0, R0, #1                ; that, less alpha
        BRnz  TRY_DONE
        STR   R1, R6, #9
TRY_DONE
        RET

; ---------------------------------------------------------------------------------------------
; OPENCELL: opens a cell's board, as OPENBOARD does.
;   In:  R1 = the cell, counted from 1
;   Out: R0 = its square

OPENCELL
        ST    R7, CELL_R7
        AND   R0, R0, #0
        ADD   R0, R0, #1
        ADD   R2, R0, #0
CELL_BOARD
        ADD   R1, R1, #-9
        BRnz  CELL_SQUARE
        ADD   R0, R0, R0
        BRnzp CELL_BOARD
CELL_SHIFT
        ADD   R2, R2, R2
        ADD   R1, R1, #-1
CELL_SQUARE
        ADD   R3, R1, #8                ; the square, counted from 0
        BRp   CELL_SHIFT
        ST    R2, PLAY_SQUARE
        JSR   OPENBOARD
        LD    R0, PLAY_SQUARE
        LD    R7, CELL_R7
        RET

CELL_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; OPENBOARD: gets ready to play in a board, by filling in words 12 to 17 of the frame.
;   In:  R0 = the board

OPENBOARD
        ST    R7, PLAY_R7
        LD    R1, WORK_LEFT
        ADD   R1, R1, #-1
        ST    R1, WORK_LEFT
        STR   R0, R6, #12
        LD    R1, TO_SIZE
        ADD   R0, R0, R1
        ADD   R0, R0, #-1
        LDR   R0, R0, #0                ; the board's number, which is how many bits lie below its own
        LDR   R1, R6, #0
        ADD   R1, R1, R0
        STR   R1, R6, #15
        LDR   R2, R1, #0
        STR   R2, R6, #16
        LDR   R1, R6, #1
        ADD   R1, R1, R0
        LDR   R1, R1, #0
        STR   R1, R6, #17
        ADD   R0, R1, R2
        NOT   R0, R0
        LD    R3, ALL_NINE
        AND   R0, R0, R3
        STR   R0, R6, #13
        AND   R5, R5, #0
        JSR   BALANCE                   ; as the other side sees it
        LDR   R1, R6, #5
        ADD   R0, R0, R1
        STR   R0, R6, #14
        LD    R7, PLAY_R7
        RET

; ---------------------------------------------------------------------------------------------
; PLAY: makes a move, and pushes a frame with words 0 to 7 filled in.
;   In:  R0 = the square, in the board that has been opened

PLAY    ST    R7, PLAY_R7
        ST    R0, PLAY_SQUARE
        ADD   R6, R6, #-10
        ADD   R6, R6, #-10
        LDR   R1, R6, #21               ; the sides change places
        STR   R1, R6, #0
        LDR   R1, R6, #20
        STR   R1, R6, #1
        LDR   R1, R6, #23
        STR   R1, R6, #2
        LDR   R1, R6, #34
        NOT   R1, R1
        ADD   R1, R1, #1
        STR   R1, R6, #5                ; a board that closes counts for no more here

        LDR   R4, R6, #36
        ADD   R2, R4, R0
        LDR   R3, R6, #35
        STR   R2, R3, #0                ; the set, with the new mark
        LDR   R1, R6, #37
        LD    R3, TO_COMPLETING
        ADD   R3, R3, R4
        LDR   R3, R3, #0
        LDR   R4, R6, #22
        AND   R3, R3, R0
        BRnp  PLAY_WINS_BOARD
        STR   R4, R6, #3
        LDR   R3, R6, #32
        ADD   R5, R1, R2
        NOT   R5, R5
        LD    R0, ALL_NINE
        AND   R5, R5, R0
        BRz   PLAY_CLOSES_BOARD
        AND   R5, R5, #0
        JSR   BALANCE
        LDR   R1, R6, #5
        ADD   R0, R0, R1
        STR   R0, R6, #5
        LDR   R0, R6, #26
        NOT   R0, R0
        ADD   R0, R0, #1
        STR   R0, R6, #6
        LDR   R1, R6, #24
        STR   R1, R6, #4
        BRnzp PLAY_SEND

PLAY_WINS_BOARD
        LDR   R3, R6, #32
        ADD   R2, R4, R3
        STR   R2, R6, #3
        LD    R0, TO_COMPLETING
        ADD   R0, R0, R4
        LDR   R0, R0, #0
        AND   R0, R0, R3
        BRz   PLAY_CLOSES_BOARD
        LD    R0, LOST
        BRnzp PLAY_OVER

PLAY_CLOSES_BOARD
        LDR   R5, R6, #24
        ADD   R5, R5, R3
        STR   R5, R6, #4
        LDR   R1, R6, #2
        LDR   R2, R6, #3
        ADD   R0, R1, R2
        NOT   R0, R0
        AND   R5, R5, R0                ; the full boards, which spoil lines for both sides
        JSR   BALANCE
        ADD   R0, R0, R0
        ADD   R0, R0, R0
        ADD   R1, R0, R0
        ADD   R0, R0, R1                ; the big board counts twelve times
        STR   R0, R6, #6
        LDR   R1, R6, #4

PLAY_SEND
        NOT   R1, R1
        LD    R0, PLAY_SQUARE
        AND   R0, R0, R1                ; the board with the square's number, if that is open
        BRnp  PLAY_DONE
        LD    R0, ALL_NINE
        AND   R0, R0, R1
        BRnp  PLAY_DONE
PLAY_OVER
        STR   R0, R6, #6                ; R0 is 0 for a draw
        AND   R0, R0, #0
        STR   R0, R6, #5
PLAY_DONE
        STR   R0, R6, #7
        LD    R7, PLAY_R7
        RET

PLAY_SQUARE     .BLKW 1
PLAY_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; BALANCE: rates a board for one side, less its rating for the other.
;   In:  R1 = the one side's set; R2 = the other's; R5 = the squares that neither can use
;   Out: R0

BALANCE ST    R7, BALANCE_R7
        ADD   R3, R2, #0
        ADD   R4, R1, R5
        JSR   RATE
        ADD   R3, R1, #0
        ADD   R4, R2, R5
        NOT   R5, R0
        JSR   RATE
        ADD   R0, R0, R5
        ADD   R0, R0, #1
        LD    R7, BALANCE_R7
        RET

BALANCE_R7      .BLKW 1

; ---------------------------------------------------------------------------------------------
; RATE: gives 1 for each open line with one of a side's marks, and 4 for each with two. It changes
; only R0, R3 and R4.
;   In:  R3 = the side's set; R4 = the squares that block it
;   Out: R0

RATE    LD    R0, TO_TOUCHED
        ADD   R4, R4, R0
        LDR   R4, R4, #0
        NOT   R4, R4                    ; the open lines
        ADD   R0, R0, R3
        LDR   R0, R0, #0
        AND   R0, R0, R4
        ST    R0, RATE_TOUCHED
        LD    R0, TO_NEARLY
        ADD   R3, R3, R0
        LDR   R3, R3, #0
        AND   R3, R3, R4
        LD    R4, TO_SIZE
        ADD   R3, R3, R4
        LDR   R3, R3, #0
        LD    R0, RATE_TOUCHED
        ADD   R0, R0, R4
        LDR   R0, R0, #0
        ADD   R0, R0, R3
        ADD   R3, R3, R3
        ADD   R0, R0, R3
        RET

RATE_TOUCHED    .BLKW 1

        .INCLUDE "tables.asm"
        .INCLUDE "../../lib/isplayable.asm"
        .INCLUDE "../../lib/readposition.asm"
        .INCLUDE "../../lib/randombounds.asm"
        .INCLUDE "../../lib/printnumber.asm"

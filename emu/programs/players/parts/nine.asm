; A player for a game on nine squares: classic or vanish. A ply is one side's move.
;
; It looks ahead one ply, then two, and so on. At an odd number it asks which moves force a win, and
; at an even number which moves do not lose. It stops when it has a win, or when it would have no
; move left, so it wins as soon as it can and loses as late as it can.
;
; The program that includes this gives these.
;   MOST_PLIES   how far to look
;   VANISHING    all ones if a fourth mark takes away the oldest, else zero
;   OPENINGS     the set of squares from which to choose a game's first move
;   PICK         a subroutine. In: R1 = n. Out: R1 = a number from 1 to n
;
; R6 points to the newest frame of a stack that grows down. A frame is one ply, of five words:
;   0  the square taken, if it will vanish      3  the mover's marks, without the one to vanish
;   1  the squares that are left to try         4  the other side's marks
;   2  the return address
; The moves of the game so far have frames too. So the mover's oldest mark is always six frames up.

        JSR   READPOSITION
        JSR   MAKETABLES
        JSR   REPLAY

DEEPEN  LD    R0, PLIES
        ADD   R0, R0, #1
        ST    R0, PLIES
        JSR   SIFT
        LD    R0, PLIES
        ADD   R4, R4, #0
        BRz   NONE_DOES
        ST    R4, CHOICES
        AND   R1, R0, #1
        BRp   ANSWER                    ; those win
        BRnzp GO_ON
NONE_DOES
        AND   R1, R0, #1
        BRz   ANSWER                    ; every move loses
GO_ON   LD    R1, MOST_PLIES
        NOT   R0, R0
        ADD   R0, R0, R1
        BRzp  DEEPEN

ANSWER  LD    R2, CHOICES
        LD    R1, TO_SIZE
        ADD   R1, R1, R2
        LDR   R1, R1, #0
        JSR   PICK
        ADD   R4, R1, #0                ; how many of the choices to count off
        AND   R1, R1, #0                ; the square
        ADD   R3, R1, #1                ; its bit
ANSWER_NEXT
        ADD   R1, R1, #1
        AND   R0, R2, R3
        ADD   R3, R3, R3
        ADD   R0, R0, #0
        BRz   ANSWER_NEXT
        ADD   R4, R4, #-1
        BRp   ANSWER_NEXT
        JSR   PRINTNUMBER
        HALT

MINE            .BLKW 1
THEIRS          .BLKW 1
CHOICES         .BLKW 1                 ; the best moves that are known so far
PLIES           .FILL #0
STACK           .FILL xD000             ; the memory above it is zero: no moves before the first
POSITIONS_LEFT  .FILL #65000            ; each takes at most 70 instructions

; ---------------------------------------------------------------------------------------------
; REPLAY: plays through the game so far. It changes every register.
;   In:  TO_MOVES, MOVE_COUNT
;   Out: MINE, THEIRS, CHOICES; R6, and the frames of the moves

REPLAY  LD    R6, STACK
        AND   R1, R1, #0                ; the mover's marks
        AND   R2, R2, #0                ; the other side's
        LD    R4, TO_MOVES
        LD    R0, OPENINGS
        LD    R5, MOVE_COUNT
        BRz   REPLAY_DONE
REPLAY_MOVE
        AND   R3, R3, #0
        ADD   R3, R3, #1                ; the square's bit
        LDR   R0, R4, #0
REPLAY_SHIFT
        ADD   R0, R0, #-1
        BRz   REPLAY_MARK
        ADD   R3, R3, R3
        BRnzp REPLAY_SHIFT
REPLAY_MARK
        ADD   R6, R6, #-5
        LD    R0, VANISHING
        AND   R0, R0, R3
        STR   R0, R6, #0
        LDR   R0, R6, #30
        NOT   R0, R0
        AND   R0, R0, R1
        ADD   R1, R2, #0                ; the sides change places
        ADD   R2, R0, R3
        ADD   R4, R4, #1
        ADD   R5, R5, #-1
        BRp   REPLAY_MOVE

        ADD   R0, R1, R2
        NOT   R0, R0
        LD    R3, ALL_NINE
        AND   R0, R0, R3
REPLAY_DONE
        ST    R0, CHOICES
        ST    R1, MINE
        ST    R2, THEIRS
        RET

; ---------------------------------------------------------------------------------------------
; SIFT: tries each of the choices alone. It changes R0 to R5.
;   In:  CHOICES, PLIES, MINE, THEIRS
;   Out: R4 = the set of those that succeed

SIFT    ST    R7, SIFT_R7
        AND   R4, R4, #0
        LD    R1, CHOICES
SIFT_NEXT
        ST    R4, SIFT_KEPT
        ADD   R0, R1, #-1
        AND   R0, R0, R1                ; without the lowest
        ST    R0, SIFT_LEFT
        NOT   R0, R0
        AND   R3, R0, R1                ; the lowest
        ST    R3, SIFT_TRIED
        LD    R1, MINE
        LD    R2, THEIRS
        LD    R5, PLIES
        JSR   SUCCEEDS
        LD    R4, SIFT_KEPT
        ADD   R0, R0, #0
        BRz   SIFT_FAILED
        LD    R3, SIFT_TRIED
        ADD   R4, R4, R3
SIFT_FAILED
        LD    R1, SIFT_LEFT
        BRnp  SIFT_NEXT
        LD    R7, SIFT_R7
        RET

SIFT_KEPT       .BLKW 1
SIFT_LEFT       .BLKW 1
SIFT_TRIED      .BLKW 1
SIFT_R7         .BLKW 1

; ---------------------------------------------------------------------------------------------
; SUCCEEDS: says whether the mover can reach a goal, whatever the other side does. With an odd
; number of plies, the goal is to win within those. With an even number, it is not to lose.
; It calls itself, and changes R0 to R4. If POSITIONS_LEFT runs out, it goes to ANSWER.
;   In:  R1 = the mover's marks; R2 = the other side's; R3 = the squares that may be tried
;        R5 = the plies, at least 1
;   Out: R0 = 0 if the mover cannot

SUCCEEDS
        LD    R0, POSITIONS_LEFT
        ADD   R0, R0, #-1
        BRz   ANSWER
        ST    R0, POSITIONS_LEFT
        ADD   R6, R6, #-5
        STR   R7, R6, #2
        ADD   R5, R5, #-1

        ADD   R4, R1, R2
        NOT   R4, R4
        LD    R0, ALL_NINE
        AND   R4, R4, R0                ; the free squares
        BRz   SUCCEEDS_DRAWN
        AND   R3, R3, R4
        LDR   R0, R6, #30
        NOT   R0, R0
        AND   R1, R1, R0                ; the mover's oldest mark is about to vanish
        LD    R7, TO_COMPLETING
        ADD   R0, R7, R1
        LDR   R0, R0, #0
        AND   R0, R0, R3
        BRnp  SUCCEEDS_DONE             ; a win at once
        ADD   R5, R5, #0
        BRz   SUCCEEDS_DONE             ; that was the last chance to win

        STR   R1, R6, #3
        STR   R2, R6, #4
        LDR   R0, R6, #25               ; the other side's oldest mark
        NOT   R0, R0
        AND   R0, R0, R2
        ADD   R0, R0, R7
        LDR   R0, R0, #0
        AND   R0, R0, R4
        BRz   SUCCEEDS_NEXT
        AND   R3, R3, R0                ; a threat must be blocked
SUCCEEDS_NEXT
        ADD   R0, R3, #0
        BRz   SUCCEEDS_DONE             ; no square is left
        ADD   R0, R3, #-1
        AND   R0, R0, R3                ; without the lowest
        STR   R0, R6, #1
        NOT   R0, R0
        AND   R3, R3, R0                ; the lowest
        LD    R0, VANISHING
        AND   R0, R0, R3
        STR   R0, R6, #0
        LDR   R1, R6, #4                ; the sides change places
        LDR   R2, R6, #3
        ADD   R2, R2, R3
        LD    R3, ALL_NINE
        JSR   SUCCEEDS
        LDR   R3, R6, #1
        ADD   R0, R0, #0
        BRnp  SUCCEEDS_NEXT
        NOT   R0, R0                    ; the other side fails, so the mover succeeds
        BRnzp SUCCEEDS_DONE

SUCCEEDS_DRAWN
        AND   R0, R5, #1                ; which is success if the goal was not to lose
SUCCEEDS_DONE
        ADD   R5, R5, #1
        LDR   R7, R6, #2
        ADD   R6, R6, #5
        RET

        .INCLUDE "tables.asm"
        .INCLUDE "../../lib/readposition.asm"
        .INCLUDE "../../lib/printnumber.asm"

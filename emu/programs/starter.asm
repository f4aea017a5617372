; Tic-tac-toe for two players. The main loop and EVALBOARD are here; the other four subroutines are
; yours to write. Check your work with: lc2 grade FILE
;
; An LC-2 instruction can name only addresses on its own 512-word page, and the program spans two:
;
;   page x18 (x3000)   the main loop, the data, EVALBOARD and a jump table to the next page
;   page x19 (x3200)   pointers back to the data, and your subroutines
;
; Every subroutine keeps every register, except for a result in R1. A trap such as PUTS overwrites
; R7, so save that too.

        .ORIG x3000

        .INCLUDE "lib/mainloop.asm"
        .INCLUDE "lib/evalboard.asm"

        .BLKW #389                      ; padding, up to x31F0

; ---------------------------------------------------------------------------------------------
; The jump table. JSR cannot leave the page, but JSRR can go wherever a register points. As you
; write each subroutine, put its label in place of the zero.

TO_GETVALIDINPUT        .FILL #0
TO_UPDATEBOARD          .FILL #0
TO_DRAWBOARD            .FILL #0
TO_PRINTOUTCOME         .FILL #0

        .BLKW #12                       ; padding, up to x31FF

; =============================================================================================
; Page x19. It reaches the data through these pointers.

PLAYER_POINTER  .FILL PLAYER
BOARD_POINTER   .FILL BOARD

; ---------------------------------------------------------------------------------------------
; DRAWBOARD: prints the board, in eleven lines of eleven characters. A free square shows a blank or
; its digit.
;
;   "   |   |   "
;   " X | 2 | 3 "
;   "   |   |   "
;   "-----------"     and so on

; ---------------------------------------------------------------------------------------------
; GETVALIDINPUT: prompts with "X - Which square? [1-9] " or "O - Which square? [1-9] ", and reads a
; key. Unless it is a free square or 'q', it prints "Invalid input" or "Space occupied" on a line,
; and prompts again.
;   In:  PLAYER, BOARD
;   Out: R1 = the key, in ASCII

; ---------------------------------------------------------------------------------------------
; UPDATEBOARD: puts the mover's mark, 'X' or 'O', on a square, and flips PLAYER.
;   In:  R1 = the square, '1' to '9' in ASCII

; ---------------------------------------------------------------------------------------------
; PRINTOUTCOME: prints "X wins!", "O wins!" or "Cat Game!".
;   In:  R1 = 1, 2 or 3

        .END

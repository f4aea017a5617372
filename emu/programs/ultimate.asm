; ultimate: nine games of tic-tac-toe in one. The square that you take names the board where your
; opponent must play next. Three boards in a line win.
;
; Boards and squares are counted from 0 here, and from 1 on the keyboard. Each small board is nine
; words like classic's, and so is the big board. So classic's EVALBOARD judges them all.
;
; Every subroutine keeps every register, except for its results.

        .ORIG x3000

SHOW    JSR   DRAWSCREEN
ASK     LD    R0, TO_WHICH_SQUARE
        LD    R1, HERE
        BRzp  PROMPT
        LD    R0, TO_WHICH_BOARD
PROMPT  JSR   ASKMOVER
        LD    R0, MINUS_Q
        ADD   R0, R0, R1
        BRz   FINISH
        LD    R2, MINUS_ONE
        ADD   R2, R2, R1                ; the board or square, counted from 0
        ADD   R0, R2, #1
        BRz   TAKE_BACK                 ; the key was '0'
        BRn   INVALID
        ADD   R0, R2, #-8
        BRp   INVALID
        LD    R0, HERE
        BRzp  TAKE_SQUARE

        JSR   ISOPEN
        BRnp  OCCUPIED
        ST    R2, HERE
        ST    R1, HAS_CHOSEN
        BRnzp SHOW

TAKE_BACK
        LD    R1, HAS_CHOSEN
        BRz   INVALID
        ST    R0, HAS_CHOSEN            ; R0 is 0 here
        LD    R0, ANYWHERE
        ST    R0, HERE
        BRnzp SHOW

TAKE_SQUARE
        JSR   FINDBOARD
        ADD   R3, R3, R2
        LDR   R0, R3, #0
        NOT   R0, R0
        ADD   R0, R0, #1
        ADD   R0, R0, R1                ; zero if the square still holds its digit
        BRnp  OCCUPIED
        LD    R0, MOVER
        STR   R0, R3, #0
        ST    R3, LAST_MOVE
        JSR   JUDGE
        ADD   R1, R1, #0
        BRp   OVER
        JSR   PASSTURN
        JSR   SENDTO
        BRnzp SHOW

INVALID LD    R0, TO_INVALID
        PUTS
        BRnzp ASK
OCCUPIED
        LD    R0, TO_OCCUPIED
        PUTS
        BRnzp ASK

OVER    LD    R0, NOWHERE
        ST    R0, HERE
        JSR   DRAWSCREEN
        JSR   ANNOUNCE
FINISH  HALT

; ---------------------------------------------------------------------------------------------
; The data.

HERE            .FILL #-1               ; the board to play in, or ANYWHERE, or NOWHERE
HAS_CHOSEN      .FILL #0                ; not zero if the mover chose HERE, and may take that back
LAST_MOVE       .FILL #0                ; the address of the square that was taken last
; An open board has its own digit here, and a won board the winner's mark. A full board has minus
; its digit, so that three full boards never make a line.
BIG_BOARD       .STRINGZ "123456789"
BOARD           .BLKW 9                 ; a copy of the board that EVALBOARD is to judge

ANYWHERE        .FILL #-1
NOWHERE         .FILL #9
FIRST_MARK      .FILL x58               ; 'X'
MINUS_Q         .FILL x-71              ; -'q'
MINUS_ONE       .FILL x-31              ; -'1'

; These may be on the next page.
TO_SQUARES      .FILL SQUARES
TO_WHICH_BOARD  .FILL TEXT_WHICH_BOARD
TO_WHICH_SQUARE .FILL TEXT_WHICH_SQUARE
TO_INVALID      .FILL TEXT_INVALID
TO_OCCUPIED     .FILL TEXT_OCCUPIED
TO_LAYOUT       .FILL LAYOUT

        .INCLUDE "ultimate/rules.asm"
        .INCLUDE "ultimate/screen.asm"
        .INCLUDE "lib/evalboard.asm"
        .INCLUDE "lib/turns.asm"

; ---------------------------------------------------------------------------------------------
; What follows runs on to the next page, so the code reaches it through pointers.

; Board by board. A free square holds its own digit.
SQUARES .STRINGZ "123456789123456789123456789\
123456789123456789123456789\
123456789123456789123456789"

TEXT_WHICH_BOARD        .STRINGZ " - Which board? [1-9] "
TEXT_WHICH_SQUARE       .STRINGZ " - Which square? [1-9] "
TEXT_INVALID            .STRINGZ "Invalid input\n"
TEXT_OCCUPIED           .STRINGZ "Space occupied\n"

; The screen, for DRAWSCREEN. Two digits stand for a board and one of its squares. A 0 and a digit
; stand for a square of the big board. Anything else is printed as it is.
LAYOUT  .STRINGZ "\f\
111213|212223|313233  01 02 03\n\
141516|242526|343536  04 05 06\n\
171819|272829|373839  07 08 09\n\
---------+---------+---------\n\
414243|515253|616263\n\
444546|545556|646566\n\
474849|575859|676869\n\
---------+---------+---------\n\
717273|818283|919293\n\
747576|848586|949596\n\
777879|878889|979899\n"

        .END

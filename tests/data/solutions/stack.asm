; A correct solution that is unlike classic: one page, no jump table, labels in lower case, a stack
; in R6, squares that hold 1, -1 or 0, blanks for free squares, no opening board and no echo.
        .orig x3000
        ld r6, stack_base
        lea r0, banner
        puts
next    jsr getvalidinput
        ld r2, minus_q
        add r2, r2, r1
        brz stop
        jsr updateboard
        jsr drawboard
        jsr evalboard
        add r1, r1, 0
        brz next
        jsr printoutcome
stop    halt

getvalidinput:
        str r7, r6, 0
        str r0, r6, 1
        str r2, r6, 2
        add r6, r6, 3
ask     ld r0, letter_o
        ld r1, player
        brz named
        ld r0, letter_x
named   out
        lea r0, question
        puts
        getc
        add r1, r0, 0
        ld r0, newline
        out
        ld r2, minus_q
        add r2, r2, r1
        brz got_it
        lea r0, invalid
        ld r2, minus_nine
        add r2, r2, r1
        brp scold
        add r2, r2, 8
        brn scold
        lea r0, cells
        add r2, r2, r0
        ldr r2, r2, 0
        brz got_it
        lea r0, occupied
scold   puts
        br ask
got_it  add r6, r6, -3
        ldr r2, r6, 2
        ldr r0, r6, 1
        ldr r7, r6, 0
        ret

updateboard:
        str r3, r6, 0
        str r4, r6, 1
        lea r3, cells
        and r4, r1, 15
        add r3, r3, r4
        add r3, r3, -1
        ld r4, player
        add r4, r4, r4
        add r4, r4, -1
        str r4, r3, 0
        ld r4, player
        add r4, r4, 1
        and r4, r4, 1
        st r4, player
        ld r4, free
        add r4, r4, -1
        st r4, free
        ldr r3, r6, 0
        ldr r4, r6, 1
        ret

; Copies the picture, putting the next square in place of each '?'.
drawboard:
        str r7, r6, 0
        str r0, r6, 1
        str r3, r6, 2
        str r4, r6, 3
        str r5, r6, 4
        lea r3, picture
        lea r4, cells
copy    ldr r0, r3, 0
        brz copied
        ld r5, minus_query
        add r5, r5, r0
        brnp put
        ldr r5, r4, 0
        add r4, r4, 1
        lea r0, letter_o
        add r0, r0, r5
        ldr r0, r0, 1
put     out
        add r3, r3, 1
        br copy
copied  ldr r5, r6, 4
        ldr r4, r6, 3
        ldr r3, r6, 2
        ldr r0, r6, 1
        ldr r7, r6, 0
        ret

; A line is a first square and a stride, and it is won if its squares add up to 3 or -3.
evalboard:
        str r2, r6, 0
        str r3, r6, 1
        str r4, r6, 2
        str r5, r6, 3
        lea r5, lines
line    ldr r3, r5, 1
        brz no_line
        ldr r2, r5, 0
        lea r4, cells
        add r2, r2, r4
        ldr r4, r2, 0
        add r2, r2, r3
        ldr r1, r2, 0
        add r4, r4, r1
        add r2, r2, r3
        ldr r1, r2, 0
        add r4, r4, r1
        and r1, r1, 0
        add r2, r4, -3
        brz x_won
        add r2, r4, 3
        brz o_won
        add r5, r5, 2
        br line
no_line ld r2, free
        brp judged
        add r1, r1, 1
o_won   add r1, r1, 1
x_won   add r1, r1, 1
judged  ldr r2, r6, 0
        ldr r3, r6, 1
        ldr r4, r6, 2
        ldr r5, r6, 3
        ret

printoutcome:
        str r7, r6, 0
        str r0, r6, 1
        add r0, r1, -2
        brz say_o
        brp say_cat
        lea r0, x_wins
        br say
say_o   lea r0, o_wins
        br say
say_cat lea r0, cat
say     puts
        ldr r0, r6, 1
        ldr r7, r6, 0
        ret

player      .fill 1
free        .fill 9
cells       .blkw 9
lines       .fill 0 .fill 1  .fill 3 .fill 1  .fill 6 .fill 1  .fill 0 .fill 3
            .fill 1 .fill 3  .fill 2 .fill 3  .fill 0 .fill 4  .fill 2 .fill 2  .fill 0 .fill 0
letter_o    .fill $4f
            .fill $20
letter_x    .fill $58
newline     .fill 10
minus_q     .fill -113
minus_nine  .fill -57
minus_query .fill -63
stack_base  .fill x4000
banner      .stringz "Noughts and crosses\n"
question    .stringz " - Which square? [1-9] "
invalid     .stringz "Invalid input\n"
occupied    .stringz "Space occupied\n"
x_wins      .stringz "X wins!"
o_wins      .stringz "O wins!"
cat         .stringz "Cat Game!"
picture     .stringz "   |   |   \n ? | ? | ? \n   |   |   \n-----------\n\
   |   |   \n ? | ? | ? \n   |   |   \n-----------\n   |   |   \n ? | ? | ? \n   |   |   \n"
        .end

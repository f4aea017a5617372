; Drawing the screen. It reaches the state of the game through these pointers.

BOARD_POINTER           .FILL BOARD
SHOWN_STANDING          .FILL STANDING
SHOWN_LEVEL             .FILL LEVEL
SHOWN_PLAYER_CHEATS     .FILL PLAYER_CHEATS
SHOWN_COMPUTER_CHEATS   .FILL COMPUTER_CHEATS
SHOWN_SCORES_SHOWN      .FILL SCORES_SHOWN
SHOWN_SCORES            .FILL SCORES

; ---------------------------------------------------------------------------------------------
; DRAWSCREEN: clears the display, then prints the board, settings, scores, message, menu and prompt.
;   In:  R0 = the message's address, or 0 for the About lines in place of message and menu

DRAWSCREEN
        ST    R0, SCREEN_R0
        ST    R1, SCREEN_R1
        ST    R2, SCREEN_R2
        ST    R3, SCREEN_R3
        ST    R7, SCREEN_R7

        LD    R0, FORM_FEED
        OUT
        JSR   DRAWBOARD
        LEA   R0, LEVEL_TEXTS
        LDI   R1, SHOWN_LEVEL
        JSR   PRINTCHOICE
        LEA   R0, PLAYER_CHEAT_TEXTS
        LDI   R1, SHOWN_PLAYER_CHEATS
        JSR   PRINTCHOICE
        LEA   R0, COMPUTER_CHEAT_TEXTS
        LDI   R1, SHOWN_COMPUTER_CHEATS
        JSR   PRINTCHOICE

        LDI   R1, SHOWN_SCORES_SHOWN
        BRz   SCREEN_MESSAGE
        LEA   R3, SCORE_TEXTS
        LD    R2, SHOWN_SCORES
        LDR   R0, R3, #0
SCREEN_SCORE
        PUTS
        LDR   R1, R2, #0
        JSR   PRINTNUMBER
        ADD   R2, R2, #1
        ADD   R3, R3, #1
        LDR   R0, R3, #0
        BRnp  SCREEN_SCORE
        LD    R0, NEWLINE
        OUT

SCREEN_MESSAGE
        LD    R0, SCREEN_R0
        BRz   SCREEN_ABOUT
        PUTS
        LD    R0, NEWLINE
        OUT
        LD    R0, AT_MENU
        PUTS
        LEA   R0, MENU_END_TEXTS
        LDI   R1, SHOWN_SCORES_SHOWN
        JSR   PRINTCHOICE
        BRnzp SCREEN_PROMPT
SCREEN_ABOUT
        LD    R1, SCREEN_WIDTH
        LEA   R3, ABOUT_TEXTS
        LDR   R0, R3, #0
SCREEN_ABOUT_LINE
        JSR   CENTERSTRING
        ADD   R3, R3, #1
        LDR   R0, R3, #0
        BRnp  SCREEN_ABOUT_LINE

SCREEN_PROMPT
        LEA   R0, PROMPT_TEXTS
        LDI   R1, SHOWN_STANDING
        JSR   PRINTCHOICE

        LD    R0, SCREEN_R0
        LD    R1, SCREEN_R1
        LD    R2, SCREEN_R2
        LD    R3, SCREEN_R3
        LD    R7, SCREEN_R7
        RET

FORM_FEED       .FILL x0C
NEWLINE         .FILL x0A
SCREEN_WIDTH    .FILL #56
SCREEN_R0       .BLKW 1
SCREEN_R1       .BLKW 1
SCREEN_R2       .BLKW 1
SCREEN_R3       .BLKW 1
SCREEN_R7       .BLKW 1

; ---------------------------------------------------------------------------------------------
; PRINTCHOICE: prints one string of several.
;   In:  R0 = the address of a table of strings' addresses; R1 = which, counted from 0

PRINTCHOICE
        ST    R0, CHOICE_R0
        ST    R7, CHOICE_R7
        ADD   R0, R0, R1
        LDR   R0, R0, #0
        PUTS
        LD    R0, CHOICE_R0
        LD    R7, CHOICE_R7
        RET

CHOICE_R0       .BLKW 1
CHOICE_R7       .BLKW 1

        .INCLUDE "../lib/drawboard.asm"
        .INCLUDE "../lib/centerstring.asm"
        .INCLUDE "../lib/printnumber.asm"

; ---------------------------------------------------------------------------------------------
; The texts. They run on past this page, so all are reached through pointers.

LEVEL_TEXTS             .FILL TEXT_EASY  .FILL TEXT_HARD  .FILL TEXT_PERFECT
PLAYER_CHEAT_TEXTS      .FILL TEXT_YOU_FAIR  .FILL TEXT_YOU_UNFAIR
COMPUTER_CHEAT_TEXTS    .FILL TEXT_ME_FAIR  .FILL TEXT_ME_UNFAIR
SCORE_TEXTS             .FILL TEXT_WINS  .FILL TEXT_LOSSES  .FILL TEXT_DRAWS  .FILL #0
ABOUT_TEXTS             .FILL TEXT_TITLE  .FILL TEXT_CREDIT  .FILL TEXT_MARKS  .FILL #0
MENU_END_TEXTS          .FILL TEXT_SHOW  .FILL TEXT_HIDE
PROMPT_TEXTS            .FILL TEXT_PROMPT  .FILL TEXT_OVER  .FILL TEXT_OVER  .FILL TEXT_OVER
AT_MENU                 .FILL TEXT_MENU

TEXT_EASY       .STRINGZ "Level: easy"
TEXT_HARD       .STRINGZ "Level: hard"
TEXT_PERFECT    .STRINGZ "Level: perfect"
TEXT_YOU_FAIR   .STRINGZ "   You cheat: off"
TEXT_YOU_UNFAIR .STRINGZ "   You cheat: on"
TEXT_ME_FAIR    .STRINGZ "   I cheat: off\n"
TEXT_ME_UNFAIR  .STRINGZ "   I cheat: on\n"
TEXT_WINS       .STRINGZ "Wins: "
TEXT_LOSSES     .STRINGZ "   Losses: "
TEXT_DRAWS      .STRINGZ "   Draws: "
TEXT_TITLE      .STRINGZ "Tic-Tac-Toe for the LC-2"
TEXT_CREDIT     .STRINGZ "after Mike Scanlin's Macintosh game of 1986"
TEXT_MARKS      .STRINGZ "Circles (O) for you, squares (#) for me"
TEXT_MENU       .STRINGZ "n new game  e easy  h hard  p perfect  r reverse positions\n"
TEXT_SHOW       .STRINGZ "c you cheat  k I cheat  s show scores  a about  q quit\n"
TEXT_HIDE       .STRINGZ "c you cheat  k I cheat  s hide scores  a about  q quit\n"
TEXT_PROMPT     .STRINGZ "O - Which square? [1-9] "
TEXT_OVER       .STRINGZ "Game over - press n for a new one: "

TEXT_NOTHING    .STRINGZ ""
TEXT_INVALID    .STRINGZ "Invalid input"
TEXT_OCCUPIED   .STRINGZ "Space occupied"
TEXT_TOO_LATE   .STRINGZ "That works only during a game."
TEXT_YOU_START  .STRINGZ "You start. You are O, and I am #."
TEXT_I_START    .STRINGZ "I started. You are O, and I am #."
TEXT_YOU_CHEAT  .STRINGZ "You may now also take a square that I hold."
TEXT_I_CHEAT    .STRINGZ "I may now also take a square that you hold."
TEXT_YOU_WIN    .STRINGZ "You win!"
TEXT_I_WIN      .STRINGZ "I win!"
TEXT_CAT_GAME   .STRINGZ "Cat Game!"

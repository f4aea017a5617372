; One mistake: a hyphen in a label.
        .ORIG x3000
        LEA   R0, GAME-OVER
        PUTS
        HALT
GAME-OVER .STRINGZ "bye"
        .END

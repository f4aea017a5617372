; IN (TRAP x23): prompts for a key, and echoes it with a newline.
;   Out: R0 = the key

        .ORIG x04A0
TRAP_IN
        ST    R7, IN_R7
        LEA   R0, IN_PROMPT
        PUTS
        GETC
        OUT
        ST    R0, IN_KEY
        LD    R0, IN_NEWLINE
        OUT
        LD    R0, IN_KEY
        LD    R7, IN_R7
        RET

IN_PROMPT       .STRINGZ "\nInput a character>"
IN_NEWLINE      .FILL x0A
IN_KEY          .BLKW 1
IN_R7           .BLKW 1
        .END

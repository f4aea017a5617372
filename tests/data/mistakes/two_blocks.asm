; Code and data in one file. The second block is dropped.
        .ORIG x3000
        LD    R0, TEXT
        PUTS
        HALT
TEXT    .FILL x4000
        .END
        .ORIG x4000
        .STRINGZ "from the second block"
        .END

; The writer means fifteen, but this is decimal.
        .ORIG x3000
        HALT
MASK    .FILL 0000000000001111
        .END

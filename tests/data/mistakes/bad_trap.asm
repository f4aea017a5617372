; A typing slip for x25.
        .ORIG x3000
        TRAP  x26
        .END

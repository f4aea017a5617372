; ---------------------------------------------------------------------------------------------
; RANDOMBOUNDS: a random number from 1 to n, each equally likely.
;   In:  R1 = n, from 1 to 32767
;   Out: R1 = the number
;
; The generator starts from RANDSEED, which the host sets before the program starts. It is
; seed = 25173 * seed + 13849, which visits every word once. Its low bits are poor, so the number
; is made from as many high bits as n needs, and drawn again if it is too large.

RANDOMBOUNDS
        ST    R0, RANDOM_R0
        ST    R2, RANDOM_R2
        ST    R3, RANDOM_R3
        ST    R4, RANDOM_R4
        NOT   R4, R1
        ADD   R4, R4, #1                ; minus n

RANDOM_DRAW
        LD    R2, RANDSEED              ; doubled at each bit of the multiplier
        LD    R0, RANDOM_INCREMENT
        AND   R3, R3, #0
        ADD   R3, R3, #1                ; that bit
RANDOM_MULTIPLY
        LD    R1, RANDOM_MULTIPLIER
        AND   R1, R1, R3
        BRz   RANDOM_NEXT_BIT
        ADD   R0, R0, R2
RANDOM_NEXT_BIT
        ADD   R2, R2, R2
        ADD   R3, R3, R3
        BRnp  RANDOM_MULTIPLY
        ST    R0, RANDSEED

        AND   R1, R1, #0                ; the number, counted from 0
        ADD   R3, R1, #1                ; how many numbers the bits taken can make
RANDOM_TAKE_BIT
        ADD   R2, R3, R4
        BRzp  RANDOM_CHECK
        ADD   R1, R1, R1
        ADD   R0, R0, #0
        BRzp  RANDOM_SHIFT
        ADD   R1, R1, #1
RANDOM_SHIFT
        ADD   R0, R0, R0
        ADD   R3, R3, R3
        BRnzp RANDOM_TAKE_BIT
RANDOM_CHECK
        ADD   R2, R1, R4
        BRzp  RANDOM_DRAW
        ADD   R1, R1, #1

        LD    R0, RANDOM_R0
        LD    R2, RANDOM_R2
        LD    R3, RANDOM_R3
        LD    R4, RANDOM_R4
        RET

RANDSEED                .FILL #0
RANDOM_MULTIPLIER       .FILL #25173
RANDOM_INCREMENT        .FILL #13849
RANDOM_R0               .BLKW 1
RANDOM_R2               .BLKW 1
RANDOM_R3               .BLKW 1
RANDOM_R4               .BLKW 1

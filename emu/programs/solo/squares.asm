; ---------------------------------------------------------------------------------------------
; ISFREE: says whether a square is free.
;   In:  R2 = the square's address
;   Out: R1 = 1 if it is, else 0

ISFREE  LDR   R1, R2, #0
        ST    R0, FREE_R0
        LD    R0, MINUS_ONE
        ADD   R0, R0, R1                ; 0 to 8 for a digit
        AND   R1, R1, #0
        AND   R0, R0, #-16
        BRnp  FREE_DONE
        ADD   R1, R1, #1
FREE_DONE
        LD    R0, FREE_R0
        RET

FREE_R0         .BLKW 1

; ---------------------------------------------------------------------------------------------
; MAYTAKE: says whether a side may take a square.
;   In:  R2 = the square's address; R3 = the side's mark; R4 = 1 if it cheats, else 0
;   Out: R1 = 0 if it may not

MAYTAKE ADD   R4, R4, #0
        BRz   ISFREE                    ; which returns to our caller
        LDR   R1, R2, #0
        NOT   R1, R1
        ADD   R1, R1, #1
        ADD   R1, R1, R3                ; any square but its own
        RET

; ---------------------------------------------------------------------------------------------
; OTHERMARK: gives the other side's mark.
;   In:  R3 = a mark
;   Out: R1 = the other

OTHERMARK
        LD    R1, MINUS_BOTH_MARKS
        ADD   R1, R1, R3
        NOT   R1, R1
        ADD   R1, R1, #1
        RET

MINUS_BOTH_MARKS .FILL x-72             ; -('O' + '#')

; ---------------------------------------------------------------------------------------------
; ISPLAYABLE: says whether a cell can be played now. Call READPOSITION first.
;   In:  R1 = the cell, counted from 1
;   Out: R0 = 0 if it can, with the condition code set from R0

ISPLAYABLE
        LD    R0, TO_CELLS
        ADD   R0, R0, R1
        ADD   R0, R0, #-1
        LDR   R0, R0, #0
        ADD   R0, R0, #-16
        ADD   R0, R0, #-16
        ADD   R0, R0, #-14              ; '.' is 46
        RET
